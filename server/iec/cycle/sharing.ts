// Variables that tasks share. Which they are shows only when all tasks are laid out.
import type { Lowering } from "./lowering.ts";
import type { Place } from "./places.ts";
import type { Write } from "./terms.ts";

/** The lasting cells that one task writes and another one uses, with the tasks that write them. */
function sharedIn({ writesTo, reads }: Lowering): Map<Place, Set<string>> {
  const shared = new Map<Place, Set<string>>();
  const note = (cell: Place, user: string | undefined, writes: readonly Write[] | undefined) => {
    // The epilogue belongs to no task, and comes last.
    const first = writes?.[0]?.task;
    if (first === undefined || user === undefined || user === first || cell.life === "call" || shared.has(cell)) return;
    shared.set(cell, new Set(writes?.flatMap(({ task }) => task ?? [])));
  };
  for (const [cell, writes] of writesTo) for (const { task } of writes) note(cell, task, writes);
  for (const [task, own] of reads) for (const { place } of own) note(place, task, writesTo.get(place));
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
  const disturbed = [...code.reads].flatMap(([task, reads]) =>
    reads.filter(({ place }) => found.has(place) && code.isDisturbed(place, task)),
  );
  if (!areAllNew || disturbed.some((read) => code.hasReliedOn(read))) return false;
  for (const read of disturbed) code.open(read);
  return true;
}
