import { expect, test } from "vitest";
import { interpreter } from "../../server/iec/proof/evaluator.ts";
import { Graph, type Node, type NodeOperator, nodesBelow, valueOfNode } from "../../server/iec/proof/graph.ts";
import { BOOL, DINT, DWORD, LINT, LREAL, REAL, STRING, UDINT } from "../../server/iec/semantics/types.ts";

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

test.each([
  [REAL, 2 ** -149],
  [LREAL, Number.MIN_VALUE],
])("a quotient by a constant is zero for the same dividends as before it is simplified (%#)", (type, least) => {
  const graph = new Graph();
  const dividend = graph.variable("x", type);
  for (const divisor of [0.25, 1, 2, -3, 3.5, 1000, 3600]) {
    const quotient = graph.apply("/", type, [dividend, graph.constant(divisor, type)]);
    const isZero = graph.compare("=", quotient, graph.constant(0, type));
    expect(nodesBelow([isZero])).not.toContain(quotient);
    const run = interpreter(nodesBelow([isZero]));
    const tiny = Array.from({ length: 4000 }, (_, count) => (count - 2000) * least);
    const wrong = [...tiny, 1, Number.POSITIVE_INFINITY, Number.NaN].filter(
      (value) => run(() => value)(isZero) !== (valueOfNode(quotient, [value, divisor]) === 0),
    );
    expect(wrong).toEqual([]);
  }
});

test("the evaluator's quick way through logic gives what each operator gives, for unknown values too", () => {
  const graph = new Graph();
  const variables = ["a", "b", "c"].map((name) => graph.variable(name, BOOL));
  const [a, b, c] = variables;
  const nodes = [graph.not(a), graph.and(a, b), graph.or(a, b), graph.choose(a, b, c)];
  const run = interpreter(nodesBelow(nodes));
  for (let count = 0; count < 27; count++) {
    const given = (node) => [true, false, undefined][Math.floor(count / 3 ** variables.indexOf(node)) % 3];
    expect(nodes.map(run(given))).toEqual(nodes.map((node) => valueOfNode(node, node.operands.map(given))));
  }
});
