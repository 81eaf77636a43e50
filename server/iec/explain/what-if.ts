import { subsets } from "./candidates.ts";
import { Experiments } from "./experiments.ts";
import { type Present, shown } from "./present.ts";
import { isChangeable, isSettable, outsideRoot } from "./roots.ts";
import type { Place } from "./terms.ts";
import { anyOf, type Goal, isDeadEnd, type Step, takesTurns, type Way } from "./way.ts";

export interface Answer {
  /** The best first. */
  ways: Way[];
  /** Whether the first has passed its trial. Missing if that could not be decided. */
  confirmed?: boolean;
}

/**
 * Tries ways out on the code, since the search judges each condition alone: a root that helps in one place may
 * hinder in another.
 */
export class WhatIf {
  private readonly experiments: Experiments;

  constructor(
    private readonly present: Present,
    private readonly target: Place,
    goal: Goal,
  ) {
    this.experiments = new Experiments(present, target, goal);
  }

  /** The ways that work, each without superfluous roots. */
  sift(ways: readonly Way[]): Answer {
    const working: Way[] = [];
    const open: Way[] = [];
    for (const way of ways) {
      const given = [...way.roots.values()];
      const held = this.experiments.attempt(given);
      if (held.outcome === "changes") {
        working.push({ steps: way.steps, length: way.length, roots: byKey(this.fewest(held.roots)) });
      } else if (way.later) open.push(way);
      else {
        const needsTurns = takesTurns(way) && held.outcome !== "pulses";
        const { outcome, roots } = needsTurns ? this.experiments.attemptInTurn(given) : held;
        const undecided = outcome === "unknown" && roots.every(isChangeable);
        if (outcome !== "stays") open.push({ ...way, roots: byKey(roots), undecided });
      }
    }
    const isVague = ({ needs }: Step) => needs === undefined;
    const hopeful = open.filter((way) => !isDeadEnd(way) && (takesTurns(way) || [...way.roots.values()].some(isVague)));
    if (working.length === 0 && hopeful.length === 0) working.push(...this.combination());
    const best = anyOf(working.length > 0 ? [...working, ...hopeful] : open);
    if (best.length === 0) return { ways: ways.slice(0, 1), confirmed: false };
    return { ways: best, confirmed: working.includes(best[0] as Way) || undefined };
  }

  /** The two sides of a comparison stay together, since neither is more to blame. */
  private fewest(roots: Step[]): Step[] {
    const definite = roots.filter(({ needs }) => needs !== undefined);
    for (const rest of [definite, ...definite.map((root) => roots.filter((other) => other !== root))]) {
      const attempt = rest.length > 0 && rest.length < roots.length ? this.experiments.attempt(rest) : undefined;
      if (attempt?.outcome === "changes") return this.fewest(attempt.roots);
    }
    return roots;
  }

  /** The smallest set of roots that works, if one is found in time. */
  private combination(): Way[] {
    const { present } = this;
    const roots = [...this.experiments.cone.values()].flatMap((place): Step[] => {
      const value = present.readings.has(place.key) ? present.live(place) : undefined;
      if (value === undefined || present.cycle.writersOf(place).length > 0) return [];
      const root = { ...this.step(place), ...outsideRoot(present, place) };
      return isSettable(root) ? [{ ...root, needs: typeof value === "boolean" ? !value : undefined }] : [];
    });
    const switches = roots.filter(({ needs }) => needs !== undefined);
    this.experiments.refresh();
    // A number takes many trials, so the switches alone come first.
    for (const pool of switches.length < roots.length ? [switches, roots] : [roots]) {
      for (let size = 1; size <= pool.length; size++) {
        for (const chosen of subsets(pool, size)) {
          if (this.experiments.isExhausted) return [];
          const attempt = this.experiments.attempt(chosen);
          if (attempt.outcome === "changes") return [this.wayTo(attempt.roots)];
        }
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
    for (const place of this.experiments.cone.values()) {
      const owner = owners.get(place.key) as Step;
      for (const source of this.present.cycle.sourcesOf(place, this.present.pin)) {
        if (owners.has(source.key) || !this.experiments.cone.has(source.key)) continue;
        const isShown = this.present.readings.has(source.key);
        const step = wanted.get(source.key) ?? (isShown ? this.step(source) : owner);
        owners.set(source.key, step);
        if (step !== owner) owner.steps.push(step);
      }
    }
    return { steps: [top], roots: wanted };
  }
}

const byKey = (steps: readonly Step[]) => new Map(steps.map((step) => [step.key, step]));
