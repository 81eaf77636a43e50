import type { Value } from "../semantics/bound.ts";
import type { TimeType } from "../semantics/types.ts";
import { END, initialValue, type Present } from "./present.ts";
import { compute, type Place, pinned, type Read, type Running, type Term, type Write } from "./terms.ts";
import type { Goal } from "./way.ts";

const MOST_CYCLES = 80;
/** A sum or a filter never settles, and must not keep time from passing. */
const MOST_TO_SETTLE = 24;
const MOST_ROUNDS = 4;

export type Outcome = "changes" | "pulses" | "stays" | "unknown";

/** The values of roots, by key. */
export type Held = ReadonlyMap<string, Value>;

/** What a trial runs. */
export interface Setup {
  present: Present;
  target: Place;
  goal: Goal;
  /** All that the target is known to depend on, by key. */
  cone: ReadonlyMap<string, Place>;
  /** Those of them that may change. */
  touched: readonly Place[];
  /** The assignments to those, in their order. */
  writes: readonly Write[];
}

/** Runs the code with some roots held at other values. Each time it has settled, the next timer runs out. */
export class Trial {
  /** How many assignments it has evaluated. */
  spent = 0;
  private readonly state = new Map<string, Value | undefined>();
  /** When each timer began to count, in nanoseconds from now. `null` while it rests. */
  private readonly starts = new Map<string, number | null>();
  private held: Held = new Map();
  private now = 0;
  private nextDue = Number.POSITIVE_INFINITY;

  /** The `paused` timers, which are running now, stand still until they are started afresh. */
  constructor(
    private readonly setup: Setup,
    paused: readonly string[],
  ) {
    for (const place of setup.touched) this.state.set(place.key, setup.present.at(place, END));
    for (const key of paused) this.starts.set(key, Number.POSITIVE_INFINITY);
  }

  /** Goes back and forth between two settings, as an edge or a count needs it. */
  alternate(first: Held, second: Held): Outcome {
    for (let round = 0, before = ""; round < MOST_ROUNDS; round++) {
      for (const held of [first, second]) {
        const outcome = this.run(held);
        if (outcome !== "stays") return outcome === "unknown" ? outcome : "changes";
      }
      if (this.fingerprint === before) return "stays";
      before = this.fingerprint;
    }
    return "unknown";
  }

  /** Goes on from where the last run has ended. */
  run(held: Held): Outcome {
    this.held = held;
    const { target, goal } = this.setup;
    /** For each cycle, whether the goal was met. */
    const verdicts: (boolean | undefined)[] = [];
    /** The cycle in which each state first occurred since time last passed. */
    const seen = new Map<string, number>();
    while (verdicts.length < MOST_CYCLES) {
      this.cycle();
      const [value, state] = [this.state.get(target.key), this.fingerprint];
      const repeatsFrom = seen.get(state);
      seen.set(state, verdicts.length);
      verdicts.push(value === undefined ? undefined : goal.accepts(value));
      if (repeatsFrom === undefined && seen.size < MOST_TO_SETTLE) continue;
      if (!Number.isFinite(this.nextDue)) {
        if (repeatsFrom === undefined) break;
        const forEver = verdicts.slice(repeatsFrom);
        if (forEver.every(Boolean)) return "changes";
        if (verdicts.includes(true) || forEver.includes(undefined)) break;
        return "stays";
      }
      this.now = this.nextDue;
      seen.clear();
    }
    return verdicts.includes(true) ? "pulses" : "unknown";
  }

  private get fingerprint(): string {
    return [...this.state.values()].join();
  }

  private cycle(): void {
    const { present, touched, writes } = this.setup;
    const { state } = this;
    this.nextDue = Number.POSITIVE_INFINITY;
    for (const place of touched) {
      if (place.life === "call") state.set(place.key, initialValue(place));
      else if (present.isForced(place)) state.set(place.key, present.live(place));
    }
    for (const { target, value, guard } of writes) {
      const runs = this.evaluate(guard);
      if (runs === false) continue;
      const next = this.evaluate(value);
      state.set(target.key, runs || next === state.get(target.key) ? next : undefined);
    }
    this.spent += writes.length + 1;
  }

  private readonly evaluate = (term: Term): Value | undefined => {
    if (term.kind === "operation") return compute(term, term.operands.map(this.evaluate));
    if (term.kind === "running") return this.isRunning(term);
    return term.kind === "read" ? this.read(term) : term.value;
  };

  private read({ place: open, at }: Read): Value | undefined {
    const { present, cone } = this.setup;
    const place = pinned(open, this.evaluate);
    if (!place) return undefined;
    if (this.held.has(place.key)) return this.held.get(place.key);
    if (this.state.has(place.key)) return this.state.get(place.key);
    // Another index has led to an element whose assignments are not run here.
    return !cone.has(place.key) && present.cycle.writersOf(place).length > 0 ? undefined : present.at(place, at);
  }

  private isRunning({ timer: { key }, counts, elapsed, preset }: Running): Value | undefined {
    const { present } = this.setup;
    const isCounting = this.evaluate(counts);
    if (isCounting === false) this.starts.set(key, null);
    if (!isCounting) return isCounting;
    const nanoseconds = (time: Value | undefined) => Number(time) * Number((preset.type as TimeType).unit);
    const hasCounted = !this.starts.has(key) && present.evaluate(counts);
    const start = this.starts.get(key) ?? (hasCounted ? -nanoseconds(present.live(elapsed.place)) : this.now);
    const due = start + nanoseconds(this.evaluate(preset));
    this.starts.set(key, start);
    if (due > this.now) this.nextDue = Math.min(this.nextDue, due);
    return Number.isNaN(due) ? undefined : due > this.now;
  }
}
