import type { Expression, Statement } from "./ast.ts";

export type Node = Statement | Expression;

/** Visits statements and expressions, parents first, in the order of the text. `false` skips what is below. */
export function walk(nodes: Node | readonly (Node | undefined)[], visit: (node: Node) => unknown): void {
  if ("kind" in nodes) {
    if (visit(nodes) !== false) walk(childrenOf(nodes), visit);
  } else {
    for (const node of nodes) if (node && visit(node) !== false) walk(childrenOf(node), visit);
  }
}

function childrenOf(node: Node): (Node | undefined)[] {
  switch (node.kind) {
    case "member":
    case "bit":
    case "deref":
      return [node.target];
    case "index":
      return [node.target, ...node.indexes];
    case "call":
      return [node.callee, ...node.args.map((argument) => argument.value)];
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "assign":
    case "assignment":
      return [node.target, node.value];
    case "expression":
      return [node.expression];
    case "if":
      return [...node.branches.flatMap(({ condition, body }) => [condition, ...body]), ...(node.else ?? [])];
    case "case":
      return [
        node.selector,
        ...node.branches.flatMap(({ labels, body }) => [...labels.flatMap(({ from, to }) => [from, to]), ...body]),
        ...(node.else ?? []),
      ];
    case "for":
      return [node.variable, node.from, node.to, node.by, ...node.body];
    case "while":
      return [node.condition, ...node.body];
    case "repeat":
      return [...node.body, node.until];
    case "return":
    case "jump":
      return [node.condition];
    case "try":
      return [...node.body, node.exception, ...(node.catch ?? []), ...(node.finally ?? [])];
    default:
      return [];
  }
}
