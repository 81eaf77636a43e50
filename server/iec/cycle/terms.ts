import type { Body, Value } from "../semantics/bound.ts";
import { BOOL, type Type } from "../semantics/types.ts";
import type { Span } from "../syntax/ast.ts";
import { compute, type Operator } from "./operators.ts";
import type { Place } from "./places.ts";

/** One call of a body, for one instance. */
export interface Frame {
  body: Pick<Body, "pou" | "source">;
  instance?: Place;
  caller?: Site;
  /** Every variable that the body spells, as it was resolved in this call. */
  uses: (Span & { place: Place })[];
}

export interface Site extends Span {
  frame: Frame;
}

/** A value in one cycle. Terms share their parts, so walk them with a memory of what was seen. */
export type Term = Constant | Start | Read | Operation | Unknown;

interface Typed {
  type: Type;
  /** Set where the value is the same in every cycle in which the code gets here. */
  known?: Value;
}

export interface Constant extends Typed {
  kind: "constant";
  known: Value;
  /** Of a named constant or an enum value. */
  name?: string;
}

/** What a cell holds when the cycle starts. */
export interface Start extends Typed {
  kind: "start";
  place: Place;
}

/** A cell, as the code reads it at one point of the cycle. */
export interface Read extends Typed {
  kind: "read";
  place: Place;
  /** How many writes of the cycle come before it. */
  at: number;
  /** What those writes have left in the cell. */
  value: Term;
  site?: Site;
}

export interface Operation extends Typed {
  kind: "operation";
  operator: Operator;
  operands: Term[];
  /** Of a guard, once it was needed. */
  nesting?: Nesting;
}

/** Why the model is not exact at some point. */
export type Inexact =
  | "unseen_code" // a library without code, or a name that only such a library declares
  | "unconfirmed_model" // a library model, where the caller asked not to rely on those
  | "sealed" // an instance whose code the caller asked not to follow
  | "other_task" // another task may change the variable at any moment
  | "pointer" // a pointer that is computed, or that reads memory as another type
  | "overlap" // memory that is shared with a variable that is no integer
  | "large_array"
  | "string" // single characters, and the string functions
  | "loop" // the passes of a loop beyond those that are laid out
  | "unsupported"; // a rare operator, such as __NEW

/** Any value of its type. Two with the same `key` and equal operands, in two versions of the code, are equal. */
export interface Unknown extends Typed {
  kind: "unknown";
  cause: Inexact;
  /** What is not modelled: a block, a variable or an operator. */
  name: string;
  key: string;
  /** All that it depends on in the project's own code. */
  operands: Term[];
  site: Site;
  /** For `other_task`: the value if no task interrupts another. */
  undisturbed?: Term;
}

/** An assignment to one cell, at its place in the cycle. It takes effect while `guard` holds. */
export interface Write {
  order: number;
  target: Place;
  value: Term;
  guard: Term;
  /** What the cell holds afterwards, whether or not the guard held. */
  after: Term;
  site: Site;
  task?: string;
  /** Set where only this bit is assigned. `value` is then a WITH_BIT, whose last operand is the bit's value. */
  bit?: number;
}

export const constant = (known: Value, type: Type, name?: string): Constant => ({
  kind: "constant",
  type,
  known,
  name,
});
export const TRUE: Term = constant(true, BOOL);
export const FALSE: Term = constant(false, BOOL);

export function zeroOf(type: Type): Term {
  if (type.kind === "bool") return FALSE;
  return constant(type.kind === "real" ? 0 : type.kind === "string" ? "" : 0n, type);
}

const isLiteral = (term: Term): boolean => term.kind === "constant" && term.name === undefined;

const isKnown = (term: Term): boolean => term.known !== undefined;
const knownOf = (term: Term): Value | undefined => term.known;

export function operation(operator: Operator, type: Type, ...operands: Term[]): Term {
  const term: Operation = { kind: "operation", type, known: undefined, operator, operands, nesting: undefined };
  if (!operands.some(isKnown)) return term;
  const known = compute(term, operands.map(knownOf));
  term.known = known;
  if (known === undefined || !operands.every(isLiteral)) return term;
  return known === true ? TRUE : known === false ? FALSE : constant(known, type);
}

export const not = (term: Term): Term => operation("NOT", BOOL, term);

export function and(a: Term, b: Term): Term {
  if (a === FALSE || b === FALSE) return FALSE;
  return a === TRUE ? b : b === TRUE ? a : operation("AND", BOOL, a, b);
}

export function or(a: Term, b: Term): Term {
  if (a === TRUE || b === TRUE) return TRUE;
  return a === FALSE ? b : b === FALSE ? a : operation("OR", BOOL, a, b);
}

export function choose(condition: Term, then: Term, otherwise: Term): Term {
  if (condition === TRUE || then === otherwise) return then;
  return condition === FALSE ? otherwise : operation("SEL", then.type, condition, otherwise, then);
}

export const converted = (term: Term, type: Type): Term =>
  term.type === type ? term : operation("CONVERT", type, term);

const outerGuard = (guard: Term): Term | undefined =>
  guard.kind === "operation" && guard.operator === "AND" ? guard.operands[0] : undefined;

/** How many guards lie around a guard, and one of them far out, for a short way to any depth. */
interface Nesting {
  depth: number;
  far: Term;
}

const nestingSoFar = (guard: Term): Nesting => (guard as Operation).nesting ?? { depth: 0, far: guard };

function nestingOf(guard: Term): Nesting {
  if (!outerGuard(guard) || (guard as Operation).nesting) return nestingSoFar(guard);
  const pending: Operation[] = [];
  for (let level = guard; outerGuard(level) && !(level as Operation).nesting; level = outerGuard(level) as Term)
    pending.push(level as Operation);
  for (const level of pending.reverse()) {
    const outer = level.operands[0] as Term;
    const near = nestingSoFar(outer);
    const far = nestingSoFar(near.far);
    level.nesting = {
      depth: near.depth + 1,
      far: near.depth - far.depth === far.depth - nestingSoFar(far.far).depth ? far.far : outer,
    };
  }
  return nestingSoFar(guard);
}

/** Whether `guard` was made by narrowing `outer`. Guards grow to the right: `(outer AND a) AND b`. */
export function liesWithin(guard: Term, outer: Term): boolean {
  if (outer === TRUE || guard === outer) return true;
  const { depth } = nestingOf(outer);
  let level = guard;
  for (let own = nestingOf(level); own.depth > depth; own = nestingOf(level))
    level = nestingOf(own.far).depth >= depth ? own.far : (outerGuard(level) as Term);
  return level === outer;
}

/** `a OR b` for two guards, with what they share kept in front. */
export function joinGuards(a: Term, b: Term): Term {
  if (a.known === false || b.known === false) return a.known === false ? b : a;
  let shared: Term | undefined = nestingOf(a).depth < nestingOf(b).depth ? a : b;
  while (shared && !(liesWithin(a, shared) && liesWithin(b, shared))) shared = outerGuard(shared);
  // All guards lie within TRUE, which a condition such as `TRUE AND x` starts with.
  if (shared === TRUE) return or(a, b);
  const beyond = (guard: Term): Term => {
    const conditions: Term[] = [];
    for (let level = guard; level !== shared; level = outerGuard(level) as Term)
      conditions.push((level as Operation).operands[1] as Term);
    return conditions.reduceRight(and, TRUE);
  };
  const [left, right] = shared ? [beyond(a), beyond(b)] : [a, b];
  const negates = (x: Term, y: Term) => x.kind === "operation" && x.operator === "NOT" && x.operands[0] === y;
  return and(shared ?? TRUE, negates(left, right) || negates(right, left) ? TRUE : or(left, right));
}

/** The terms that `term` is computed from. */
export function partsOf(term: Term): readonly Term[] {
  return term.kind === "read" ? [term.value] : "operands" in term ? term.operands : [];
}

/** The reads that a term spells, without looking into what was written before them. */
export function readsIn(...terms: Term[]): Read[] {
  const seen = new Set(terms);
  for (const term of seen) if ("operands" in term) for (const operand of term.operands) seen.add(operand);
  return [...seen].filter((term) => term.kind === "read");
}

/**
 * Computes `result` for a node after its parts, once for each, and without recursion: a cycle chains many thousands
 * of terms. `parts` is asked again after each batch, so it can name a choice's selector first and one branch after it.
 */
export function foldGraph<Node, Result>(
  root: Node,
  results: Map<Node, Result>,
  parts: (node: Node) => readonly Node[],
  result: (node: Node) => Result,
): Result {
  if (results.has(root)) return results.get(root) as Result;
  const stack = [root];
  for (let node = stack.at(-1); node !== undefined; node = stack.at(-1)) {
    const height = stack.length;
    if (!results.has(node)) {
      for (const part of parts(node)) if (!results.has(part)) stack.push(part);
      if (stack.length > height) continue;
      results.set(node, result(node));
    }
    stack.pop();
  }
  return results.get(root) as Result;
}
