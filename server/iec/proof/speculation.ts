import type { Valuation } from "./evaluator.ts";
import type { Node } from "./graph.ts";
import { byInduction } from "./induction.ts";
import { invariantOf } from "./invariants.ts";
import { logicOf } from "./reals.ts";
import { type Resources, timeLeft } from "./solver.ts";
import { type State, type System, systemOf } from "./system.ts";

const [LEAST_REACH, MOST_REACH] = [2, 8];

/** Each state of the new version that starts as its partner does, with that partner. */
export function pairsIn({ states }: System): Map<Node, Node> {
  const pairs = new Map<Node, Node>();
  for (const [variable, { partner, initial }] of states)
    if (partner && initial && states.get(partner)?.initial === initial) pairs.set(variable, partner);
  return pairs;
}

function speculating({ graph, states }: System, pairs: ReadonlyMap<Node, Node>) {
  const merged = graph.substitution((node) => pairs.get(node));
  const nextOf = (variable: Node) => merged((states.get(variable) as State).next);
  const partings = [...pairs].map(
    ([variable, partner]) => [variable, graph.not(graph.same(nextOf(variable), nextOf(partner)))] as const,
  );
  return { merged, nextOf, partings: new Map(partings.filter(([, when]) => when !== graph.FALSE)) };
}

/** The states that can part from their partners while all others are still equal, each with when. */
export const partingsIn = (system: System): Map<Node, Node> => speculating(system, pairsIn(system)).partings;

/**
 * Takes the states of each pair for one, and counts it as going wrong when a pair first parts. Where that system cannot
 * go wrong, neither can the given one. It is far smaller, since it keeps only the logic that the places at which the
 * versions could part depend on.
 */
function logicWithPairsMerged(
  system: System,
  pairs: ReadonlyMap<Node, Node>,
): { logic: System; partings: Map<Node, Node> } {
  const { graph, states } = system;
  const { merged, nextOf, partings: exact } = speculating(system, pairs);
  const open = logicOf(graph);
  const partings = new Map([...exact].map(([state, when]) => [state, open(when)]));
  const stateOf = (variable: Node) => {
    const state = states.get(variable);
    return state && { ...state, next: open(nextOf(variable)) };
  };
  const bad = graph.or(open(merged(system.bad)), ...partings.values());
  return { logic: systemOf(graph, stateOf, open(merged(system.assumed)), bad), partings };
}

/**
 * Tries to show that the versions cannot differ, from the logic alone. It suits a change to one sequence that others
 * only wait for, or one to a condition that never matters. `likely` are the states that seem to stay equal.
 */
export async function isShieldedByLogic(
  system: System,
  likely: ReadonlyMap<Node, Node>,
  seeksInvariants: boolean,
  resources: Resources,
): Promise<boolean> {
  const pairs = new Map(likely);
  for (let reach = LEAST_REACH; reach <= MOST_REACH && timeLeft(resources) > 0; ) {
    const { logic, partings } = logicWithPairsMerged(system, pairs);
    const known = pairs.size;
    if ((await byInduction(logic, logic.graph.TRUE, 0, resources)) === "proved") return true;
    if (!seeksInvariants) return false;
    const fail = (values: Valuation) => {
      for (const [state, when] of partings) if (values(when)) pairs.delete(state);
    };
    const facts = await invariantOf(logic, resources, { reach, fail });
    if (pairs.size < known) continue;
    const outcome = facts && (await byInduction(logic, facts, 3, resources));
    if (outcome !== "open") return outcome === "proved";
    reach *= 2;
  }
  return false;
}
