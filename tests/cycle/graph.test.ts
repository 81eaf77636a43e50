import { expect, test } from "vitest";
import { Graph, type Node, type NodeOperator } from "../../server/iec/proof/graph.ts";
import { DINT, DWORD, LINT, STRING, UDINT } from "../../server/iec/semantics/types.ts";

test("formulas are one node just when operator, type, name and operands agree", () => {
  const graph = new Graph();
  const [a, b] = [graph.variable("a", DINT), graph.variable("b", DINT)];
  const different = () => [
    graph.variable("a", LINT),
    graph.variable("-", DINT),
    graph.variable("1", DINT),
    graph.constant(1n, DINT),
    graph.constant(1n, LINT),
    graph.constant("1", STRING),
    graph.unknown("a", DINT),
    graph.unknown("a", DINT, [a]),
    graph.unknown("-", DINT, [a, b]),
    graph.apply("-", DINT, [a, b]),
    graph.apply("-", DINT, [b, a]),
    graph.apply("CONVERT", { ...STRING, length: 3 }, [a]),
    graph.apply("CONVERT", { ...STRING, length: 4 }, [a]),
  ];
  const [first, second] = [different(), different()];
  expect(new Set([a, b, ...first]).size).toBe(first.length + 2);
  expect(second.map(({ id }) => id)).toEqual(first.map(({ id }) => id));
  expect(graph.apply("+", DINT, [b, a])).toBe(graph.apply("+", DINT, [a, b]));
  expect(graph.variable("c", DWORD)).toBe(graph.variable("c", UDINT));
});

test("so many formulas that their hashes collide stay apart", () => {
  const graph = new Graph();
  const variables = Array.from({ length: 400 }, (_, index) => graph.variable(`v${index}`, DINT));
  const all = (operator: NodeOperator): Node[] =>
    variables.flatMap((a) => variables.map((b) => graph.apply(operator, DINT, [a, b])));
  const nodes = [...all("-"), ...all("/")];
  expect(new Set(nodes).size).toBe(2 * variables.length ** 2);
  expect(all("-").every((node, index) => node === nodes[index])).toBe(true);
});
