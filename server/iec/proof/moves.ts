import type { Value } from "../semantics/bound.ts";
import type { Frontier } from "./frontier.ts";
import type { Node } from "./graph.ts";
import type { Sampler } from "./samples.ts";
import { type Bench, cyclesToOutlast, type Lever, type ScheduleStep } from "./schedule.ts";
import type { Walker } from "./walker.ts";

const MOST_PULSES = 2000;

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

/** Draws the inputs and the waits of random runs. */
export class Moves {
  private readonly waits: number[];
  private readonly byVariable: Map<Node, Lever>;
  private readonly flags: Set<Node | undefined>;
  private readonly restricted: Lever[];
  readonly switches: Lever[];

  constructor(readonly range: Range) {
    const { sampler, bench, levers, restart } = range;
    // A number in the code may be a count of cycles.
    const spans = [...sampler.delays.map((ms) => ms / bench.tickMs), ...sampler.numbers, 10, 300];
    this.waits = [...new Set(spans.map((span) => cyclesToOutlast(span)))].filter((cycles) => cycles > 3);
    this.byVariable = new Map(levers.map((lever) => [lever.variable, lever]));
    this.flags = new Set([restart, ...levers.map(({ isWritten }) => isWritten)]);
    const { restricted } = sampler;
    this.restricted = levers.filter(({ variable }) => restricted.has(variable));
    this.switches = levers.filter(({ type }) => type.kind === "bool");
  }

  /** A few steps, one of which takes `wait` cycles. It goes on while it finds something new. */
  wander(walker: Walker, wait: number, hasEvents: boolean): void {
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

  /** Pulses one input as often as a number in the code says, which may be a counter's preset. */
  count(walker: Walker): void {
    const { sampler, cyclesPerStep } = this.range;
    const presets = sampler.numbers.filter((number) => Number.isInteger(number) && number > 3 && number <= MOST_PULSES);
    const [preset, lever] = [sampler.pick(presets), this.switches.length > 0 && this.among(this.switches)];
    for (let count = 0; lever && count < 2 * preset + 4; count++) {
      const value = lever.isWritten ? count % 2 === 0 : this.draw(lever, walker);
      if (!walker.take({ changes: this.allowed(new Map([[lever, value]]), walker), cycles: cyclesPerStep })) return;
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
