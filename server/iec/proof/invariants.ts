import { atomsOf } from "./candidates.ts";
import type { Valuation } from "./evaluator.ts";
import { Explorer } from "./explorer.ts";
import { type Node, nodesBelow } from "./graph.ts";
import { Guesses, type Literal } from "./guesses.ts";
import { type Resources, share, type Unrolling, unrolled } from "./solver.ts";
import type { System } from "./system.ts";

/** The states that `bad` is computed from, within that many steps. */
function statesNear({ bad, states }: System, steps: number): Set<Node> {
  const near = new Set<Node>();
  for (let count = 0, roots = [bad]; count < steps; count++) {
    const found = nodesBelow(roots).filter((node) => states.has(node) && !near.has(node));
    for (const state of found) near.add(state);
    roots = found.map((state) => states.get(state)?.next as Node);
  }
  return near;
}

function textOf(guesses: Guesses, unrolling: Unrolling, step: number): string {
  const text = (literal: Literal) => {
    const atom = unrolling.at(guesses.watched[literal >> 1] as Node, step);
    return literal % 2 === 1 ? `(not ${atom})` : atom;
  };
  const { always, hubs } = guesses.essential();
  const parts = hubs.map(({ hub, others }) => `(or ${text(hub)} (and ${others.map(text).join(" ")}))`);
  return `(and true ${[...always.map(text), ...parts].join(" ")})`;
}

function formulaOf(guesses: Guesses, { graph }: System): Node {
  const node = (literal: Literal) => {
    const atom = guesses.watched[literal >> 1] as Node;
    return literal % 2 === 1 ? graph.not(atom) : atom;
  };
  const { always, hubs } = guesses.essential();
  return graph.and(
    ...always.map(node),
    ...hubs.map(({ hub, others }) => graph.or(node(hub), graph.and(...others.map(node)))),
  );
}

export interface Scope {
  /** The length of a cycle in milliseconds, where it is fixed. */
  tickMs?: number;
  /** Each guess is then about a state within that many steps of `bad`. In a long sequence, those are far fewer. */
  reach?: number;
  /** Gets each run from the start that is found to be bad, and ends the search. */
  fail?(values: Valuation): void;
}

/**
 * Finds facts that hold in every state which is reached before `bad` first holds. It guesses many, and drops those that
 * a step can break until the rest keep each other true. Undefined when the time runs out.
 */
export async function invariantOf(
  system: System,
  resources: Resources,
  { tickMs, reach, fail }: Scope,
): Promise<Node | undefined> {
  const near = reach === undefined ? undefined : statesNear(system, reach);
  const isHub = (atom: Node) => !near || nodesBelow([atom]).some((node) => near.has(node));
  const guesses = new Guesses(atomsOf(system, tickMs, near !== undefined), isHub);
  const explorer = new Explorer(system, guesses);
  const failure = explorer.fromStart(share(resources, 0.3), fail !== undefined);
  if (failure) return void fail?.(failure);
  const variables = [...system.states.keys()];

  const strengthen = (from: "start" | "anywhere") =>
    unrolled(system, from, resources, (unrolling) => {
      const last = from === "start" ? 0 : 1;
      if (last === 1) unrolling.assert(`(and ${unrolling.at(system.assumed, 0)} (not ${unrolling.at(system.bad, 0)}))`);
      for (const atom of guesses.watched) unrolling.at(atom, last);
      for (let hasDropped = false; ; hasDropped = false) {
        const before = last === 1 ? textOf(guesses, unrolling, 0) : "";
        const answer = unrolling.check(
          `(and ${before} (not ${textOf(guesses, unrolling, last)}))`,
          resources,
          (values) => {
            // Whatever follows a state in which all guesses hold also keeps those that will be left in the end.
            const state = last === 1 ? values(variables.map((variable) => [variable, 0])) : undefined;
            hasDropped = guesses.visit(values(guesses.watched.map((atom) => [atom, last])));
            if (state) explorer.from(state, resources);
            if (state) explorer.around(resources);
          },
        );
        if (answer !== "sat" || !hasDropped) return answer === "unsat";
      }
    });
  return (await strengthen("start")) && (await strengthen("anywhere")) ? formulaOf(guesses, system) : undefined;
}
