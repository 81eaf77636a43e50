// A small change of a limit, or a small difference in a computed value, shows only where a comparison is about to turn.
// Random numbers never get there, but halving the distance between two of them does.
import type { Value } from "../semantics/bound.ts";
import type { Position } from "./frontier.ts";
import { isNumber, type Moves } from "./moves.ts";
import { asValue } from "./samples.ts";
import type { Walker } from "./walker.ts";

const MOST_HALVINGS = 64;
/** How many far values an input gets, to see what it decides. */
const PROBES = 10;

/** Looks for two neighbouring values of one input, after which a watched variable ends up differently. */
export function approachEdge(walker: Walker, moves: Moves, start: Position, longest: number): void {
  const { sampler, frontier, levers } = moves.range;
  const { watch, novelty, influences } = frontier;
  const numbers = levers.filter(isNumber);
  if (numbers.length === 0) return;
  const isWanted = ({ variable }: { variable: number }) => !novelty.differed.has(variable);
  const nearest = <Item extends { variable: number }>(items: Item[]): Item | undefined => {
    const distanceOf = ({ variable }: Item) => frontier.distances[variable] ?? 0;
    const reach = Math.min(...items.map(distanceOf)) + sampler.pick([0, 0, 1, 9]);
    return sampler.pick(items.filter((item) => distanceOf(item) <= reach));
  };
  const known =
    sampler.below(2) === 0
      ? nearest([...influences.values()].filter((one) => isWanted(one) && one.cycles <= longest))
      : undefined;
  const lever = known?.lever ?? moves.among(numbers);
  const cycles = known?.cycles ?? moves.wait(longest);
  let near = walker.held.get(lever) ?? lever.initial ?? moves.draw(lever, walker);

  const values = sampler.pick(watch.values);
  const before = values.slice();
  const reaches = (value: Value): boolean => {
    walker.jumpTo(start);
    return walker.take({ changes: new Map([[lever, value]]), cycles });
  };
  if (!reaches(near)) return;
  const atNear = values.slice();
  /** Of a number, it counts only whether it has moved. */
  const hasTurned = (variable: number): boolean =>
    variable < watch.discrete
      ? !Object.is(values[variable], atNear[variable])
      : (values[variable] === before[variable]) !== (atNear[variable] === before[variable]);

  const turned = new Map<number, { variable: number; value: Value }>();
  for (let count = 0; count < PROBES && !(known && turned.has(known.variable)); count++) {
    const value =
      known && count === 0
        ? known.value
        : sampler.below(2) === 0
          ? sampler.large(lever.type)
          : moves.draw(lever, walker);
    if (!reaches(value)) {
      if (walker.failed) return;
      continue;
    }
    for (let variable = 0; variable < values.length; variable++)
      if (!turned.has(variable) && hasTurned(variable)) turned.set(variable, { variable, value });
  }
  for (const { variable, value } of turned.values()) {
    const key = `${lever.name} ${variable}`;
    if (cycles <= (influences.get(key)?.cycles ?? cycles)) influences.set(key, { lever, variable, value, cycles });
  }
  const chosen =
    (known && turned.get(known.variable)) ??
    nearest([...turned.values()].filter((one) => isWanted(one) || sampler.below(8) === 0));
  for (let count = 0, far = chosen?.value; chosen && count < MOST_HALVINGS; count++) {
    const middle = asValue((Number(near) + Number(far)) / 2, lever.type);
    if (middle === near || middle === far || !reaches(middle)) return;
    if (hasTurned(chosen.variable)) far = middle;
    else near = middle;
  }
}
