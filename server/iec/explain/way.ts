import type { Value } from "../semantics/bound.ts";
import type { Place, Site } from "./terms.ts";

/** Where a chain ends. `outside`: no code gives it the value that is needed. `code`: the code allows nothing else. */
export type Cause =
  | ("input" | "force" | "timer" | "outside" | "not_called" | "stopped")
  | ("state" | "latch" | "computed" | "code" | "unknown");

export interface Step {
  key: string;
  name: string;
  /** As a programmer would write it. Missing for what has none, or none that can be known. */
  value?: string;
  cause?: Cause;
  /** It keeps its value by itself, whatever first caused that. */
  memory?: "latch" | "state";
  /** The value that a root would need, where there is just one. */
  needs?: Value;
  /** The values that might do for a root. */
  wanted?: Goal;
  /** The value that a root had in a trial that took effect. */
  tried?: Value;
  /** In `remark`, each `@` stands for one of `sites`. */
  remark?: string;
  sites?: Site[];
  place?: Place;
  /** The assignment that decides it. */
  written?: Site;
  /** Where the step above uses it. */
  used?: Site;
  steps: Step[];
}

/** Everything that would have to change together for a value to become another. */
export interface Way {
  steps: Step[];
  roots: ReadonlyMap<string, Step>;
  /** It needs an edge, so one thing must happen after another. */
  edge?: boolean;
  /** It adds to a count, and may have to do so many times. */
  counts?: boolean;
  /** Its roots can be set, but a trial could not tell with what effect. */
  undecided?: boolean;
  /** It would take away a condition that is needed beside it. */
  undoes?: boolean;
  /** How many variables lie on it. */
  length?: number;
  /** How many further transitions of a state machine would have to follow. */
  later?: number;
}

/** The value that is wanted in place of the present one. */
export interface Goal {
  id: string;
  accepts(value: Value): boolean;
  value?: Value;
}

const MOST_WAYS = 8;
/** What an engineer can act on comes first, and what only a change of the code can alter comes last. */
const COSTS: Partial<Record<Cause, number>> = { timer: 0.5, input: 0.9, unknown: 3, state: 20, latch: 20, code: 100 };

export const exactly = (value: Value): Goal => ({ id: `=${value}`, accepts: (other) => other === value, value });

export function otherThan(value: Value | undefined): Goal {
  return typeof value === "boolean" ? exactly(!value) : { id: `<>${value}`, accepts: (other) => other !== value };
}

/** Nothing needs to change. */
export const MET: Way[] = [{ steps: [], roots: new Map() }];

export function rootWay(root: Omit<Step, "steps">): Way[] {
  const step = { ...root, steps: [] };
  return [{ steps: [step], roots: new Map([[step.key, step]]) }];
}

/** Of equal roots, those with the shorter chain come first. */
const costOf = ({ roots, later = 0, length = 0 }: Way): number =>
  Math.min(length, 100) / 10_000 +
  [...roots.values()].reduce((sum, { cause }) => sum + (COSTS[cause ?? "unknown"] ?? 1), Math.min(later, 30) / 3);

export const isDeadEnd = ({ roots }: Way): boolean =>
  [...roots.values()].some(({ cause }) => cause === "state" || cause === "latch" || cause === "code");

/** Whether holding the roots at other values need not be enough, because things must happen in turn. */
export const takesTurns = ({ edge, counts, later }: Way): boolean => Boolean(edge || counts || later);

/** The cheapest ways, without any that holds all the roots of another. */
export function anyOf(ways: readonly Way[]): Way[] {
  const kept: Way[] = [];
  const hasSound = ways.some((way) => way.undoes) && ways.some((way) => !way.undoes && !isDeadEnd(way));
  for (const way of ways.length > 1 ? ways.toSorted((a, b) => costOf(a) - costOf(b)) : ways) {
    if (way.undoes && hasSound) continue;
    if (!kept.some(({ roots }) => [...roots.keys()].every((key) => way.roots.has(key)))) kept.push(way);
    if (kept.length === MOST_WAYS) break;
  }
  return kept;
}

export function bothOf(first: readonly Way[], second: readonly Way[]): Way[] {
  const joined = (a: Way, b: Way): Way => ({
    steps: [...a.steps, ...b.steps],
    roots: new Map([...a.roots, ...b.roots]),
    edge: a.edge || b.edge,
    counts: a.counts || b.counts,
    length: (a.length ?? 0) + (b.length ?? 0),
    undoes: a.undoes || b.undoes,
    later: Math.max(a.later ?? 0, b.later ?? 0),
  });
  return anyOf(first.flatMap((a) => second.map((b) => joined(a, b))));
}

export function stepsBelow(tops: readonly Step[]): Step[] {
  const steps = new Set(tops);
  for (const step of steps) for (const next of step.steps) steps.add(next);
  return [...steps];
}

export function rootsBelow(top: Step): Map<string, Step> {
  return new Map(stepsBelow([top]).flatMap((step) => (step.cause ? [[step.key, step]] : [])));
}
