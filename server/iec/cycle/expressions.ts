import type { Assignment, Binary, Conversion, Expression } from "../semantics/bound.ts";
import { qualifiedName } from "../semantics/symbols.ts";
import { BOOL, isDuration, LINT, LREAL, type TimeType, type Type, ULINT } from "../semantics/types.ts";
import type { Span } from "../syntax/ast.ts";
import { builtin, chosenWhole } from "./builtins.ts";
import { accessProperty, call } from "./calls.ts";
import { checkedDivisor, checkedRange } from "./implicit-checks.ts";
import {
  addressOf,
  at,
  copy,
  type Location,
  load,
  locate,
  referenceTo,
  regionOf,
  store,
  vaguely,
} from "./locations.ts";
import type { Lowering } from "./lowering.ts";
import type { Operator } from "./operators.ts";
import { bitsOf, withBits } from "./overlaps.ts";
import { isAddress, isCell, rootPlace } from "./places.ts";
import { and, choose, constant, converted, FALSE, not, operation, type Term, TRUE, zeroOf } from "./terms.ts";
import { unseenExpression } from "./unseen.ts";

/** The value of a cell, or where an array, a struct or an instance is. */
export type Operand = Term | Location;

export const operandOf = (code: Lowering, expression: Expression): Operand =>
  isCell(expression.type) ? termOf(code, expression) : locate(code, expression);

export function termOf(code: Lowering, expression: Expression, type = expression.type): Term {
  return code.fitted(compute(code, expression), type, expression);
}

function compute(code: Lowering, expression: Expression): Term {
  const { type } = expression;
  if (!isCell(type)) return unseenValue(code, readAll(code, locate(code, expression), expression), expression);
  switch (expression.kind) {
    case "constant": {
      const { value, symbol } = expression;
      if (!symbol && typeof value === "boolean") return value ? TRUE : FALSE;
      return constant(value, type, symbol && qualifiedName(symbol));
    }
    case "convert":
      return conversion(code, expression);
    case "unary": {
      const operand = termOf(code, expression.operand, type);
      if (type.kind === "unknown") return unseenValue(code, [operand], expression);
      return operation(expression.operator === "-" ? "NEGATE" : "NOT", type, operand);
    }
    case "binary":
      return binary(code, expression);
    case "bits":
      return bitsOf(termOf(code, expression.target), expression.offset, type);
    case "builtin":
      return builtin(code, expression);
    case "assign":
      return assign(code, expression) as Term;
    case "unknown":
      return unseenExpression(code, expression);
    default:
      return load(code, locate(code, expression), type, expression);
  }
}

function readAll(code: Lowering, location: Location, span: Span): Term[] {
  const cells = regionOf(location).flatMap((place) => code.places.cellsOf(place));
  return cells.map((cell) => code.read(cell, span));
}

/** The result of an operator on a value whose type only an unseen library knows. */
export function unseenValue(
  code: Lowering,
  operands: Term[],
  { type, ...span }: Span & { type: Type },
  operator = "",
): Term {
  const named = operands.find((operand) => operand.kind === "unknown");
  const all = [constant(operator, { kind: "unknown", name: "operator" }), ...operands];
  return code.unknown(
    "unseen_code",
    named?.name ?? "",
    type.kind === "unknown" || isCell(type) ? type : { kind: "unknown", name: "?" },
    all,
    span,
  );
}

/** Where the value of an expression is that names no variable. */
export function wholeOf(code: Lowering, expression: Expression): Location {
  const { type } = expression;
  if (expression.kind === "call") return call(code, expression);
  if (expression.kind === "property") return accessProperty(code, expression);
  if (expression.kind === "unknown") {
    if (expression.isCall) return [vaguely("unseen_code", expression.name, [], [unseenExpression(code, expression)])];
    const [target, ...rest] = expression.operands;
    const region = target ? regionOf(locate(code, target)) : [code.places.unseenState(expression.name)];
    const operands = [constant(expression.name.toLowerCase(), type), ...rest.map((operand) => termOf(code, operand))];
    return [vaguely("unseen_code", expression.name, region, operands)];
  }
  if (isCell(type)) {
    const temporary = rootPlace("a value", type, "call");
    code.write(temporary, termOf(code, expression), expression);
    return at(temporary);
  }
  if (expression.kind === "convert") return locate(code, expression.operand);
  if (expression.kind === "assign") return assign(code, expression) as Location;
  return expression.kind === "builtin"
    ? chosenWhole(code, expression)
    : [vaguely("unsupported", expression.kind, [], [])];
}

function conversion(code: Lowering, expression: Conversion): Term {
  const { operand, type } = expression;
  const from = operand.type;
  if (!isCell(from)) return addressOf(code, operand, type);
  const value = termOf(code, operand);
  if (from.kind === "unknown" || type.kind === "unknown") return unseenValue(code, [value], expression);
  if (isAddress(from) !== isAddress(type) && value.known !== 0n)
    return code.unknown("pointer", "an address", type, [value], expression);
  if (isAddress(from) !== isAddress(type)) return zeroOf(type);
  if ((from.kind === "string") !== (type.kind === "string"))
    return code.unknown("string", "a conversion", type, [value], expression);
  return converted(value, type);
}

/** The same span of time in another type's unit. */
function rescaled(term: Term, to: TimeType): Term {
  const { unit } = term.type as TimeType;
  const count = converted(term, ULINT);
  const nanoseconds = operation("*", ULINT, count, constant(unit, ULINT));
  return converted(unit === to.unit ? count : operation("/", ULINT, nanoseconds, constant(to.unit, ULINT)), to);
}

const is = (term: Term, value: Term): Term => operation("=", BOOL, term, value);

/** The right side runs only where the left one leaves the result open. */
function shortCircuit(code: Lowering, { operator, left, right }: Binary, type?: Type): Term {
  const first = termOf(code, left, type);
  const second = code.when(operator === "AND_THEN" ? first : not(first), () => termOf(code, right, type));
  return operation(operator === "AND_THEN" ? "AND" : "OR", BOOL, first, second);
}

const LOGIC = new Set(["AND", "OR", "XOR", "AND_THEN", "OR_ELSE"]);

function binary(code: Lowering, expression: Binary): Term {
  const { operator, type } = expression;
  const sides = type.kind === "bool" && LOGIC.has(operator) ? BOOL : undefined;
  if (operator === "AND_THEN" || operator === "OR_ELSE") return shortCircuit(code, expression, sides);
  const left = termOf(code, expression.left, sides);
  const right = termOf(code, expression.right, sides);
  if (left.type.kind === "unknown" || right.type.kind === "unknown" || type.kind === "unknown")
    return unseenValue(code, [left, right], expression, operator);
  const divisor = operator === "/" ? checkedDivisor(code, right, expression.right) : right;
  if (operator === "MOD")
    code.hazard(is(right, zeroOf(right.type)), expression.right, "may take MOD 0, on which processors differ");
  if (operator === "/") {
    code.stop("division_by_zero", is(divisor, zeroOf(right.type)), expression.right);
    // The least integer divided by -1 has no result that fits, which the processor takes for a division by zero.
    if (type.kind === "int" && type.signed)
      code.stop(
        "division_by_zero",
        and(is(divisor, constant(-1n, type)), is(left, constant(-(1n << BigInt(type.bits - 1)), type))),
        expression,
      );
  }
  if (type.kind === "time" && left.type.kind === "time") return timeArithmetic(operator, left, divisor, type);
  return operation(operator, type, left, divisor);
}

function timeArithmetic(operator: Operator, left: Term, right: Term, type: TimeType): Term {
  const own = left.type as TimeType;
  if (right.type === type && own === type) return operation(operator, type, left, right);
  if (right.type.kind === "time") {
    if (isDuration(right.type)) return operation(operator, type, left, rescaled(right, own));
    return rescaled(operation(operator, own, left, right), type);
  }
  // A factor or divisor keeps its sign and its width.
  const isSigned = right.type.kind === "int" && right.type.signed;
  if (isSigned && own.bits === 64 && operator === "/") {
    // No type holds both an LTIME and a negative number.
    const divisor = converted(right, LINT);
    const size = operation("/", ULINT, converted(left, ULINT), converted(operation("ABS", LINT, divisor), ULINT));
    const isNegative = operation("<", BOOL, divisor, constant(0n, LINT));
    return converted(choose(isNegative, operation("NEGATE", ULINT, size), size), type);
  }
  const common = right.type.kind === "real" ? LREAL : isSigned ? LINT : ULINT;
  return converted(operation(operator, common, converted(left, common), converted(right, common)), type);
}

export const inRange = (code: Lowering, value: Operand, type: Type, span: Span): Operand =>
  Array.isArray(value) ? value : checkedRange(code, value, type, span);

/** Stores in a variable, some of its bits, or a property. */
export function assignTo(code: Lowering, target: Expression, value: Operand, span: Span): void {
  const checked = inRange(code, value, target.type, span);
  if (target.kind === "property") accessProperty(code, target, checked);
  else storer(code, target, span)(checked);
}

/** Works out where the target is, and gives what stores there. */
function storer(code: Lowering, target: Expression, span: Span): (value: Operand) => void {
  if (target.kind !== "bits") {
    const location = locate(code, target);
    return (value) => put(code, location, value, target.type, span);
  }
  const { target: whole, offset, width } = target;
  if (whole.kind === "bits")
    return storer(code, { ...target, target: whole.target, offset: offset + whole.offset }, span);
  const location = locate(code, whole);
  return (value) => {
    for (const one of location) {
      const before = load(code, [one], whole.type, target);
      const merged = withBits(before, offset, width, code.fitted(value as Term, target.type, span));
      store(code, [one], merged, span, width === 1 ? offset : undefined);
    }
  };
}

export function put(code: Lowering, location: Location, value: Operand, type: Type, span: Span): void {
  if (Array.isArray(value) && !isCell(type)) copy(code, location, value, type, span);
  else if (Array.isArray(value))
    store(code, location, unseenValue(code, readAll(code, value, span), { ...span, type }), span);
  else if (isCell(type)) store(code, location, value, span);
  else copy(code, location, [vaguely("unseen_code", "a value", [], [value])], type, span);
}

/** Gives the stored value, or the condition of `S=` and `R=`. */
export function assign(code: Lowering, assignment: Assignment): Operand {
  const { operator, target, value } = assignment;
  if (operator === "S=" || operator === "R=") {
    const condition = termOf(code, value, BOOL);
    code.when(condition, () => assignTo(code, target, operator === "S=" ? TRUE : FALSE, assignment));
    return condition;
  }
  const keep = target.kind === "property" ? undefined : storer(code, target, assignment);
  const given = operator === ":=" ? operandOf(code, value) : referenceTo(code, value, target.type);
  const result = inRange(code, given, target.type, assignment);
  if (target.kind === "property") accessProperty(code, target, result);
  else keep?.(result);
  return Array.isArray(result) || !isCell(target.type) ? result : code.fitted(result, target.type, assignment);
}
