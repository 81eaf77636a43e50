import type { Node } from "./graph.ts";
import { type State, type System, systemOf } from "./system.ts";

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
 * Takes the states for which `seemsEqual` holds for one with their partners, and counts it as going wrong when any such
 * pair first parts. Where that system cannot go wrong, neither can the given one. It is far smaller, since it keeps
 * only what the places at which the versions could part depend on.
 */
export function withPartnersMerged(system: System, pairs: ReadonlyMap<Node, Node>): System {
  const { graph, states } = system;
  const { merged, nextOf, partings } = speculating(system, pairs);
  const stateOf = (variable: Node) => {
    const state = states.get(variable);
    return state && { ...state, next: nextOf(variable) };
  };
  return systemOf(graph, stateOf, merged(system.assumed), graph.or(merged(system.bad), ...partings.values()));
}
