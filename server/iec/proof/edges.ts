// A small change of a limit, or a small difference in a computed value, shows only where a comparison is about to turn.
// Random numbers never get there, but halving the distance between two of them does.
import type { Value } from "../semantics/bound.ts";
import type { Influence, Position } from "./frontier.ts";
import { isNumber, type RandomRuns } from "./random-runs.ts";
import { asValue } from "./samples.ts";
import type { Walker } from "./walker.ts";

const MOST_HALVINGS = 64;

/** Looks for two neighbouring values of one input, after which a watched variable ends up differently. */
export function approachEdge(walker: Walker, runs: RandomRuns, start: Position, longest: number): void {
  const { sampler, frontier, levers } = runs.range;
  const { watch, novelty, influences } = frontier;
  const numbers = levers.filter(isNumber);
  if (numbers.length === 0) return;
  const isWanted = ({ variable }: Pick<Influence, "variable">) => !novelty.differed.has(variable);
  const nearest = <Item>(items: Item[], variableOf: (item: Item) => number): Item => {
    const distanceOf = (item: Item) => frontier.distances[variableOf(item)] ?? 0;
    const reach = Math.min(...items.map(distanceOf)) + sampler.pick([0, 0, 1, 9]);
    return sampler.pick(items.filter((item) => distanceOf(item) <= reach));
  };
  const wanted =
    sampler.below(3) > 0 ? [...influences.values()].filter((one) => isWanted(one) && one.cycles <= longest) : [];
  const known = wanted.length > 0 ? nearest(wanted, ({ variable }) => variable) : undefined;
  const lever = known?.lever ?? runs.among(numbers);
  const cycles = known?.cycles ?? runs.wait(longest);
  let near = walker.held.get(lever) ?? lever.initial ?? runs.draw(lever, walker);
  let far =
    known && sampler.below(2) === 0
      ? known.value
      : sampler.below(2) === 0
        ? sampler.large(lever.type)
        : runs.draw(lever, walker);

  const values = sampler.pick(watch.values);
  const before = values.slice();
  /** Of a number, it counts only whether it has moved. */
  const outcome = (variable: number, from = values) =>
    variable < watch.discrete ? from[variable] : from[variable] === before[variable];
  const reaches = (value: Value): boolean => {
    walker.jumpTo(start);
    return walker.take({ changes: new Map([[lever, value]]), cycles });
  };
  if (!reaches(near)) return;
  const atNear = values.slice();
  if (!reaches(far)) return;
  const turned = [...values.keys()].filter((variable) => !Object.is(outcome(variable), outcome(variable, atNear)));
  for (const variable of turned) {
    const key = `${lever.name} ${variable}`;
    if (cycles <= (influences.get(key)?.cycles ?? cycles)) influences.set(key, { lever, variable, value: far, cycles });
  }
  const open = turned.filter((variable) => isWanted({ variable }));
  if (open.length === 0 && (turned.length === 0 || sampler.below(4) > 0)) return;
  const variable =
    known && open.includes(known.variable) ? known.variable : nearest(open.length > 0 ? open : turned, (one) => one);
  for (let count = 0; count < MOST_HALVINGS; count++) {
    const middle = asValue((Number(near) + Number(far)) / 2, lever.type);
    if (middle === near || middle === far || !reaches(middle)) return;
    if (Object.is(outcome(variable), outcome(variable, atNear))) near = middle;
    else far = middle;
  }
}
