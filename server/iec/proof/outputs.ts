import { type Cycle, lineOf, type Place, partsOf, type Term } from "../cycle/index.ts";
import { isPlain } from "./roles.ts";
import type { Model } from "./version.ts";

/** The cells whose values may reach `outputs` or `guards`, in this cycle or a later one, the nearest first. */
export function cellsBehind(cycle: Cycle, outputs: Place[], guards: Term[] = []): Set<Place> {
  const cells = new Set<Place>();
  const terms = new Set([...outputs.map((output) => cycle.endOf(output)), ...guards]);
  for (const term of terms) {
    if (term.kind === "read") cells.add(term.place);
    for (const part of term.kind === "start" ? [cycle.endOf(term.place)] : partsOf(term)) terms.add(part);
  }
  return cells;
}

/** The cells through which a version acts on the world. */
export function outputsOf({ cycle, roles, harness }: Model): Place[] {
  const written = cycle.written;
  const rootOf = (cell: Place) => lineOf(cell).at(-1) as Place;
  const records = new Set(cycle.sealed.values());
  const own = written.filter((cell) => rootOf(cell).variable?.owner !== harness.step && !records.has(cell));
  const declared = cycle.application.lists
    .filter(({ library }) => !library)
    .flatMap(({ variables }) => variables)
    .flatMap((variable) => cycle.places.static(variable) ?? []);
  const undriven = declared
    .filter((place) => cycle.directionOf(place) === "output")
    .flatMap((place) => cycle.places.cellsOf(place));
  const plain = [...new Set([...own, ...undriven])].filter(isPlain);
  const wired = plain.filter((cell) => cycle.directionOf(cell) === "output");

  const isInside = (cell: Place) =>
    lineOf(cell).some(
      ({ variable }) =>
        variable?.owner.kind === "function_block" && (variable.section !== "VAR_OUTPUT" || variable.library),
    );
  const isGlobal = (cell: Place) => {
    const root = rootOf(cell);
    if (root.type.kind === "program") return lineOf(cell).at(-2)?.variable?.section === "VAR_OUTPUT";
    return root.variable ? root.variable.owner.kind === "list" && !root.variable.library : true;
  };
  // A global that leads to no output is there for an HMI. Where nothing is wired yet, that is every global.
  const feeding = cellsBehind(cycle, wired);
  const isShown = (cell: Place) => isGlobal(cell) && !isInside(cell) && !feeding.has(cell);
  const shown = plain.filter(
    (cell) => cycle.directionOf(cell) === undefined && (isShown(cell) || roles.accessTo(cell) !== undefined),
  );
  const named =
    wired.length + shown.length > 0
      ? [...wired, ...shown]
      : plain.filter((cell) => lineOf(cell).every(({ variable }) => variable?.owner.kind !== "function_block"));
  // What unseen code is given, and global arrays that are too large to follow, act on the world as well.
  const opaque = own.filter(
    (cell) =>
      cell.type.kind === "unknown" ||
      (cell.type.kind === "array" && (isShown(cell) || cycle.directionOf(cell) === "output")),
  );
  return [...named, ...opaque];
}
