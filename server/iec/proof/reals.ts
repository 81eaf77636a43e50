// Most conditions do not depend on what reals come to, and the solver is slow at them.
import { groupedBy } from "../../common/groups.ts";
import { typeName, ULINT } from "../semantics/types.ts";
import type { Graph, Node } from "./graph.ts";
import { type System, substituted } from "./system.ts";

/** The solver is told of each two of them. */
const MOST_ALIKE = 8;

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

/**
 * Any result may come of arithmetic, but the same from the same formula on equal values, as where two versions compute
 * alike. Undefined where there is no arithmetic.
 */
export function withoutRealArithmetic(system: System): System | undefined {
  const { graph, nodes } = system;
  const shapes = new Map<Node, number>();
  const numbers = new Map<string, number>();
  for (const node of nodes.filter(isArithmetic)) {
    const parts = node.operands.map((operand) =>
      operand.value === undefined ? `shape ${shapes.get(operand)}` : operand.id,
    );
    const text = `${node.operator} ${[node, ...node.operands].map(({ type }) => typeName(type))} ${parts}`;
    numbers.set(text, numbers.get(text) ?? numbers.size);
    shapes.set(node, numbers.get(text) as number);
  }
  if (shapes.size === 0) return undefined;
  const alike = groupedBy(shapes.keys(), (node) => shapes.get(node));
  // In order, so that what each replacement rests on is ready.
  const replacements = new Map<Node, Node>();
  const replaced = graph.substitution((node) => replacements.get(node));
  for (const [node, shape] of shapes) {
    const count = alike.get(shape)?.length ?? 0;
    const isMatched = count > 1 && count <= MOST_ALIKE;
    replacements.set(
      node,
      isMatched
        ? graph.unknown(`real shape ${shape}`, node.type, node.operands.map(replaced))
        : graph.unknown(`real ${node.id}`, node.type),
    );
  }
  return substituted(system, (node) => replacements.get(node));
}

/**
 * Gives what leaves only the logic of a formula: a comparison of reals or of times may then go either way. Code that is
 * not followed gets a token for each of those, so that it still answers the same call alike.
 */
export const logicOf = (graph: Graph): ((node: Node) => Node) =>
  graph.substitution((node) => {
    if (isQuantity(node)) return graph.unknown(`quantity ${node.id}`, ULINT);
    const isOpen = node.operator !== "UNKNOWN" && node.operands.some(isQuantity);
    return isOpen ? graph.unknown(`quantity ${node.id}`, node.type) : undefined;
  });

/** Comparisons may go either way too, so that no real is left. Undefined where there is no arithmetic. */
export const withoutReals = (system: System): System | undefined =>
  system.nodes.some(isArithmetic)
    ? leavingOpen(system, (node) => !isReal(node) && node.operands.some(isReal))
    : undefined;
