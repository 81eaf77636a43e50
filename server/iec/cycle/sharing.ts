// Variables that tasks share. Which they are shows only when all tasks are laid out.
import type { Lowering } from "./lowering.ts";
import type { Place } from "./places.ts";

/** The lasting cells that one task writes and another one uses, with the tasks that write them. */
function sharedIn({ written, writesTo, readers }: Lowering): Map<Place, Set<string>> {
  const shared = new Map<Place, Set<string>>();
  const note = (cell: Place, user: string | undefined) => {
    const writes = writesTo.get(cell) ?? [];
    // The writes come task by task, and those of the epilogue, which has none, come last.
    const first = writes[0]?.task;
    if (first !== undefined && user !== undefined && user !== first && !shared.has(cell))
      shared.set(cell, new Set(writes.flatMap(({ task }) => task ?? [])));
  };
  for (const cell of written) note(cell, writesTo.get(cell)?.findLast(({ task }) => task !== undefined)?.task);
  for (const [task, { cells }] of readers) for (const cell of cells) note(cell, task);
  return shared;
}

/**
 * Adds what the tasks share to `shared`, and opens the reads that another task may disturb. That gives the terms of a
 * new layout, unless this one has made use of a value that such a read no longer has. False if it must be done again.
 */
export function learnShared(code: Lowering, shared: Map<Place, Set<string>>): boolean {
  const found = new Map([...sharedIn(code)].filter(([cell, { size }]) => size > (shared.get(cell)?.size ?? 0)));
  // Unknowns are numbered in the order of the code, and a cell that was shared before has some already.
  const areAllNew = [...found.keys()].every((cell) => !shared.has(cell));
  for (const [cell, writers] of found) shared.set(cell, writers);
  if (!areAllNew) return false;
  for (const [task, { known, reads }] of code.readers) {
    const isDisturbed = (cell: Place) => found.has(cell) && code.isDisturbed(cell, task);
    const disturbed = reads.filter(({ place }) => isDisturbed(place));
    if ([...known].some(isDisturbed) || disturbed.some((read) => code.hasReliedOn(read))) return false;
    for (const read of disturbed) code.open(read);
  }
  return true;
}
