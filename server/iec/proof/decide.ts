import type { Clocks } from "./clock.ts";
import type { Node } from "./graph.ts";
import { solveAsHorn } from "./horn.ts";
import { byInduction } from "./induction.ts";
import { invariantOf } from "./invariants.ts";
import { withoutRealArithmetic, withoutReals } from "./reals.ts";
import { type Resources, share, timeLeft, usesReals } from "./solver.ts";
import type { System } from "./system.ts";

/** The ways to find a run that goes wrong. Each gives only what the simulator has confirmed. */
export interface Searches<Found> {
  /** `effort` is a count of simulated cycles. */
  atRandom(effort: number, resources: Resources): Found | undefined;
  bySolver(depth: number, resources: Resources, withReals: boolean): Promise<Found | undefined>;
}

export type Decision<Found> =
  /** With `cycleMs`, it holds for cycles of exactly that length. */
  | { verdict: "proved"; cycleMs?: number }
  | { verdict: "violated"; found: Found }
  /** `isReachable`: the model has a run that goes wrong, which the simulator could not repeat. */
  | { verdict: "undecided"; isReachable: boolean };

interface Attempt {
  system: System;
  cycleMs?: number;
  facts?: Node;
  isRefuted?: boolean;
}

/** A proof of any one of these is a proof. The `rough` ones are quick, since they know little of reals. */
function attemptsAt(
  system: System,
  clocks: Clocks,
  cycleMs: number | undefined,
): Record<"rough" | "middle" | "exact", Attempt[]> {
  const timed = (form: System | undefined): Attempt[] => {
    if (!form) return [];
    const isTimed = cycleMs !== undefined && clocks.in(form).length > 0;
    return [
      { system: clocks.withAnyStep(form) },
      ...(isTimed ? [{ system: clocks.withFixedStep(form, cycleMs), cycleMs }] : []),
    ];
  };
  const rough = withoutReals(system);
  return rough
    ? { rough: timed(rough), middle: timed(withoutRealArithmetic(system)), exact: timed(system) }
    : { rough: timed(system), middle: [], exact: [] };
}

/**
 * Takes turns at proving and at searching, the cheap ways first. `cycleMs` is the interval of the one task that
 * matters, if there is one.
 */
export async function decide<Found>(
  system: System,
  clocks: Clocks,
  cycleMs: number | undefined,
  searches: () => Searches<Found>,
  resources: Resources,
): Promise<Decision<Found>> {
  if (system.bad === system.graph.FALSE) return { verdict: "proved" };
  const { rough, middle, exact } = attemptsAt(system, clocks, cycleMs);
  const { TRUE } = system.graph;
  type Turn = () => Promise<Decision<Found> | undefined>;
  let announced = "";
  const announce = (text: string) => {
    if (text !== announced) resources.progress(text);
    announced = text;
  };

  const searching =
    (text: string, search: () => Found | undefined | Promise<Found | undefined>): Turn =>
    async () => {
      announce(text);
      const found = await search();
      return found === undefined ? undefined : { verdict: "violated", found };
    };
  const simulating = (effort: number, part: number) =>
    searching("Simulating", () => searches().atRandom(effort, share(resources, part)));
  const solving = (depth: number, part: number, withReals = false) =>
    searching("Searching", () =>
      withReals && exact.length === 0 ? undefined : searches().bySolver(depth, share(resources, part), withReals),
    );
  const proving =
    (
      text: string,
      attempts: Attempt[],
      part: number,
      prove: (attempt: Attempt, own: Resources) => Promise<string>,
    ): Turn =>
    async () => {
      for (const attempt of attempts.filter(({ isRefuted }) => !isRefuted)) {
        if (timeLeft(resources) <= 0) break;
        announce(text);
        const outcome = await prove(attempt, share(resources, part));
        if (outcome === "proved") return { verdict: "proved", cycleMs: attempt.cycleMs };
        attempt.isRefuted = outcome === "reachable";
      }
      return undefined;
    };
  const inducing = (attempts: Attempt[], depth: number, part: number) =>
    proving("Trying induction", attempts, part, ({ system, facts = TRUE }, own) =>
      byInduction(system, facts, depth, own),
    );
  const strengthening = (attempts: Attempt[], part: number) =>
    proving("Looking for invariants", attempts, part, async (attempt, own) => {
      attempt.facts ??= await invariantOf(attempt.system, own, { tickMs: attempt.cycleMs });
      return attempt.facts ? byInduction(attempt.system, attempt.facts, 6, own) : "open";
    });
  const asHorn = proving("Asking the Horn engine", rough, 0.3, async ({ system, facts = TRUE }, own) => {
    const answer = usesReals(system) ? "unknown" : await solveAsHorn(system, facts, own);
    return answer === "sat" ? "proved" : answer === "unsat" ? "reachable" : "open";
  });

  const turns = [
    simulating(3000, 0.1),
    inducing([...rough, ...middle], 2, 0.4),
    solving(3, 0.1),
    simulating(300_000, 0.15),
    strengthening(rough, 0.4),
    solving(12, 0.2),
    inducing(exact.slice(0, 1), 2, 0.5),
    solving(3, 0.2, true),
    simulating(10_000_000, 0.15),
    strengthening(middle, 0.3),
    asHorn,
    inducing(rough, 24, 0.3),
    solving(40, 0.5),
    strengthening(exact, 0.5),
    solving(12, 1, true),
  ];
  for (const turn of turns) {
    const decision = timeLeft(resources) > 0 ? await turn() : undefined;
    if (decision) return decision;
  }
  return { verdict: "undecided", isReachable: [...rough, ...exact].at(-1)?.isRefuted === true };
}
