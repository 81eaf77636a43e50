import { addTo } from "../../common/groups.ts";
import type { Value } from "../semantics/bound.ts";
import { candidatesFor, choices } from "./candidates.ts";
import { isReadable, type Present } from "./present.ts";
import { isChangeable } from "./roots.ts";
import { bitOf, constantsIn, hasBit, type Place, pinned, type Running, readsIn, withBit } from "./terms.ts";
import { type Held, type Outcome, type Setup, Trial } from "./trial.ts";
import type { Goal, Step } from "./way.ts";

/** How many assignments may be evaluated before each set of roots gets only one trial. */
const EFFORT = 300_000;
/** Of values, for one set of roots. */
const MOST_TRIALS = 400;

export interface Attempt {
  outcome: Outcome;
  /** With the values that they were tried at, if those had an effect. */
  roots: Step[];
}

/** Finds out by trials what other values of some roots would do to one variable. */
export class Experiments {
  /** What the variable depends on, by key, nearest first. */
  readonly cone = new Map<string, Place>();
  private readonly users = new Map<string, Place[]>();
  /** By the key of their word. */
  private readonly bits = new Map<string, Place[]>();
  private readonly timers: Running[];
  /** The keys of the timers that are running. */
  private readonly running: string[];
  /** Whether the code reads an elapsed time, which in a trial leaps to its end. */
  private readonly watchesClock: boolean;
  private limits: Value[] | undefined;
  private spent = 0;

  constructor(
    private readonly present: Present,
    private readonly target: Place,
    private readonly goal: Goal,
  ) {
    const { cycle } = present;
    // What has not been read counts too, since a root may act through it. A trial asks for it then.
    const pin = (open: Place) =>
      pinned(open, (index) =>
        readsIn(index).every(({ place }) => this.isKnown(place)) ? present.evaluate(index) : undefined,
      );
    for (const place of cycle.cone([target], () => true, pin)) {
      this.cone.set(place.key, place);
      for (const { key } of cycle.sourcesOf(place, pin)) addTo(this.users, key, place);
      if (place.parent && bitOf(place) !== undefined) addTo(this.bits, place.parent.key, place);
    }
    this.timers = cycle.flat.timers.filter(({ elapsed: { place } }) => this.cone.has(place.key) && this.isKnown(place));
    this.running = this.timers.filter(({ when }) => present.evaluate(when)).map(({ timer }) => timer.key);
    this.watchesClock = this.timers.some(({ timer, elapsed }) =>
      this.users.get(elapsed.place.key)?.some(({ parent }) => parent?.key !== timer.key),
    );
  }

  private isKnown(place: Place): boolean {
    return !isReadable(place) || this.present.readings.has(place.key);
  }

  get isExhausted(): boolean {
    return this.spent > EFFORT;
  }

  /** Allows the whole effort once more. */
  refresh(): void {
    this.spent = 0;
  }

  /** Holds the roots at the values that they need or, where there are many, at likely ones. */
  attempt(roots: Step[]): Attempt {
    if (roots.some(({ key }) => key === this.target.key))
      return { outcome: roots.every(isChangeable) ? "changes" : "unknown", roots };
    return this.bestOf(roots, (setup, tried) => [this.outcome(setup, this.heldBy(tried))]);
  }

  /** Changes the roots, and then lets one or all of them come and go. */
  attemptInTurn(roots: Step[]): Attempt {
    const back = (root: Step): Step => ({ ...root, tried: root.place ? this.present.live(root.place) : root.tried });
    return this.bestOf(roots, (setup, tried) =>
      [tried.map(back), ...tried.map((root, at) => tried.with(at, back(root)))].map((second) =>
        this.judge(new Trial(setup, []), (trial) => trial.alternate(this.heldBy(tried), this.heldBy(second))),
      ),
    );
  }

  private bestOf(roots: Step[], outcomesOf: (setup: Setup, tried: Step[]) => Outcome[]): Attempt {
    const seen = new Set<Outcome>();
    let pulse: Attempt | undefined;
    for (const { tried, setup } of this.settings(roots)) {
      for (const outcome of outcomesOf(setup, tried)) {
        if (outcome === "changes") return { outcome, roots: tried };
        if (outcome === "pulses") pulse ??= { outcome, roots: tried };
        seen.add(outcome);
      }
    }
    return pulse ?? { outcome: seen.has("stays") && !seen.has("unknown") ? "stays" : "unknown", roots };
  }

  /** The roots with each choice of values. There is none if one cannot be set, or they are not seen to matter. */
  private *settings(roots: Step[]): Generator<{ tried: Step[]; setup: Setup }> {
    let setup: Setup | undefined;
    let count = 0;
    for (const chosen of roots.every(isChangeable) ? choices(roots.map((root) => this.valuesFor(root))) : []) {
      const tried = roots.map((root, at) => ({ ...root, tried: chosen[at] }));
      setup ??= this.setUp(this.heldBy(tried));
      if (!setup.touched.some(({ key }) => key === this.target.key)) return;
      yield { tried, setup };
      if (++count === MOST_TRIALS || this.isExhausted) return;
    }
  }

  /** The roots must do without the running timers that are not among them, and also in spite of those. */
  private outcome(setup: Setup, held: Held): Outcome {
    const run = (paused: string[]) => this.judge(new Trial(setup, paused), (trial) => trial.run(held));
    const unnamed = this.running.filter((key) => !held.has(key));
    const outcome = run(unnamed);
    return outcome !== "stays" && unnamed.length > 0 && run([]) === "stays" ? "stays" : outcome;
  }

  private judge(trial: Trial, run: (trial: Trial) => Outcome): Outcome {
    const outcome = run(trial);
    this.spent += trial.spent;
    return this.watchesClock && (outcome === "stays" || this.timers.length > 1) ? "unknown" : outcome;
  }

  /** The roots' values by key. A word and its bits change together. */
  private heldBy(roots: readonly Step[]): Held {
    const held = new Map(roots.map(({ key, tried }) => [key, tried as Value]));
    for (const { place, tried } of roots) {
      const [word, bit] = [this.cone.get(place?.parent?.key ?? ""), place && bitOf(place)];
      const value = word && (held.get(word.key) ?? this.present.live(word));
      if (word && bit !== undefined && typeof value === "bigint" && this.present.cycle.writersOf(word).length === 0)
        held.set(word.key, withBit(value, bit, tried === true, word.type));
    }
    for (const [key, value] of held)
      for (const bit of this.bits.get(key) ?? []) held.set(bit.key, hasBit(BigInt(value), bitOf(bit) as number));
    return held;
  }

  private valuesFor({ needs, cause, place, wanted }: Step): Value[] {
    if (cause === "timer") return [false];
    if (needs !== undefined) return [needs];
    const value = place && this.present.live(place);
    if (!place || value === undefined) return [];
    this.limits ??= this.valuesInCode();
    // Of several sides of a comparison, all but one may have to stay.
    return [...candidatesFor(value, place.type, this.limits).filter((other) => wanted?.accepts(other) ?? true), value];
  }

  private valuesInCode(): Value[] {
    const { present } = this;
    const values = [...this.cone.values()]
      .filter((place) => this.isKnown(place))
      .flatMap((place) => [
        ...(present.readings.has(place.key) ? [present.live(place) ?? 0n] : []),
        ...present.cycle.writersOf(place).flatMap(({ value, guard }) => [...constantsIn(value), ...constantsIn(guard)]),
      ]);
    return [...new Set(values)];
  }

  private setUp(held: Held): Setup {
    const { present, target, goal } = this;
    const reached = new Set([...held.keys(), ...this.running.map((key) => `${key}.in`)]);
    const touched = new Set<Place>();
    for (const key of reached) {
      for (const user of this.users.get(key) ?? []) {
        if (held.has(user.key)) continue;
        touched.add(user);
        reached.add(user.key);
      }
    }
    const writes = [...touched].flatMap((place) => present.cycle.writersOf(place)).sort((a, b) => a.order - b.order);
    this.spent += writes.length + 1;
    return { present, target, goal, cone: this.cone, touched: [...touched], writes };
  }
}
