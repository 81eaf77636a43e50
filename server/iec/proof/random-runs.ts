import type { Value } from "../semantics/bound.ts";
import { approachEdge } from "./edges.ts";
import { type Frontier, type Position, scheduleOf } from "./frontier.ts";
import type { Node } from "./graph.ts";
import { rush } from "./rush.ts";
import type { Sampler } from "./samples.ts";
import type { Bench, Lever, Schedule, ScheduleStep } from "./schedule.ts";
import { type Resources, timeLeft } from "./solver.ts";
import { Walker } from "./walker.ts";

interface Pace {
  longest: number;
  part: number;
  seeksEdge?: true;
  rushes?: true;
  /** Restarts and online changes, which are slow on the simulator. */
  hasEvents?: true;
}

/** The kinds of run, each with its longest wait in cycles and its part of the effort. */
const PACES: Pace[] = [
  { longest: 4, part: 8 },
  { longest: 4, part: 4, rushes: true },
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

/** What random runs may do to the machines. */
export interface Range {
  bench: Bench;
  frontier: Frontier;
  sampler: Sampler;
  levers: Lever[];
  /** The variable that says when a restart comes, where that matters. */
  restart: Node | undefined;
  mayChangeOnline: boolean;
  /** In milliseconds: those that only one version has. */
  changedDelays: number[];
  /** How many cycles of the bench it takes for every task that matters to run. */
  cyclesPerStep: number;
}

export const isNumber = ({ type }: Pick<Lever, "type">): boolean => ["int", "real", "time"].includes(type.kind);

/** Short runs on random inputs, each from a position in the frontier. */
export class RandomRuns {
  private readonly waits: number[];
  private readonly byVariable: Map<Node, Lever>;
  private readonly flags: Set<Node | undefined>;
  private readonly restricted: Lever[];
  readonly switches: Lever[];

  constructor(readonly range: Range) {
    const { sampler, bench, levers, restart } = range;
    // A number in the code may be a count of cycles.
    const spans = [...sampler.delays.map((ms) => ms / bench.tickMs), ...sampler.numbers, 10, 300];
    this.waits = [...new Set(spans.map((span) => Math.ceil(span) + 2))].filter((cycles) => cycles > 3);
    this.byVariable = new Map(levers.map((lever) => [lever.variable, lever]));
    this.flags = new Set([restart, ...levers.map(({ isWritten }) => isWritten)]);
    const { restricted } = sampler;
    this.restricted = levers.filter(({ variable }) => restricted.has(variable));
    this.switches = levers.filter(({ type }) => type.kind === "bool");
  }

  /** Gives the runs that go wrong. `effort` is a count of cycles. */
  *failures(effort: number, resources: Resources): Generator<Schedule> {
    const { bench, frontier, sampler, mayChangeOnline } = this.range;
    const walker = new Walker(bench, frontier, mayChangeOnline, resources);
    bench.start();
    const cold: Position = walker.position();
    const paces = PACES.filter(({ seeksEdge, longest }) => longest < effort && (!seeksEdge || effort > PLAIN_EFFORT));
    const delays = this.range.changedDelays
      .map((ms) => Math.ceil(ms / bench.tickMs) + 2)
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
      if (pace.seeksEdge && walker.trail?.isNewActive) approachEdge(walker, this, start, longest);
      else if (pace.rushes && walker.trail?.isNewActive) rush(walker, this, start);
      else
        this.wander(walker, pace === WAITING_OUT ? sampler.pick(delays) : this.wait(longest), pace.hasEvents === true);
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

  private wander(walker: Walker, wait: number, hasEvents: boolean): void {
    const { sampler, restart, frontier } = this.range;
    let length = sampler.pick([1, 2, 4, 8]);
    // What counts parts or edges needs the same input again and again.
    const pulsing = this.switches.length > 0 && sampler.below(4) === 0 ? this.among(this.switches) : undefined;
    const waitAt = sampler.below(length);
    for (let index = 0, known = frontier.traits; index < length; index++) {
      const step = {
        changes: pulsing
          ? this.allowed(new Map([[pulsing, this.draw(pulsing, walker)]]), walker)
          : this.changes(walker),
        restart: hasEvents && restart !== undefined && walker.trail !== undefined && sampler.below(4) === 0,
        // From a cold start there is nothing to take over, so that is quick.
        onlineChange: !walker.isNewActive && (walker.trail ? hasEvents : sampler.below(4) > 0),
        cycles: index === waitAt ? wait : this.wait(0),
      };
      if (!walker.take(step, sampler.below(32) > 0 && this.range.cyclesPerStep === 1)) return;
      if (frontier.traits > known && !hasEvents) [length, known] = [index + 8, frontier.traits];
    }
  }

  /** Those near the goals come more often. */
  among(levers: Lever[]): Lever {
    const { sampler, frontier } = this.range;
    const [one, other] = [sampler.pick(levers), sampler.pick(levers)];
    return frontier.distanceOf(other) < frontier.distanceOf(one) ? other : one;
  }

  wait(longest: number): number {
    const { sampler, cyclesPerStep } = this.range;
    const known = this.waits.filter((cycles) => cycles <= longest && cycles > longest / 16);
    const cycles =
      longest <= 4
        ? sampler.pick([1, 1, 2, 3])
        : known.length > 0 && sampler.below(3) > 0
          ? sampler.pick(known)
          : 1 + sampler.below(longest);
    return Math.max(cycles, sampler.pick([1, cyclesPerStep]));
  }

  /** A machine mostly runs with its settings as they are and its safety signals healthy, so most steps change little. */
  private changes(walker: Walker): ScheduleStep["changes"] {
    const { sampler, levers } = this.range;
    const changes = new Map<Lever, Value>();
    if (levers.length === 0) return changes;
    const isWide = sampler.below(walker.trail ? 16 : 2) === 0;
    if (isWide)
      for (const lever of this.switches) if (sampler.below(3) === 0) changes.set(lever, this.draw(lever, walker));
    // With no delays, a sequence gets through in a few cycles.
    if (sampler.below(64) === 0) for (const lever of levers) if (lever.type.kind === "time") changes.set(lever, 0n);
    for (let count = sampler.pick([0, 1, 1, 1, 1, 1, 2, 2, 3]); count > 0; count--) {
      const lever = this.among(this.switches.length > 0 && sampler.below(3) === 0 ? this.switches : levers);
      changes.set(lever, this.draw(lever, walker));
    }
    return this.allowed(changes, walker);
  }

  /** Also changes the inputs that would break an assumption. */
  allowed(changes: Map<Lever, Value>, { held, trail }: Walker): Map<Lever, Value> {
    const {
      range: { sampler },
      restricted: levers,
    } = this;
    if (levers.length === 0 || (trail && !levers.some((lever) => changes.has(lever)))) return changes;
    const wanted = (lever: Lever) => changes.get(lever) ?? held.get(lever) ?? lever.initial;
    const values = new Map(levers.map((lever) => [lever.variable, wanted(lever) ?? sampler.value(lever.type)]));
    sampler.satisfy(
      values,
      (node) => (this.flags.has(node) ? false : undefined),
      (node) => sampler.value((this.byVariable.get(node) as Lever).type),
    );
    for (const lever of levers)
      if (values.get(lever.variable) !== wanted(lever)) changes.set(lever, values.get(lever.variable) as Value);
    return changes;
  }

  draw(lever: Lever, { held }: Walker): Value {
    const { sampler, frontier } = this.range;
    const { type, initial, isWritten } = lever;
    if (type.kind === "bool") return isWritten ? sampler.below(2) === 0 : !(held.get(lever) ?? initial);
    const kind = sampler.below(8);
    if (kind === 0 && initial !== undefined) return initial;
    if (!isNumber(lever) || kind < 4) return sampler.value(type);
    if (type.kind === "time" && kind < 7) return 0n;
    const { values, discrete, variables } = frontier.watch;
    return sampler.number(type, () => sampler.pick(values)[discrete + sampler.below(variables.length - discrete)] ?? 0);
  }
}
