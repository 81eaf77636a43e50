// Most conditions do not depend on what reals come to, and the solver is slow at them.
import type { Graph, Node } from "./graph.ts";
import { type System, substituted } from "./system.ts";

const isReal = (node: Node | undefined): boolean => node?.type.kind === "real";

const isQuantity = (node: Node): boolean => isReal(node) || node.type.kind === "time";

function leavingOpen(system: System, isOpen: (node: Node) => boolean): System | undefined {
  if (!system.nodes.some(isOpen)) return undefined;
  return substituted(system, (node) => (isOpen(node) ? system.graph.unknown(`real ${node.id}`, node.type) : undefined));
}

const isArithmetic = (node: Node): boolean =>
  node.operator === "CONVERT" || node.operator === "TRUNC"
    ? isReal(node) !== isReal(node.operands[0])
    : isReal(node) && ["+", "-", "*", "/", "SQRT"].includes(node.operator);

/** Any result may come of arithmetic. Undefined where there is none. */
export const withoutRealArithmetic = (system: System): System | undefined => leavingOpen(system, isArithmetic);

/** Gives what leaves only the logic of a formula: a comparison of reals or of times may then go either way. */
export const logicOf = (graph: Graph): ((node: Node) => Node) =>
  graph.substitution((node) =>
    !isQuantity(node) && node.operands.some(isQuantity) ? graph.unknown(`quantity ${node.id}`, node.type) : undefined,
  );

/** Comparisons may go either way too, so that no real is left. Undefined where there is no arithmetic. */
export const withoutReals = (system: System): System | undefined =>
  system.nodes.some(isArithmetic)
    ? leavingOpen(system, (node) => !isReal(node) && node.operands.some(isReal))
    : undefined;
