import { approachEdge } from "./edges.ts";
import { type Position, scheduleOf } from "./frontier.ts";
import { Moves, type Range } from "./moves.ts";
import { rush } from "./rush.ts";
import { cyclesToOutlast, type Schedule } from "./schedule.ts";
import { type Resources, timeLeft } from "./solver.ts";
import { Walker } from "./walker.ts";

interface Pace {
  longest: number;
  part: number;
  seeksEdge?: true;
  rushes?: true;
  counts?: true;
  /** Restarts and online changes, which are slow on the simulator. */
  hasEvents?: true;
}

/** The kinds of run, each with its longest wait in cycles and its part of the effort. */
const PACES: Pace[] = [
  { longest: 4, part: 8 },
  { longest: 4, part: 4, rushes: true },
  { longest: 512, part: 1, counts: true },
  { longest: 64, part: 2 },
  { longest: 512, part: 5 },
  { longest: 4096, part: 3 },
  { longest: 32_768, part: 1 },
  { longest: 400_000, part: 1 },
  { longest: 4, part: 6, seeksEdge: true },
  { longest: 512, part: 2, seeksEdge: true },
  { longest: 4, part: 1, hasEvents: true },
];
/** Its waits are the long delays that have changed. */
const WAITING_OUT: Pace = { longest: 512, part: 12 };
/** In cycles. The first event takes long to prepare. */
const EVENTS_AFTER = 2500;
/** In cycles. */
const REWARD = 3000;
/** In cycles. Plain runs come first, since their examples are easier to follow. */
const PLAIN_EFFORT = 20_000;

/** Makes short runs, each from a position in the frontier, and gives those that go wrong. `effort` is a count of cycles. */
export function* failingRuns(range: Range, effort: number, resources: Resources): Generator<Schedule> {
  const { bench, frontier, sampler, mayChangeOnline } = range;
  const moves = new Moves(range);
  const walker = new Walker(bench, frontier, mayChangeOnline, resources);
  bench.start();
  const cold: Position = walker.position();
  const paces = PACES.filter(({ seeksEdge, longest }) => longest < effort && (!seeksEdge || effort > PLAIN_EFFORT));
  const delays = range.changedDelays
    .map((ms) => cyclesToOutlast(ms, bench.tickMs))
    .filter((cycles) => cycles > WAITING_OUT.longest && cycles < 10 * effort);
  if (delays.length > 0) paces.push(WAITING_OUT);
  const { spent } = frontier;
  // A kind of run starts once the others have had as much effort as one of its runs may take.
  const dueAt = (pace: Pace) =>
    ((spent.get(pace) ?? 0) + (pace.hasEvents ? EVENTS_AFTER : pace.longest / 2)) / pace.part;
  while (walker.effort < effort && timeLeft(resources) > 0) {
    const pace = paces.reduce((a, b) => (dueAt(b) < dueAt(a) ? b : a));
    const [before, known] = [walker.effort, frontier.traits];
    const gap = pace.seeksEdge && sampler.below(4) > 0 ? frontier.withGap(sampler) : undefined;
    const start = gap || (sampler.below(16) > 0 && frontier.next(sampler, frontier.effort > PLAIN_EFFORT)) || cold;
    walker.jumpTo(start);
    const { longest } = pace;
    if (pace.seeksEdge && walker.trail?.isNewActive) approachEdge(walker, moves, start, longest);
    else if (pace.counts && walker.trail?.isNewActive) moves.count(walker);
    else if (pace.rushes && walker.trail?.isNewActive) rush(walker, moves, start);
    else
      moves.wander(walker, pace === WAITING_OUT ? sampler.pick(delays) : moves.wait(longest), pace.hasEvents === true);
    // A kind of run that has just found something new goes on.
    const cost = walker.effort - before - (frontier.traits > known ? REWARD : 0);
    spent.set(pace, (spent.get(pace) ?? 0) + Math.max(0, cost));
    frontier.effort += walker.effort - before;
    if (frontier.traits > known || walker.failed) frontier.idle = 0;
    else frontier.idle += walker.effort - before;
    const { failed } = walker;
    walker.failed = undefined;
    if (failed) yield scheduleOf(failed);
  }
}
