import type { Value } from "../semantics/bound.ts";
import { type Node, valueOfNode } from "./graph.ts";

export type Valuation = (node: Node) => Value | undefined;

/** The value of a variable, or of an unknown with these operands. */
type Leaves = (node: Node, operands?: (Value | undefined)[]) => Value | undefined;

const [OTHER, NOT, AND, OR, SEL] = [0, 1, 2, 3, 4];
const LOGIC: Partial<Record<Node["operator"], number>> = { NOT, AND, OR };
/** How many times longer than a step of logic any other takes. */
const OTHER_COST = 15;

/** Computes the same nodes again and again. */
export class Evaluator {
  /** By position. The caller sets those of the nodes that have no operands. */
  readonly values: (Value | undefined)[];
  /** Of one run, in steps of logic. */
  readonly cost: number;
  private readonly positions: Map<Node, number>;
  private readonly computed: Node[];
  /** For each of those: its kind, its position, and those of its first three operands. */
  private readonly steps: Int32Array;

  /** Each of `nodes` comes after its operands. */
  constructor(nodes: readonly Node[]) {
    this.positions = new Map(nodes.map((node, position) => [node, position]));
    this.values = nodes.map(({ value }) => value);
    this.computed = nodes.filter(({ operands }) => operands.length > 0);
    const kindOf = ({ operator, type }: Node) =>
      operator === "SEL" ? SEL : (type.kind === "bool" && LOGIC[operator]) || OTHER;
    this.steps = Int32Array.from(
      this.computed.flatMap((node) => [
        kindOf(node),
        ...[node, ...node.operands, node, node].slice(0, 4).map(this.positionOf),
      ]),
    );
    this.cost = this.computed.reduce((sum, node) => sum + (kindOf(node) === OTHER ? OTHER_COST : 1), 0);
  }

  readonly positionOf = (node: Node): number => this.positions.get(node) as number;
  readonly valuation: Valuation = (node) => node.value ?? this.values[this.positionOf(node)];

  run(unknown: Leaves): void {
    const { values, steps } = this;
    for (let step = 0; step < steps.length; step += 5) {
      const kind = steps[step];
      const first = values[steps[step + 2] as number];
      let value: Value | undefined;
      // Most nodes are logic on known values, which only picks an operand.
      if (kind === OTHER || first === undefined) {
        const node = this.computed[step / 5] as Node;
        const given = node.operands.map(
          (operand, index) => values[index < 3 ? (steps[step + 2 + index] as number) : this.positionOf(operand)],
        );
        value = node.operator === "UNKNOWN" ? unknown(node, given) : valueOfNode(node, given);
      } else if (kind === NOT) value = first === false;
      else if (kind === SEL) value = values[steps[step + (first === true ? 4 : 3)] as number];
      else if (kind === AND) value = first === true ? values[steps[step + 3] as number] : false;
      else value = first === true || values[steps[step + 3] as number];
      values[steps[step + 1] as number] = value;
    }
  }
}

/** Gives a function that computes `nodes`, which are in order. Its result holds until it is called again. */
export function interpreter(nodes: readonly Node[]): (leaves: Leaves) => Valuation {
  const evaluator = new Evaluator(nodes);
  const free = nodes.filter(({ operands, value }) => operands.length === 0 && value === undefined);
  return (leaves) => {
    for (const node of free) evaluator.values[evaluator.positionOf(node)] = leaves(node);
    evaluator.run(leaves);
    return evaluator.valuation;
  };
}
