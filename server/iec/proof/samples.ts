import type { Value } from "../semantics/bound.ts";
import { normalize } from "../semantics/fold.ts";
import type { Type } from "../semantics/types.ts";
import { interpreter, type Valuation } from "./evaluator.ts";
import { conjunctsOf, type Node, nodesBelow } from "./graph.ts";
import { isFree, type System } from "./system.ts";

export const millisecondsOf = (type: Type, value: Value | undefined): number =>
  type.kind === "time" ? (Number(value) * Number(type.unit)) / 1e6 : 0;

/** No sample fails it. */
const isFiniteTest = ({ operator, operands: [left, right] }: Node): boolean =>
  operator === "<" && left?.operands[0]?.operator === "VARIABLE" && right?.value === Number.POSITIVE_INFINITY;

/** The nearest value of a type of numbers. */
export function asValue(number: number, type: Type): Value {
  const finite = Math.abs(number) < 2 ** 62 ? number : 0;
  if (type.kind === "real") return normalize(finite, type);
  return normalize(BigInt(Math.round(type.kind === "time" ? Math.abs(finite) : finite)), type);
}

/** Seeded random values that are likely to matter to a system: its own constants, their neighbours, and the extremes. */
export class Sampler {
  /** The system's spans of time, in milliseconds. */
  readonly delays: number[];
  readonly numbers: number[];
  private readonly strings: string[];
  private readonly conditions: { inputs: Node[]; hasStates: boolean; fails(values: Valuation): boolean }[];

  /** `settings` are values that matter although the system does not name them. */
  constructor(
    system: System,
    private seed = 1,
    settings: Pick<Node, "type" | "value">[] = [],
  ) {
    const constants = [...system.nodes, ...settings].filter(
      ({ value }) => value !== undefined && typeof value !== "boolean",
    );
    this.delays = constants
      .map(({ type, value }) => millisecondsOf(type, value))
      .filter((ms) => ms > 0 && ms < 2 ** 30);
    this.numbers = [
      0,
      1,
      ...constants.flatMap(({ value }) =>
        typeof value === "string" || !Number.isFinite(Number(value)) ? [] : Number(value),
      ),
    ];
    this.strings = ["", "?", ...constants.flatMap(({ value }) => (typeof value === "string" ? value : []))];
    this.conditions = conjunctsOf(system.assumed).flatMap((condition) => {
      if (isFiniteTest(condition)) return [];
      const nodes = nodesBelow([condition]);
      const run = interpreter(nodes);
      return {
        inputs: nodes.filter((node) => isFree(system, node)),
        hasStates: nodes.some((node) => system.states.has(node)),
        fails: (values: Valuation) => run(values)(condition) === false,
      };
    });
  }

  /** The inputs of the assumptions that are about inputs alone. */
  get restricted(): Set<Node> {
    return new Set(this.conditions.flatMap(({ inputs, hasStates }) => (hasStates ? [] : inputs)));
  }

  /** From 0 up to, but without, `limit`. */
  below(limit: number): number {
    this.seed = (Math.imul(this.seed, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * limit);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  value(type: Type): Value {
    if (type.kind === "bool") return this.below(2) === 0;
    if (type.kind === "string") return this.pick(this.strings).slice(0, type.length);
    if (type.kind === "enum") return this.pick([...type.members.values()]).value ?? 0n;
    if (type.kind === "time" && type.unit === 1n) return BigInt(Math.round(this.pick([0, ...this.delays]) * 1e6));
    const near = this.pick([
      this.pick(this.numbers),
      this.pick(this.numbers),
      this.below(10),
      this.below(2 ** this.below(16)),
    ]);
    if (type.kind === "real") return normalize(near + this.pick([0, 0, 0.5, -0.5, 1, -1, -2 * near]), type);
    if (type.kind === "time") return normalize(BigInt(Math.round(Math.abs(near))), type);
    const edge = 2 ** this.pick([7, 15, 31]);
    return normalize(BigInt(Math.round(this.below(12) === 0 ? edge : near)) + BigInt(this.pick([0, 0, 1, -1])), type);
  }

  /** A number of any size, or one at or beside `others`, which is where a comparison with them turns. */
  number(type: Type, others: () => number): Value {
    const kind = this.below(4);
    const offset = this.pick([1, -1]) * 2 ** (kind === 0 ? this.below(30) - 5 : this.below(8) - 4);
    return asValue(kind === 0 ? offset : others() + (kind === 1 ? offset : 0), type);
  }

  large(type: Type): Value {
    return asValue(this.pick([1, -1]) * 10 ** (2 + this.below(7)), type);
  }

  /** Draws those of `values` again that break an assumption. `others` has what else is known. */
  satisfy(values: Map<Node, Value>, others: Valuation, draw: (input: Node) => Value): void {
    const known: Valuation = (node) => values.get(node) ?? others(node);
    for (let round = 0; round < 40; round++) {
      const broken = this.conditions.filter(({ fails }) => fails(known));
      if (broken.length === 0) return;
      for (const { inputs } of broken)
        for (const input of inputs) if (values.has(input) && this.below(3) > 0) values.set(input, draw(input));
    }
  }
}
