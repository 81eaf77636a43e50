// A small change of a limit, or a small difference in a computed value, shows only where a comparison is about to turn.
// Random numbers never get there, but halving the distance between two of them does.
import type { Value } from "../semantics/bound.ts";
import type { Influence } from "./frontier.ts";
import { isNumber, type RandomRuns } from "./random-runs.ts";
import { asValue } from "./samples.ts";
import type { Walker } from "./walker.ts";

const MOST_HALVINGS = 64;

/** Looks for two neighbouring values of one input, after which a watched variable ends up differently. */
export function approachEdge(walker: Walker, runs: RandomRuns, longest: number): void {
  const { sampler, frontier, levers } = runs.range;
  const { watch, novelty, influences } = frontier;
  const numbers = levers.filter(isNumber);
  if (numbers.length === 0) return;
  const isWanted = ({ variable }: Pick<Influence, "variable">) => !novelty.differed.has(variable);
  const wanted = sampler.below(2) === 0 ? [...influences.values()].filter(isWanted) : [];
  const known = wanted.length > 0 ? sampler.pick(wanted) : undefined;
  const lever = known?.lever ?? sampler.pick(numbers);
  const cycles = known?.cycles ?? runs.wait(sampler.below(8) === 0 ? longest : 0);
  let near = walker.held.get(lever) ?? lever.initial ?? runs.draw(lever, walker);
  let far = known && sampler.below(2) === 0 ? known.value : runs.draw(lever, walker);

  const start = walker.position();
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
    known && open.includes(known.variable) ? known.variable : sampler.pick(open.length > 0 ? open : turned);
  for (let count = 0; count < MOST_HALVINGS; count++) {
    const middle = asValue((Number(near) + Number(far)) / 2, lever.type);
    if (middle === near || middle === far || !reaches(middle)) return;
    if (Object.is(outcome(variable), outcome(variable, atNear))) near = middle;
    else far = middle;
  }
}
