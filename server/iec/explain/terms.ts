import type { BinaryOperator, Body, BuiltinName, Value } from "../semantics/bound.ts";
import { convertValue, foldBinary, foldChoice, normalize } from "../semantics/fold.ts";
import type { Variable } from "../semantics/symbols.ts";
import { BOOL, type Type } from "../semantics/types.ts";
import type { Span } from "../syntax/ast.ts";

/** One call of a body, for one instance. */
export interface Frame {
  id: number;
  body: Body;
  instance?: Place;
  /** Every variable that the body spells, for colouring its rungs. */
  uses: (Span & { place: Place })[];
}

export interface Site extends Span {
  frame: Frame;
}

/** `.field`, `[1,2]`, `.3`, or indexes that are known only at run time. */
export type Selector = string | Term[];

/** A variable of one instance, or a part of one. */
export interface Place {
  /** As a watch window needs it, once no selector is open. */
  name: string;
  key: string;
  /** The key of the variable that `selectors` start from. */
  root: string;
  selectors: readonly Selector[];
  type: Type;
  /** `live` can be read; `hidden` lasts but has no name on the controller; `call` is gone when its call ends. */
  life: "live" | "hidden" | "call";
  variable?: Variable;
  parent?: Place;
}

/** An expression whose variables belong to known instances. Calls have become writes of their own. */
export type Term = Fixed | Read | Operation | Running | Opaque;

interface Fixed {
  kind: "fixed";
  type: Type;
  value: Value;
  /** Of a named constant. */
  name?: string;
}

export interface Read {
  kind: "read";
  type: Type;
  place: Place;
  /** How many writes of the cycle come before it. */
  at: number;
  site?: Site;
}

export interface Operation {
  kind: "operation";
  type: Type;
  /** `BIT` takes a number and a bit's offset, `WITH_BIT` also its new value. Any other name is that of a built-in function. */
  operator: BinaryOperator | "NOT" | "CONVERT" | "BIT" | (string & {});
  operands: Term[];
}

/** Whether a timer is counting just now. */
export interface Running {
  kind: "running";
  type: Type;
  timer: Place;
  /** Tells it from the pins after a cycle. */
  when: Term;
  /** Whether it counts or has run out, rather than rests. */
  counts: Term;
  elapsed: Read;
  preset: Read;
}

/** Where following the code ends. */
export interface Opaque {
  kind: "opaque";
  type: Type;
  name: string;
  cause: "unknown" | "not_called" | "computed";
  why: string;
  site?: Site;
  /** Set where it is certain. */
  value?: Value;
}

/** An assignment at its place in the cycle. It takes effect while `guard` holds. */
export interface Write {
  order: number;
  target: Place;
  value: Term;
  guard: Term;
  site: Site;
  task?: string;
  /** Set where only this bit of the target is written. */
  bit?: number;
}

export const fixed = (value: Value, type: Type = BOOL): Term => ({ kind: "fixed", type, value });
export const TRUE = fixed(true);
export const FALSE = fixed(false);

export function operation(operator: string, type: Type, ...operands: Term[]): Term {
  return { kind: "operation", type, operator, operands };
}

export const not = (term: Term): Term => (term === TRUE ? FALSE : term === FALSE ? TRUE : operation("NOT", BOOL, term));

export function and(a: Term, b: Term): Term {
  if (a === FALSE || b === FALSE) return FALSE;
  return a === TRUE ? b : b === TRUE ? a : operation("AND", BOOL, a, b);
}

export function or(a: Term, b: Term): Term {
  if (a === TRUE || b === TRUE) return TRUE;
  return a === FALSE ? b : b === FALSE ? a : operation("OR", BOOL, a, b);
}

export function rootPlace(name: string, type: Type, life: Place["life"], variable?: Variable, unique = ""): Place {
  const key = name.toLowerCase() + unique;
  return { name, key, root: key, selectors: [], type, life, variable };
}

export function select(parent: Place, selector: Selector, type: Type, variable = parent.variable): Place {
  const text = typeof selector === "string" ? selector : "[*]";
  const isHidden = variable?.implicit
    ? variable.name.startsWith("__")
    : variable?.library && variable.section === "VAR";
  return {
    name: parent.name + text,
    key: parent.key + text.toLowerCase(),
    root: parent.root,
    selectors: [...parent.selectors, typeof selector === "string" ? selector.toLowerCase() : selector],
    type,
    life: parent.life === "live" && isHidden ? "hidden" : parent.life,
    variable,
    parent,
  };
}

/** The part of `onto` that `place` is of its own ancestor with `depth` selectors. */
export function graft(place: Place, depth: number, onto: Place): Place {
  if (!place.parent || place.selectors.length <= depth) return onto;
  const selector = place.name.slice(place.parent.name.length);
  return select(graft(place.parent, depth, onto), selector, place.type, place.variable);
}

/** The place with its open indexes filled in; undefined if one of them is unknown or out of bounds. */
export function pinned(place: Place, evaluate: (term: Term) => Value | undefined): Place | undefined {
  if (!place.parent || !place.key.includes("[*]")) return place;
  const parent = pinned(place.parent, evaluate);
  const last = place.selectors.at(-1);
  const indexes = Array.isArray(last) ? last.map(evaluate) : undefined;
  const bounds =
    place.parent.type.kind === "array" && place.parent.type.bounds === "fixed" ? place.parent.type.dimensions : [];
  const isOutside = (index: Value | undefined, at: number) =>
    index === undefined ||
    Number(index) < (bounds[at]?.low ?? -Infinity) ||
    Number(index) > (bounds[at]?.high ?? Infinity);
  if (!parent || indexes?.some(isOutside)) return undefined;
  const selector = indexes ? `[${indexes}]` : place.name.slice(place.parent.name.length);
  return select(parent, selector, place.type, place.variable);
}

/** The reads in a term, with those in open indexes. */
export function readsIn(term: Term, found: Read[] = []): Read[] {
  if (term.kind === "operation") for (const operand of term.operands) readsIn(operand, found);
  if (term.kind === "running")
    for (const part of [term.when, term.counts, term.elapsed, term.preset]) readsIn(part, found);
  if (term.kind !== "read") return found;
  found.push(term);
  for (const selector of term.place.selectors)
    if (Array.isArray(selector)) for (const index of selector) readsIn(index, found);
  return found;
}

export function constantsIn(term: Term): Value[] {
  return term.kind === "operation" ? term.operands.flatMap(constantsIn) : term.kind === "fixed" ? [term.value] : [];
}

/** Which bit of its parent the place is, if it is one. */
export function bitOf({ key, parent }: Place): number | undefined {
  return parent?.type.kind === "int" ? Number(key.slice(parent.key.length + 1)) : undefined;
}

export const hasBit = (word: bigint, bit: number): boolean => ((word >> BigInt(bit)) & 1n) === 1n;

export function withBit(word: bigint, bit: number, isSet: boolean, type: Type): Value {
  return normalize(isSet ? word | (1n << BigInt(bit)) : word & ~(1n << BigInt(bit)), type);
}

/** Undefined stands for a value that is not known. */
export function compute({ operator, type, operands }: Operation, values: (Value | undefined)[]): Value | undefined {
  const [a, b] = values;
  if (type.kind === "bool" && operator === "AND" && values.includes(false)) return false;
  if (type.kind === "bool" && operator === "OR" && values.includes(true)) return true;
  if (a === undefined) return undefined;
  if (operator === "SEL" || operator === "MUX") return values[1 + Number(a)];
  if (operator === "NOT") return typeof a === "bigint" ? normalize(~a, type) : !a;
  if (operator === "ABS") return typeof a === "bigint" ? normalize(a < 0n ? -a : a, type) : Math.abs(Number(a));
  if (operator === "CONVERT")
    return convertValue(typeof a === "boolean" ? BigInt(a) : a, (operands[0] as Term).type, type);
  if (b === undefined || values.includes(undefined)) return undefined;
  if (operator === "BIT") return hasBit(BigInt(a), Number(b));
  if (operator === "WITH_BIT") return withBit(BigInt(a), Number(b), values[2] === true, type);
  if (operator === "MIN" || operator === "MAX" || operator === "LIMIT")
    return foldChoice(operator as BuiltinName, values as Value[]);
  // A date and a duration count in different units.
  if (type.kind === "time" && operands.some((side) => side.type.kind === "time" && side.type.unit !== type.unit))
    return undefined;
  if (typeof a === "string") return operator === "=" ? a === b : operator === "<>" ? a !== b : undefined;
  const result = foldBinary(operator as BinaryOperator, a, b);
  return result === undefined ? undefined : normalize(result, type);
}
