import type { Value } from "../semantics/bound.ts";
import { END, initialValue, isReadable, type Present, shown } from "./present.ts";
import { isSettable, outsideRoot } from "./roots.ts";
import { compute, type Place, pinned, type Term } from "./terms.ts";
import { anyOf, type Goal, isDeadEnd, type Step, type Way } from "./way.ts";

const MOST_CYCLES = 24;
/** How many assignments the search for another combination may evaluate. */
const EFFORT = 300_000;

type Outcome = "changes" | "pulses" | "stays" | "unknown";

/**
 * Tries ways out on the code, since the search judges each condition alone: a root that helps in one place may
 * hinder in another.
 */
export class WhatIf {
  private readonly places = new Map<string, Place>();
  private readonly users = new Map<string, Place[]>();
  private spent = 0;

  constructor(
    private readonly present: Present,
    private readonly target: Place,
    private readonly goal: Goal,
  ) {
    const { cycle, readings } = present;
    const isKnown = (place: Place) => !isReadable(place) || readings.has(place.key);
    for (const place of cycle.cone([target], isKnown)) {
      this.places.set(place.key, place);
      for (const { key } of isKnown(place) ? cycle.sourcesOf(place) : []) {
        if (!this.users.get(key)?.push(place)) this.users.set(key, [place]);
      }
    }
  }

  /** The ways that work, each without superfluous roots. `confirmed` tells of the first. */
  sift(ways: readonly Way[]): { ways: Way[]; confirmed?: boolean } {
    const working: Way[] = [];
    const open: Way[] = [];
    for (const way of ways) {
      const roots = [...way.roots.values()];
      const outcome = roots.every(({ needs }) => needs !== undefined) ? this.outcome(roots) : "unknown";
      if (outcome === "changes") working.push({ ...way, roots: byKey(this.fewest(roots)), later: 0, edge: false });
      else if (outcome !== "stays" || way.edge || way.later) open.push(way);
    }
    const isOpen = (way: Way) =>
      !isDeadEnd(way) && (way.edge || way.later || [...way.roots.values()].some(({ needs }) => needs === undefined));
    if (working.length === 0 && !open.some(isOpen)) working.push(...this.combination());
    const sifted = anyOf([...working, ...open]);
    if (sifted.length === 0) return { ways: ways.slice(0, 1), confirmed: false };
    const ordered = working.length > 0 ? anyOf([...working, ...open.filter(isOpen)]) : sifted;
    return { ways: ordered, confirmed: working.includes(ordered[0] as Way) || undefined };
  }

  private fewest(roots: Step[]): Step[] {
    for (const root of roots) {
      const rest = roots.filter((other) => other !== root);
      if (rest.length > 0 && this.outcome(rest) === "changes") return this.fewest(rest);
    }
    return roots;
  }

  /** The smallest set of boolean roots that works, if one is found in time. */
  private combination(): Way[] {
    const { present } = this;
    const roots = [...this.places.values()].flatMap((place): Step[] => {
      const value = present.readings.has(place.key) ? present.live(place) : undefined;
      if (typeof value !== "boolean" || present.cycle.writersOf(place).length > 0) return [];
      const finding = outsideRoot(present, place);
      return isSettable(finding) ? [{ ...this.step(place), ...finding, needs: !value }] : [];
    });
    for (let size = 1; size <= roots.length; size++) {
      for (const chosen of subsets(roots, size)) {
        if (this.spent > EFFORT) return [];
        if (this.outcome(chosen) === "changes") return [this.wayTo(chosen)];
      }
    }
    return [];
  }

  private step(place: Place): Step {
    const value = this.present.live(place);
    const text = value === undefined ? undefined : shown(value, place.type);
    const written = this.present.cycle.writersOf(place).at(-1)?.site;
    return { key: place.key, name: place.name, place, value: text, written, steps: [] };
  }

  /** Joins each root to the target by the shortest path. */
  private wayTo(roots: Step[]): Way {
    const top = this.step(this.target);
    const owners = new Map([[top.key, top]]);
    const wanted = byKey(roots);
    for (const place of this.places.values()) {
      const owner = owners.get(place.key) as Step;
      for (const source of this.present.cycle.sourcesOf(place)) {
        if (owners.has(source.key) || !this.places.has(source.key)) continue;
        const isShown = this.present.readings.has(source.key);
        const step = wanted.get(source.key) ?? (isShown ? this.step(source) : owner);
        owners.set(source.key, step);
        if (step !== owner) owner.steps.push(step);
      }
    }
    return { steps: [top], roots: wanted };
  }

  /** Holds the roots at what they need and runs what depends on them until it settles. Timers run out at once. */
  private outcome(roots: readonly Step[]): Outcome {
    const { present } = this;
    const held = new Map(roots.map(({ key, needs }) => [key, needs]));
    if (held.has(this.target.key)) return "changes";
    const touched = new Map<string, Place>();
    const reached = new Set(roots.map(({ key, cause }) => (cause === "timer" ? `${key}.in` : key)));
    for (const key of reached) {
      for (const user of this.users.get(key) ?? []) {
        if (held.has(user.key)) continue;
        touched.set(user.key, user);
        reached.add(user.key);
      }
    }
    if (!touched.has(this.target.key)) return "unknown";
    const writes = [...touched.values()].flatMap((place) => present.cycle.writersOf(place));
    writes.sort((a, b) => a.order - b.order);
    const state = new Map<string, Value | undefined>();
    const evaluate = (term: Term): Value | undefined => {
      if (term.kind === "operation") return compute(term, term.operands.map(evaluate));
      if (term.kind === "running" && held.has(term.timer.key)) return false;
      if (term.kind !== "read") return present.evaluate(term);
      const place = pinned(term.place, evaluate);
      if (!place) return undefined;
      return held.get(place.key) ?? (state.has(place.key) ? state.get(place.key) : present.at(place, term.at));
    };
    for (const [key, place] of touched) state.set(key, present.at(place, END));
    const verdict = () => {
      const value = state.get(this.target.key);
      return value === undefined ? undefined : this.goal.accepts(value);
    };
    let hasPulsed = false;
    for (let turn = 0, before = ""; turn < MOST_CYCLES; turn++) {
      for (const [key, place] of touched)
        if (place.life === "call" || present.isForced(place))
          state.set(key, place.life === "call" ? initialValue(place) : present.live(place));
      for (const { target, value, guard } of writes) {
        const runs = evaluate(guard);
        const next = runs === false ? undefined : evaluate(value);
        if (runs || (runs === undefined && next !== state.get(target.key)))
          state.set(target.key, runs ? next : undefined);
      }
      this.spent += writes.length + 1;
      hasPulsed ||= verdict() === true;
      const after = [...state.values()].join();
      if (after === before)
        return verdict() ? "changes" : hasPulsed ? "pulses" : verdict() === false ? "stays" : "unknown";
      before = after;
    }
    return hasPulsed ? "pulses" : "unknown";
  }
}

const byKey = (steps: readonly Step[]) => new Map(steps.map((step) => [step.key, step]));

function* subsets<T>(items: readonly T[], size: number, from = 0): Generator<T[]> {
  if (size === 0) return yield [];
  for (let at = from; at <= items.length - size; at++)
    for (const rest of subsets(items, size - 1, at + 1)) yield [items[at] as T, ...rest];
}
