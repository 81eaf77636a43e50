// The variables that show how near a run has come to some others.
import { type Cycle, type Place, type Term, TRUE } from "../cycle/index.ts";
import { isPlain } from "./roles.ts";

/** Whether it tells something that other variables do not, unlike a pin, a copy, or one more number in a buffer. */
function isTelling(cycle: Cycle, cell: Place): boolean {
  if (!isPlain(cell) || ((cell.position ?? 0) > 1 && cell.type.kind === "real")) return false;
  const isPin = cell.variable?.section === "VAR_INPUT";
  return cycle.writersOf(cell).some(({ value, guard }) => {
    const isCopy =
      value.kind === "read" && isPlain(value.place) && (guard === TRUE || cycle.writersOf(value.place).length === 0);
    return (
      !isCopy &&
      !(isPin && (value.kind === "read" || (value.known !== undefined && cell.variable?.library !== undefined)))
    );
  });
}

/** The goals, and the telling variables that they are computed from, each with how many lie on the way. The nearest come first. `inputs` has that count for every variable on the way, by name. */
export function landmarksBefore(
  cycle: Cycle,
  goals: Place[],
  most: number,
): { landmarks: Map<Place, number>; inputs: Map<string, number> } {
  const inputs = new Map<string, number>();
  const landmarks = new Map(goals.filter(isPlain).map((goal) => [goal, 0]));
  const [cells, terms] = [new Set(goals), new Set<Term>()];
  for (let distance = 1, level = goals; level.length > 0 && landmarks.size < most; distance++) {
    const pending = level.flatMap((cell) => cycle.writersOf(cell).flatMap(({ guard, value }) => [guard, value]));
    level = [];
    for (let term = pending.pop(); term; term = pending.pop()) {
      if (terms.has(term)) continue;
      terms.add(term);
      if ("operands" in term) for (const operand of term.operands) pending.push(operand);
      if (term.kind !== "read" || cells.has(term.place)) continue;
      cells.add(term.place);
      inputs.set(term.place.name, distance);
      if (isTelling(cycle, term.place)) level.push(term.place);
      else for (const { guard, value } of cycle.writersOf(term.place)) pending.push(guard, value);
    }
    for (const cell of level) landmarks.set(cell, distance);
  }
  return { landmarks, inputs };
}
