import type { Value } from "../semantics/bound.ts";
import type { Type } from "../semantics/types.ts";
import type { Snapshot } from "../sim/snapshots.ts";
import type { Node } from "./graph.ts";
import { type Resources, timeLeft } from "./solver.ts";

/** A variable that a run can set from outside. */
export interface Lever {
  name: string;
  type: Type;
  variable: Node;
  /** Where the code writes it too: the variable that says whether it is set in a step. */
  isWritten?: Node;
  initial: Value | undefined;
}

/** Some events, then some cycles in which nothing changes from outside. */
export interface ScheduleStep {
  changes: ReadonlyMap<Lever, Value>;
  restart?: boolean;
  onlineChange?: boolean;
  cycles: number;
}

export type Schedule = readonly ScheduleStep[];

/** The code on the simulator, with the question that is asked of it. */
export interface Bench {
  /** How long a cycle of the replay is. */
  tickMs: number;
  start(): void;
  restart(): void;
  onlineChange(): void;
  set(lever: Lever, value: Value): void;
  snapshot(): Snapshot;
  /** `excluded` ends a run that says nothing: it broke an assumption, or stopped for another reason. */
  cycle(): "fine" | "bad" | "excluded";
}

/** How many cycles it takes until a delay has surely run out and been seen. */
export const cyclesToOutlast = (delay: number, cycle = 1): number => Math.ceil(delay / cycle) + 2;

export const cyclesIn = (schedule: Schedule): number => schedule.reduce((sum, { cycles }) => sum + cycles, 0);

/** The steps as they have to be carried out: a restart also resets the inputs, so they are set again after it. */
export function* withInputsKept(
  schedule: Iterable<ScheduleStep>,
  held = new Map<Lever, Value>(),
): Generator<ScheduleStep> {
  for (const step of schedule) {
    for (const [lever, value] of step.changes) if (!lever.isWritten) held.set(lever, value);
    yield step.restart || step.onlineChange ? { ...step, changes: new Map([...held, ...step.changes]) } : step;
  }
}

/** All of a step but its cycles. */
export function begin(bench: Bench, { changes, restart, onlineChange }: ScheduleStep): void {
  if (onlineChange) bench.onlineChange();
  if (restart) bench.restart();
  for (const [lever, value] of changes) bench.set(lever, value);
}

/** Runs from a cold start. Gives the part of the schedule that leads to the first bad cycle, if there is one. */
export function replay(
  bench: Bench,
  schedule: Schedule,
  resources: Resources,
  { afterCycle, afterStep }: { afterCycle?(): void; afterStep?(): void } = {},
): Schedule | undefined {
  bench.start();
  let index = 0;
  for (const step of withInputsKept(schedule)) {
    begin(bench, step);
    for (let count = 1; count <= step.cycles; count++) {
      const outcome = bench.cycle();
      afterCycle?.();
      if (outcome === "bad")
        return [...schedule.slice(0, index), { ...(schedule[index] as ScheduleStep), cycles: count }];
      if (outcome === "excluded" || (count % 256 === 0 && timeLeft(resources) < 0)) return undefined;
    }
    index++;
    afterStep?.();
  }
  return undefined;
}

/** Drops changes that change nothing, and joins steps between which nothing happens. */
export function tidied(schedule: Schedule): Schedule {
  const held = new Map<Lever, Value>();
  const steps: ScheduleStep[] = [];
  for (const step of schedule) {
    const changes = new Map(
      [...step.changes].filter(
        ([lever, value]) => lever.isWritten || !Object.is(held.get(lever) ?? lever.initial, value),
      ),
    );
    for (const [lever, value] of changes) held.set(lever, value);
    const last = steps.at(-1);
    const isQuiet = changes.size === 0 && !step.restart && !step.onlineChange;
    if (last && (isQuiet || last.cycles === 0)) {
      const events = { restart: last.restart || step.restart, onlineChange: last.onlineChange || step.onlineChange };
      steps[steps.length - 1] = {
        ...events,
        changes: new Map([...last.changes, ...changes]),
        cycles: last.cycles + step.cycles,
      };
    } else steps.push({ ...step, changes });
  }
  return steps;
}

/** Makes a bad run as short and as simple as it can in the time. `fails` replays one. */
export function shortened(
  start: Schedule,
  fails: (schedule: Schedule) => Schedule | undefined,
  resources: Resources,
): Schedule {
  let best = tidied(start);
  const attempt = (edit: (step: ScheduleStep, index: number) => ScheduleStep): boolean => {
    const result = timeLeft(resources) > 0 ? fails(tidied(best.map(edit))) : undefined;
    if (result) best = tidied(result);
    return result !== undefined;
  };
  const only = (at: number, change: Partial<ScheduleStep>) =>
    attempt((step, index) => (index === at ? { ...step, ...change } : step));
  const without = ({ changes }: ScheduleStep, lever: Lever) =>
    new Map([...changes].filter(([other]) => other !== lever));
  const size = () => `${cyclesIn(best)} ${best.map(({ changes, restart }) => [changes.size, restart])}`;
  if (best.some(({ onlineChange }) => onlineChange)) attempt((step, index) => ({ ...step, onlineChange: index === 0 }));
  for (let before = ""; before !== size() && timeLeft(resources) > 0; ) {
    before = size();
    for (const lever of new Set(best.flatMap(({ changes }) => [...changes.keys()])))
      attempt((step) => ({ ...step, changes: without(step, lever) }));
    for (let span = best.length >> 1; span >= 1; span >>= 1)
      for (let end = best.length - 1; end >= span && timeLeft(resources) > 0; end -= span)
        if (end < best.length)
          attempt((step, index) => (index >= end - span && index < end ? { ...step, cycles: 0 } : step));
    for (let at = best.length - 1; at >= 0 && timeLeft(resources) > 0; at--) {
      if (best[at]?.restart) only(at, { restart: false });
      for (const lever of best[at]?.changes.keys() ?? [])
        if (best[at]?.changes.has(lever)) only(at, { changes: without(best[at] as ScheduleStep, lever) });
    }
    for (let at = 0; at < best.length - 1; at++) {
      let [low, high] = [0, best[at]?.cycles ?? 0];
      while (high - low > 1) {
        const middle = low === 0 ? 1 : (low + high) >> 1;
        if (only(at, { cycles: middle })) high = middle;
        else low = middle;
      }
    }
  }
  return best;
}
