import type { Value } from "../semantics/bound.ts";
import type { Valuation } from "./evaluator.ts";
import { type Graph, type Node, nodesBelow } from "./graph.ts";

export interface State {
  /** A constant. Without one, it starts with any value. */
  initial?: Node;
  next: Node;
  /** What the states of one block instance share, such as the parts of a timer. */
  group?: string;
  /** It counts the time since something started. */
  isAge?: boolean;
  /** The same variable in the other version of the code. */
  partner?: Node;
}

/** A question to the solver: can `bad` hold in some step, if `assumed` holds in that step and in all before it? */
export interface System {
  graph: Graph;
  /** Any other variable is free in every step. */
  states: ReadonlyMap<Node, State>;
  assumed: Node;
  bad: Node;
  /** All nodes that matter, each after its operands. */
  nodes: Node[];
}

/** Cuts the states down to those on which the question depends. */
export function systemOf(
  graph: Graph,
  stateOf: (variable: Node) => State | undefined,
  assumed: Node,
  bad: Node,
): System {
  const states = new Map<Node, State>();
  const nodes = nodesBelow([assumed, bad], (variable) => {
    const state = stateOf(variable);
    if (state) states.set(variable, state);
    return state ? [state.next] : [];
  });
  return { graph, states, assumed, bad, nodes };
}

/** The system with other nodes in place of some. */
export function substituted(system: System, replacement: (node: Node) => Node | undefined): System {
  const replaced = system.graph.substitution(replacement);
  const stateOf = (variable: Node) => {
    const state = system.states.get(variable);
    return state && { ...state, next: replaced(state.next) };
  };
  return systemOf(system.graph, stateOf, replaced(system.assumed), replaced(system.bad));
}

export const isFree = (system: System, node: Node): boolean =>
  node.operator === "UNKNOWN" || (node.operator === "VARIABLE" && !system.states.has(node));

export function nextState(system: System, values: Valuation): Map<Node, Value | undefined> {
  return new Map([...system.states].map(([variable, { next }]) => [variable, values(next)]));
}

export function initialState(system: System): Map<Node, Value | undefined> {
  return new Map([...system.states].map(([variable, { initial }]) => [variable, initial?.value]));
}
