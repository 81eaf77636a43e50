import type { Expression, Index } from "../semantics/bound.ts";
import { asInteger, isKindOf, sameLayout } from "../semantics/conversions.ts";
import { isOpenArray } from "../semantics/layout.ts";
import type { Variable } from "../semantics/symbols.ts";
import { BOOL, LINT, type Type, UNKNOWN } from "../semantics/types.ts";
import type { Span } from "../syntax/ast.ts";
import { termOf, wholeOf } from "./expressions.ts";
import { checkedIndex, checkedPointer } from "./implicit-checks.ts";
import type { Lowering } from "./lowering.ts";
import { isAddress, isCell, type Place, rootPlace } from "./places.ts";
import {
  and,
  choose,
  constant,
  converted,
  FALSE,
  type Inexact,
  not,
  operation,
  or,
  type Term,
  TRUE,
  zeroOf,
} from "./terms.ts";

/** Somewhere in `region`. `operands` decide where. */
interface Vague {
  cause: Inexact;
  name: string;
  region: Place[];
  operands: Term[];
  /** Set where it is exactly this real, seen as an integer. */
  pattern?: Place;
}

/** What an expression stands for while `when` holds. */
export type Alternative = { when: Term } & ({ place: Place; vague?: undefined } | { place?: undefined; vague: Vague });

/** No two of the alternatives hold at once. Where none does, the code has stopped. */
export type Location = Alternative[];

export const at = (place: Place): Location => [{ when: TRUE, place }];

export function vaguely(cause: Inexact, name: string, region: Place[], operands: Term[], when = TRUE): Alternative {
  return { when, vague: { cause, name, region, operands } };
}

export const narrowed = (location: Location, when: Term): Location =>
  location.map((one) => ({ ...one, when: and(when, one.when) }));

export const regionOf = (location: Location): Place[] => location.flatMap(({ place, vague }) => place ?? vague.region);

const equals = (term: Term, value: bigint): Term => operation("=", BOOL, term, constant(value, term.type));

export function locate(code: Lowering, expression: Expression): Location {
  const location = find(code, expression);
  const { frame } = code.activation;
  code.work += location.length - 1;
  const place = location.length === 1 ? location[0]?.place : undefined;
  if (place && !code.setting.skipsUses && !frame.body.pou.library)
    frame.uses.push({ start: expression.start, end: expression.end, place });
  return location;
}

function find(code: Lowering, expression: Expression): Location {
  const { frame, locals } = code.activation;
  switch (expression.kind) {
    case "variable": {
      const { variable } = expression;
      const own = locals.get(variable) ?? code.places.static(variable);
      const place = own ?? (frame.instance && code.places.member(frame.instance, variable));
      return place ? through(code, at(place), variable, expression) : [vaguely("unsupported", variable.name, [], [])];
    }
    case "member": {
      const { variable, target } = expression;
      return through(code, memberOf(code, locate(code, target), variable), variable, expression);
    }
    case "index":
      return indexed(code, expression);
    case "deref":
      return followed(code, termOf(code, expression.target), expression);
    case "self":
      return frame.instance ? at(frame.instance) : [vaguely("unsupported", "THIS", [], [])];
    case "address":
      return at(code.setting.overlaps.direct(expression.address, expression.type));
    default:
      return wholeOf(code, expression);
  }
}

export function memberOf(code: Lowering, location: Location, variable: Variable): Location {
  return location.map((one) => {
    if (one.vague) return deeper(one, [constant(variable.name.toLowerCase(), UNKNOWN)]);
    if (isCell(one.place.type)) return vaguely("unsupported", variable.name, [one.place], [], one.when);
    return { when: one.when, place: code.places.static(variable) ?? code.places.member(one.place, variable) };
  });
}

function deeper({ when, vague }: { when: Term; vague: Vague }, operands: Term[]): Alternative {
  return { when, vague: { ...vague, pattern: undefined, operands: [...vague.operands, ...operands] } };
}

/** A VAR_IN_OUT stands for what it refers to. */
function through(code: Lowering, location: Location, variable: Variable, span: Span): Location {
  if (variable.address) for (const { place } of location) if (place) code.setting.overlaps.notice(place);
  if (variable.section !== "VAR_IN_OUT" && !isOpenArray(variable.type)) return location;
  return pointedAt(code, load(code, location, { kind: "reference", target: variable.type }, span), variable.type, span);
}

/** Whether a pointer to `wanted` reads a value of type `actual` as what it is. */
function isSeenAs(actual: Type, wanted: Type): boolean {
  if (isAddress(actual) && isAddress(wanted)) return true;
  if (actual.kind === "string" && wanted.kind === "string")
    return actual.wide === wanted.wide && actual.length === wanted.length;
  if (actual.kind === "unknown" || wanted.kind === "unknown") return actual.kind === wanted.kind;
  return !isAddress(actual) && !isAddress(wanted) && (sameLayout(actual, wanted) || isKindOf(actual, wanted));
}

/** What a pointer, a reference or an interface leads to. `mayBeNull` is for one that is only handed on. */
export function pointedAt(code: Lowering, pointer: Term, type: Type, span: Span, mayBeNull = false): Location {
  const { pointers } = code.setting;
  const targets = [...pointers.targetsOf(pointer)];
  const location: Location = [];
  const region = new Set<Place>();
  let isVague = false;
  for (const target of targets) {
    if (target === 0n) continue;
    const line = typeof target === "bigint" ? pointers.placesAt(target) : [];
    const isInstance = (place: Place) => place.type.kind === "function_block" && isKindOf(place.type, type);
    const fits = (place: Place) => (type.kind === "interface" ? isInstance(place) : isSeenAs(place.type, type));
    const place = line.find(({ place, starts }) => starts && fits(place))?.place;
    if (place) {
      location.push({ when: pointer.known === undefined ? equals(pointer, target as bigint) : TRUE, place });
      continue;
    }
    const cell = line.at(-1);
    if (cell?.starts && cell.place.type.kind === "real" && type.kind === "int" && type.bits === cell.place.type.bits) {
      const vague: Vague = {
        cause: "pointer",
        name: cell.place.name,
        region: [cell.place],
        operands: [],
        pattern: cell.place,
      };
      location.push({ when: pointer.known === undefined ? equals(pointer, target as bigint) : TRUE, vague });
      continue;
    }
    isVague = true;
    const around = pointers.loosened(target);
    for (const variable of typeof around === "object" ? [around] : pointers.everythingExposed()) region.add(variable);
  }
  const elsewhere = not(location.map(({ when }) => when).reduce(or, FALSE));
  if (!mayBeNull) code.stop("bad_pointer", isVague ? equals(pointer, 0n) : elsewhere, span);
  if (isVague && !mayBeNull) code.hazard(elsewhere, span, "follows a computed pointer, which may leave its variable");
  const name = pointer.kind === "read" ? pointer.place.name : "a pointer";
  return isVague ? [...location, vaguely("pointer", name, [...region], [pointer], elsewhere)] : location;
}

function followed(code: Lowering, pointer: Term, use: Expression): Location {
  return pointedAt(code, checkedPointer(code, pointer, use.type, use), use.type, use);
}

function indexed(code: Lowering, expression: Index): Location {
  const { target, type } = expression;
  const base = target.type.kind === "pointer" ? termOf(code, target) : locate(code, target);
  const written = expression.indexes.map((index) => termOf(code, index, asInteger(index.type) ?? LINT));
  if (!Array.isArray(base)) {
    const size = constant(BigInt(code.places.layouts.of(type).size), LINT);
    const distance = operation("*", LINT, converted(written[0] as Term, LINT), size);
    return followed(code, operation("+", base.type, base, distance), expression);
  }
  if (base.length === 1) return elementsOf(code, base[0] as Alternative, written, expression);
  return base.flatMap((one) => elementsOf(code, one, written, expression));
}

function elementsOf(code: Lowering, one: Alternative, written: Term[], expression: Index): Location {
  if (one.vague) return [deeper(one, written)];
  const { place, when } = one;
  const array = place.type;
  const bounds = array.kind === "array" && array.bounds === "fixed" ? array.dimensions : [];
  const indexes = written.map((index, dimension) => {
    const range = bounds[dimension];
    return range ? code.when(when, () => checkedIndex(code, index, range, expression)) : index;
  });
  const ranges = array.kind === "string" ? [{ low: 0, high: array.length }] : bounds;
  const position = knownPosition(indexes, bounds);
  if (position !== undefined && !isCell(array)) return [{ when, place: code.places.element(place, position) }];
  for (const [dimension, range] of ranges.entries())
    code.stop(
      "bad_index",
      and(when, outside(indexes[dimension] as Term, range)),
      expression.indexes[dimension] as Span,
    );
  const cause = array.kind === "string" ? "string" : bounds.length > 0 ? "large_array" : "unseen_code";
  if (isCell(array)) return [vaguely(cause, place.name, [place], indexes, when)];
  let choices = [{ when, position: 0 }];
  for (const [dimension, { low, high }] of bounds.entries()) {
    const index = indexes[dimension] as Term;
    const all =
      index.known === undefined
        ? Array.from({ length: high - low + 1 }, (_, step) => low + step)
        : [Number(index.known)];
    const possible = all.filter((value) => value >= low && value <= high && canHold(index, value));
    const picks = possible.map((value) => ({
      value,
      when: index.known === undefined ? equals(index, BigInt(value)) : TRUE,
    }));
    choices = choices.flatMap((outer) =>
      picks.map((pick) => ({
        when: and(outer.when, pick.when),
        position: outer.position * (high - low + 1) + pick.value - low,
      })),
    );
  }
  return choices.map((choice) => ({ when: choice.when, place: code.places.element(place, choice.position) }));
}

/** Where all indexes are known and inside their bounds, as in most passes of a loop. */
function knownPosition(indexes: Term[], bounds: readonly { low: number; high: number }[]): number | undefined {
  let position = 0;
  let dimension = 0;
  for (const { low, high } of bounds) {
    const value = Number(indexes[dimension++]?.known);
    if (!(value >= low && value <= high)) return undefined;
    position = position * (high - low + 1) + value - low;
  }
  return position;
}

const canHold = ({ type }: Term, value: number): boolean =>
  converted(constant(BigInt(value), LINT), type).known === BigInt(value);

function outside(index: Term, { low, high }: { low: number; high: number }): Term {
  const beyond = (operator: "<" | ">", bound: number) => {
    if (canHold(index, bound)) return operation(operator, BOOL, index, constant(BigInt(bound), index.type));
    return (operator === "<") === bound > 0 ? TRUE : FALSE;
  };
  return or(beyond("<", low), beyond(">", high));
}

function vagueValue(
  code: Lowering,
  { cause, name, region, operands }: Vague,
  type: Type,
  span: Span,
  extra: Term[] = [],
): Term {
  const contents = region.map((place) => code.contentOf(place, span));
  return code.unknown(cause, name, type, [...operands, ...extra, ...contents], span);
}

function valueAt(code: Lowering, { when, place, vague }: Alternative, type: Type, span: Span): Term {
  if (vague?.pattern) return operation("PATTERN", type, code.read(vague.pattern, span));
  const value = place ? code.read(place, span, and(code.guard, when)) : vagueValue(code, vague, type, span);
  return code.fitted(value, type, span);
}

/** The value of a cell. */
export function load(code: Lowering, location: Location, type: Type, span: Span): Term {
  return location.length === 1
    ? valueAt(code, location[0] as Alternative, type, span)
    : chosenFrom(code, location, type, span);
}

function chosenFrom(code: Lowering, location: Location, type: Type, span: Span): Term {
  const values = location.map((one) => ({ when: one.when, value: valueAt(code, one, type, span) }));
  return oneOf(values, type);
}

/** The last one also stands for none. */
function oneOf(values: { when: Term; value: Term }[], type: Type): Term {
  const last = values.pop()?.value ?? zeroOf(type);
  return values.reduceRight((otherwise, { when, value }) => choose(when, value, otherwise), last);
}

export function store(code: Lowering, location: Location, value: Term, span: Span, bit?: number): void {
  const { guard } = code;
  for (const { when, place, vague } of location) {
    code.guard = and(guard, when);
    if (place) code.write(place, value, span, bit);
    else blur(code, vague, [value], span);
  }
  code.guard = guard;
}

function blur(code: Lowering, vague: Vague, values: Term[], span: Span): void {
  const cells = vague.region.flatMap((place) => code.places.cellsOf(place));
  code.scramble(cells, vagueValue(code, vague, UNKNOWN, span, values), span);
}

/** Assigns an array, a struct or an instance. A derived one gives the part that its base has. */
export function copy(code: Lowering, to: Location, from: Location, type: Type, span: Span): void {
  const count = code.places.cellsOf(rootPlace("", type, "call")).length;
  const sources = from.map((one) => ({ ...one, cells: one.place && code.places.cellsOf(one.place) }));
  const whole = sources.map(({ vague }) => vague && vagueValue(code, vague, UNKNOWN, span));
  const cellAt = (position: number, cellType: Type): Term => {
    const parts = sources.map(({ when, cells }, index): Alternative => {
      const [cell, source] = [cells?.[position], whole[index]];
      if (cell) return { when, place: cell };
      return vaguely(
        source?.kind === "unknown" ? source.cause : "unsupported",
        "a copy",
        [],
        source ? [source] : [],
        when,
      );
    });
    return load(code, parts, cellType, span);
  };
  const shape = code.places
    .cellsOf(to.find(({ place }) => place)?.place ?? rootPlace("", type, "call"))
    .slice(0, count);
  const values = shape.map((cell, position) => cellAt(position, cell.type));
  for (const { when, place, vague } of to) {
    code.when(when, () => {
      if (vague) return blur(code, vague, values, span);
      for (const [position, cell] of code.places.cellsOf(place).slice(0, count).entries())
        code.write(cell, values[position] as Term, span);
    });
  }
}

/** What ADR gives. */
export function addressOf(code: Lowering, expression: Expression, type: Type): Term {
  if (expression.kind === "deref") return converted(termOf(code, expression.target), type);
  const values = locate(code, expression).map(({ when, place, vague }) => {
    const { pointers } = code.setting;
    if (place) return { when, value: pointers.addressOf(place, type) };
    const distance = code.unknown(vague.cause, vague.name, LINT, vague.operands, expression);
    const starts = vague.region.map((whole) => pointers.addressOf(whole, type));
    const [only] = starts;
    return { when, value: only && starts.length === 1 ? operation("+", type, only, distance) : { ...distance, type } };
  });
  return oneOf(values, type);
}

/** What `REF=` stores: an address, or 0. */
export function referenceTo(code: Lowering, expression: Expression, type: Type): Term {
  return expression.kind === "constant" && expression.value === 0n ? zeroOf(type) : addressOf(code, expression, type);
}
