import { compute, foldGraph, type Operator } from "../cycle/index.ts";
import type { Value } from "../semantics/bound.ts";
import * as T from "../semantics/types.ts";

/**
 * `SAME` is equality of the stored bits, which for reals differs from `=`. An `UNKNOWN` takes any value in each cycle;
 * two with one name and equal operands take the same.
 */
export type NodeOperator = Operator | "CONSTANT" | "VARIABLE" | "UNKNOWN" | "SAME";

/** Equal formulas are one node, so `===` shows that two versions of the code compute the same. */
export interface Node {
  id: number;
  operator: NodeOperator;
  type: T.Type;
  operands: Node[];
  value?: Value;
  name?: string;
}

/** Starts the name of an unknown that stands for many values. Operands that agree at one moment then show nothing. */
export const BY_FORMULA = "!";

const SIGNED: Record<number, T.Type> = { 8: T.SINT, 16: T.INT, 32: T.DINT, 64: T.LINT };
const UNSIGNED: Record<number, T.Type> = { 8: T.USINT, 16: T.UINT, 32: T.UDINT, 64: T.ULINT };
const COMMUTATIVE = new Set<NodeOperator>(["AND", "OR", "XOR", "=", "<>", "SAME", "+", "*"]);

/** One type for all that compute alike. Addresses, and what is not followed, are 64-bit numbers. */
export function sortOf(type: T.Type): T.Type {
  if (type.kind === "bool") return T.BOOL;
  if (type.kind === "enum") return sortOf(type.base);
  if (type.kind === "int") return (type.signed ? SIGNED : UNSIGNED)[type.bits] as T.Type;
  return type.kind === "real" || type.kind === "time" || type.kind === "string" ? type : T.ULINT;
}

/** What a node gives for these values of its operands. */
export function valueOfNode(node: Omit<Node, "id">, values: readonly (Value | undefined)[]): Value | undefined {
  if (node.operator === "SAME") return values.includes(undefined) ? undefined : Object.is(values[0], values[1]);
  return compute(node as Node & { operator: Operator }, values);
}

/** The least number for which a division by the constant `divisor` does not round to zero. */
function leastDividend(type: T.Type, divisor: Value | undefined): number | undefined {
  if (typeof divisor !== "number" || !(Math.abs(divisor) > 0 && Math.abs(divisor) <= 2 ** 20)) return undefined;
  // Such a dividend is a multiple of the least real of all, and half of that real rounds to zero.
  return (Math.floor(Math.abs(divisor) / 2) + 1) * (type === T.REAL ? 2 ** -149 : Number.MIN_VALUE);
}

function mixed(number: number): number {
  const product = Math.imul(number + 1, 0x9e3779b1);
  return Math.imul(product ^ (product >>> 15), 0x85ebca6b) >>> 2;
}

function isFormula(node: Node, operator: NodeOperator, type: T.Type, operands: Node[], name?: string): boolean {
  if (node.operator !== operator || node.name !== name || node.operands.length !== operands.length) return false;
  for (let index = 0; index < operands.length; index++) if (node.operands[index] !== operands[index]) return false;
  return node.type === type || T.typeName(node.type) === T.typeName(type);
}

const isConstant = ({ value }: Node): boolean => value !== undefined;
const negates = (x: Node, y: Node): boolean => x.operator === "NOT" && x.operands[0] === y;

/** An operand of a choice on `condition`, which need not test that again. */
const side = (condition: Node, node: Node, index: number): Node =>
  node.operator === "SEL" && node.operands[0] === condition ? (node.operands[index] as Node) : node;

export class Graph {
  /** By hash. A node whose hash is taken lies under the next free number. */
  private readonly nodes = new Map<number, Node>();
  /** A number for each name and operator. */
  private readonly labels = new Map<string, number>();
  readonly TRUE = this.constant(true, T.BOOL);
  readonly FALSE = this.constant(false, T.BOOL);

  private intern(operator: NodeOperator, type: T.Type, operands: Node[], name?: string, value?: Value): Node {
    let hash = this.hashOf(name ?? operator, operands);
    for (let known = this.nodes.get(hash); known; known = this.nodes.get(++hash))
      if (isFormula(known, operator, type, operands, name)) return known;
    const node = { id: this.nodes.size, operator, type, operands, value, name };
    this.nodes.set(hash, node);
    return node;
  }

  /** Below 2^30, where numbers need no memory of their own. */
  private hashOf(label: string, operands: Node[]): number {
    let hash = this.labels.get(label);
    if (hash === undefined) {
      hash = mixed(this.labels.size);
      this.labels.set(label, hash);
    }
    for (const { id } of operands) hash = mixed(hash + id);
    return hash;
  }

  constant(value: Value, type: T.Type): Node {
    const sort = typeof value === "string" ? T.STRING : sortOf(type);
    return this.intern("CONSTANT", sort, [], Object.is(value, -0) ? "-0" : String(value), value);
  }

  variable(name: string, type: T.Type): Node {
    return this.intern("VARIABLE", sortOf(type), [], name);
  }

  unknown(name: string, type: T.Type, operands: Node[] = []): Node {
    return this.intern("UNKNOWN", sortOf(type), operands, name);
  }

  not = (node: Node): Node => this.apply("NOT", T.BOOL, [node]);
  and = (...nodes: Node[]): Node => nodes.reduce((a, b) => this.apply("AND", T.BOOL, [a, b]), this.TRUE);
  or = (...nodes: Node[]): Node => nodes.reduce((a, b) => this.apply("OR", T.BOOL, [a, b]), this.FALSE);
  choose = (condition: Node, then: Node, otherwise: Node): Node =>
    this.apply("SEL", then.type, [condition, otherwise, then]);
  same = (a: Node, b: Node): Node => this.apply("SAME", T.BOOL, [a, b]);
  compare = (operator: Operator, a: Node, b: Node): Node => this.apply(operator, T.BOOL, [a, b]);

  apply(operator: NodeOperator, given: T.Type, written: Node[]): Node {
    const type = sortOf(given);
    const isSwapped =
      written.length === 2 && (written[0] as Node).id > (written[1] as Node).id && COMMUTATIVE.has(operator);
    const operands = isSwapped ? [written[1] as Node, written[0] as Node] : written;
    if (operands.some(isConstant)) {
      const value = valueOfNode(
        { operator, type, operands },
        operands.map((operand) => operand.value),
      );
      if (value !== undefined) return this.constant(value, type);
    }
    return this.simplified(operator, type, operands) ?? this.intern(operator, type, operands);
  }

  private simplified(operator: NodeOperator, type: T.Type, operands: Node[]): Node | undefined {
    const { 0: a, 1: b, 2: c } = operands as [Node, Node, Node];
    switch (operator) {
      case "NOT":
        return a.operator === "NOT" ? a.operands[0] : undefined;
      case "AND":
      case "OR":
        if (type !== T.BOOL) return undefined;
        if (a === b || a.value !== undefined) return b;
        return negates(b, a) ? (operator === "AND" ? this.FALSE : this.TRUE) : undefined;
      case "SEL":
        return this.simplifiedChoice(type, a, b, c);
      case "CONVERT":
        return a.type === type ? a : undefined;
      case "<>":
        return this.not(this.compare("=", a, b));
      case "=":
        return a.type.kind === "real" ? (this.zeroTest(a, b) ?? this.zeroTest(b, a)) : this.same(a, b);
      case "SAME":
        if (a === b) return this.TRUE;
        if (a.type === T.BOOL && a.value !== undefined) return a.value ? b : this.not(b);
        return this.narrowedEquality(a, b) ?? this.narrowedEquality(b, a);
      default:
        return undefined;
    }
  }

  private simplifiedChoice(type: T.Type, condition: Node, otherwise: Node, then: Node): Node | undefined {
    if (condition.value !== undefined || then === otherwise) return condition.value ? then : otherwise;
    if (condition.operator === "NOT") return this.apply("SEL", type, [condition.operands[0] as Node, then, otherwise]);
    if (side(condition, otherwise, 1) !== otherwise || side(condition, then, 2) !== then)
      return this.apply("SEL", type, [condition, side(condition, otherwise, 1), side(condition, then, 2)]);
    if (type !== T.BOOL) return undefined;
    if (then.value !== undefined)
      return then.value ? this.or(condition, otherwise) : this.and(this.not(condition), otherwise);
    if (otherwise.value === undefined) return undefined;
    return otherwise.value ? this.or(this.not(condition), then) : this.and(condition, then);
  }

  /**
   * A real that comes from an integer is zero just when that is, and a quotient by a constant just when the dividend is
   * tiny. A test before a division then needs no arithmetic on reals.
   */
  private zeroTest(real: Node, { value }: Node): Node | undefined {
    const [whole, divisor] = real.operands;
    const least = value === 0 && real.operator === "/" ? leastDividend(real.type, divisor?.value) : undefined;
    if (whole && least)
      return this.compare("<", this.apply("ABS", real.type, [whole]), this.constant(least, real.type));
    const isWhole = real.operator === "CONVERT" && (whole?.type.kind === "int" || whole?.type.kind === "time");
    return isWhole && value === 0 ? this.same(whole, this.constant(0n, whole.type)) : undefined;
  }

  /** `state = 20` is computed as a DINT. Compared in the variable's own type, it is the node that invariants use too. */
  private narrowedEquality(wide: Node, { value }: Node): Node | undefined {
    const [narrow] = wide.operands;
    if (wide.operator !== "CONVERT" || typeof value !== "bigint" || narrow?.type.kind !== "int") return undefined;
    if (wide.type !== T.DINT || narrow.type.bits >= 32) return undefined;
    return T.wrap(value, narrow.type) === value ? this.same(narrow, this.constant(value, narrow.type)) : this.FALSE;
  }

  /** Gives a function that rebuilds nodes with `replacement`'s choices in place. */
  substitution(replacement: (node: Node) => Node | undefined): (node: Node) => Node {
    const done = new Map<Node, Node>();
    const parts = (node: Node) => (replacement(node) ? [] : node.operands);
    const rebuilt = (node: Node): Node => {
      const operands = parts(node).map((operand) => done.get(operand) as Node);
      if (operands.length === 0) return replacement(node) ?? node;
      return node.operator === "UNKNOWN"
        ? this.unknown(node.name as string, node.type, operands)
        : this.apply(node.operator, node.type, operands);
    };
    return (node) => foldGraph(node, done, parts, rebuilt);
  }
}

/** All that `roots` are computed from, each after its operands. `beyond` leads on from a variable. */
export function nodesBelow(roots: Iterable<Node>, beyond?: (variable: Node) => readonly Node[]): Node[] {
  const found = new Set(roots);
  for (const node of found)
    for (const part of node.operator === "VARIABLE" ? (beyond?.(node) ?? []) : node.operands) found.add(part);
  return [...found].sort((a, b) => a.id - b.id);
}

/** The parts of an AND. */
export function conjunctsOf(node: Node): Node[] {
  const found = new Set([node]);
  for (const part of found) if (part.operator === "AND") for (const operand of part.operands) found.add(operand);
  return [...found].filter(({ operator, value }) => operator !== "AND" && value !== true);
}
