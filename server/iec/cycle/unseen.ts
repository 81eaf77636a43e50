import type { Expression, Unknown } from "../semantics/bound.ts";
import { UNKNOWN } from "../semantics/types.ts";
import type { Span } from "../syntax/ast.ts";
import { termOf, wholeOf } from "./expressions.ts";
import { load, locate, regionOf } from "./locations.ts";
import type { Lowering } from "./lowering.ts";
import { isAddress, type Place } from "./places.ts";
import { constant, type Inexact, type Term } from "./terms.ts";

/** A call of code that is not followed. */
export interface UnseenCall {
  cause: Inexact;
  name: string;
  /** Calls in two versions match only if this is equal too. */
  form?: string;
  /** The cell for what it remembers. A function without one only computes. */
  state?: Place;
  /** Whether `state` is that of an instance, and not of a function. */
  isInstance?: boolean;
  /** What it is given by value. */
  values: Term[];
  /** What it may read and write. */
  lent: Place[];
  /** What it writes without reading it. */
  outputs: Place[];
}

/** All that the code can reach from the addresses among `values`. */
function reachedFrom(code: Lowering, values: Term[]): Place[] {
  const { pointers, modestLibraries } = code.setting;
  return values
    .filter(({ type }) => isAddress(type))
    .flatMap((pointer) => [...pointers.targetsOf(pointer)])
    .flatMap((target) => {
      const around = pointers.loosened(target);
      if (around === "anywhere") return modestLibraries ? [] : pointers.everythingExposed();
      return typeof around === "bigint" ? [] : [around];
    });
}

/** Gives a term on which all that the call changes or returns rests. */
export function callUnseen(
  code: Lowering,
  { cause, name, form, state, isInstance, values, lent, outputs }: UnseenCall,
  span: Span,
): Term {
  const cells = new Set<Place>();
  const operands = state ? [code.read(state, span), ...values] : [...values];
  // It may keep an address, and use it in a later call.
  const { modestLibraries } = code.setting;
  const keeper = isInstance || !modestLibraries ? state : undefined;
  const kept = (keeper && code.lent.get(keeper)) ?? new Set<Place>();
  for (const place of reachedFrom(code, values)) kept.add(place);
  if (keeper) code.lent.set(keeper, kept);
  const reached = new Set([...lent, ...kept]);
  for (const place of reached) {
    for (const cell of code.places.cellsOf(place)) {
      if (cells.has(cell) || cell === state) continue;
      const value = code.read(cell, span);
      operands.push(value);
      if (!modestLibraries || lent.includes(cell))
        for (const further of reachedFrom(code, [value])) reached.add(further);
      if (!isAddress(cell.type) && !cell.variable?.constant) cells.add(cell);
    }
  }
  const effect = code.unknown(cause, name, UNKNOWN, operands, span);
  if (form) effect.key += ` ${form}`;
  if (state) code.write(state, effect, span);
  code.scramble([...cells, ...outputs.flatMap((place) => code.places.cellsOf(place))], effect, span);
  return effect;
}

/** The call without its arguments, which leaves the names of its pins. The typed tree does not keep those. */
function pinsText(code: Lowering, { start, end, operands }: Unknown): string {
  const characters = code.activation.frame.body.source.slice(start, end).toLowerCase().split("");
  for (const operand of operands)
    if (operand.start >= start && operand.kind !== "call")
      characters.fill(" ", operand.start - start, operand.end - start);
  return characters.join("").replace(/[\s()]+/g, "");
}

const PLACE_KINDS = new Set(["variable", "member", "index", "deref", "self", "address"]);

/** A name, a member or a call that the binder could not resolve. Any argument of a call may be an in-out. */
export function unseenExpression(code: Lowering, expression: Unknown): Term {
  const { name, type, operands } = expression;
  if (!expression.isCall) return load(code, wholeOf(code, expression), type, expression);
  const values: Term[] = [constant(pinsText(code, expression), UNKNOWN)];
  const lent: Place[] = [];
  const whole = (operand: Expression): Expression => (operand.kind === "bits" ? whole(operand.target) : operand);
  for (const operand of operands) {
    const variable = whole(operand);
    if (
      !PLACE_KINDS.has(variable.kind) &&
      (variable.kind !== "unknown" || variable.isCall || variable.operands.length === 0)
    ) {
      values.push(termOf(code, operand));
      continue;
    }
    const location = locate(code, variable);
    values.push(...location.flatMap(({ when, vague }) => [when, ...(vague?.operands ?? [])]));
    if (variable !== operand || isAddress(operand.type)) values.push(termOf(code, operand));
    lent.push(...regionOf(location));
  }
  const state = lent[0]?.type.kind === "unknown" ? lent[0] : code.places.unseenState(name);
  const isInstance = operands[0]?.start === expression.start;
  const effect = callUnseen(
    code,
    { cause: "unseen_code", name, state, isInstance, values, lent, outputs: [] },
    expression,
  );
  return code.unknown("unseen_code", name, type, [effect], expression);
}
