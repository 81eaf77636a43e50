// Several sequences that wait for each other get on only if all their sensors answer and nothing resets them.
import type { Value } from "../semantics/bound.ts";
import type { Position } from "./frontier.ts";
import type { Moves } from "./moves.ts";
import type { Lever } from "./schedule.ts";
import type { Walker } from "./walker.ts";

const PROBES = 4;
const STEPS = 24;

/** Learns which switches undo what a run has achieved, and then sets all the others at random, cycle after cycle. */
export function rush(walker: Walker, moves: Moves, start: Position): void {
  const { sampler, frontier, cyclesPerStep } = moves.range;
  const { novelty, setbacks } = frontier;
  const { switches } = moves;
  const flip = (levers: Lever[], cycles: number) => {
    const changes = new Map<Lever, Value>(levers.map((lever) => [lever, moves.draw(lever, walker)]));
    return walker.take({ changes: moves.allowed(changes, walker), cycles: cycles * cyclesPerStep });
  };
  const progress = novelty.progress();
  for (let count = 0; count < PROBES && switches.length > 0 && progress > 0; count++) {
    const lever = sampler.pick(switches);
    const isFine = flip([lever], 4);
    if (walker.failed) return;
    const { tried, harmed } = setbacks.get(lever) ?? { tried: 0, harmed: 0 };
    setbacks.set(lever, { tried: tried + 1, harmed: harmed + Number(!isFine || novelty.progress() < 0.7 * progress) });
    walker.jumpTo(start);
  }
  const harmless = switches.filter((lever) => {
    const { tried, harmed } = setbacks.get(lever) ?? { tried: 1, harmed: 0 };
    return 4 * harmed <= tried;
  });
  for (let count = 0; count < STEPS; count++) {
    const isFine = flip(
      harmless.filter(() => sampler.below(3) === 0),
      1,
    );
    if (!isFine) return;
  }
}
