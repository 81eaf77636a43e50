import { DAY } from "../nanoseconds.ts";
import { hasAttribute } from "../semantics/symbols.ts";
import { type StringType, type TimeType, type Type, typeName, ULINT } from "../semantics/types.ts";
import { formatTime, parseTime } from "../time-values.ts";
import { formatValue, parseInteger, type Value, type ValueType } from "../values.ts";
import type { Memory } from "./memory.ts";
import { addressCode, scalarFor, unseen } from "./places.ts";
import { type Code, convertScalar, enumMemberOf, fromRaw, isBig, type Raw, scalarOf, valueTypeOf } from "./scalars.ts";
import { Refusal, type Unit } from "./unit.ts";

export function convert(unit: Unit, code: Code, from: Type, to: Type): Code {
  for (const type of [from, to]) if (type.kind === "unknown") throw new Refusal(unseen(type.name));
  if (to.kind === "string")
    return from.kind === "string" && from.wide === to.wide ? code : toText(unit, code, from, to);
  if (from.kind === "string") return fromText(unit, code, from, to);
  if (from.kind === "time" && to.kind === "time") return betweenTimes(code, from, to);
  const [source, target] = [scalarOf(from), scalarOf(to)];
  // An instance as an interface, and a derived type as its base, are the same address.
  return source && target ? convertScalar(code, source, target) : code;
}

/** The same span of time in another type's unit. `adjust` works on it as a bigint of nanoseconds. */
export function rescale(code: Code, from: TimeType, to: TimeType, adjust?: (nanoseconds: Code) => Code): Code {
  if (from.unit === to.unit && !adjust) return convertScalar(code, scalarFor(from), scalarFor(to));
  const nanoseconds = `(${convertScalar(code, scalarFor(from), ULINT)}*${from.unit}n)`;
  return convertScalar(`(${adjust?.(nanoseconds) ?? nanoseconds}/${to.unit}n)`, ULINT, scalarFor(to));
}

function betweenTimes(code: Code, from: TimeType, to: TimeType): Code {
  const [source, target] = [from, to].map((type) => valueTypeOf(type)?.family);
  if (source === "date_time" && target === "time_of_day") return rescale(code, from, to, (ns) => `(${ns}%${DAY}n)`);
  if (source === "date_time" && target === "date") return rescale(code, from, to, (ns) => `(${ns}/${DAY}n*${DAY}n)`);
  if (source?.startsWith("date") === target?.startsWith("date")) return rescale(code, from, to);
  return convertScalar(code, scalarFor(from), scalarFor(to));
}

function elementary(type: Type): ValueType {
  const found = valueTypeOf(type);
  if (!found) throw new Refusal(`${typeName(type)} cannot be converted to or from a string.`);
  return found;
}

function textOf(value: Value, type: Type, form: ValueType): string {
  if (typeof value === "string") return value;
  const member = type.kind === "enum" && hasAttribute(type, "to_string") && enumMemberOf(value, type);
  if (member) return member;
  const text = formatValue(value, form);
  if (type.kind === "time") return text.replace(/#.*/, `#${formatTime(BigInt(value), form, true)}`);
  return type.kind === "real" ? text.replace(/E\+?/, "e") : text;
}

function toText(unit: Unit, code: Code, from: Type, to: StringType): Code {
  const form = elementary(from);
  const write = (memory: Memory, address: Raw, raw: Raw) =>
    memory.writeString(Number(address), textOf(fromRaw(raw, from, memory), from, form), to.wide, to.length);
  return unit.compilation.hook(write, addressCode(unit.slot(to)), code);
}

/** A controller reads as much of a number as there is, and gives 0 for none. */
function numberIn(text: string, form: ValueType): Raw {
  const body = text.trim().replace(/^[a-z_]+#/i, "");
  if (form.family === "bool") return Number(/^true$/i.test(body));
  if (form.family === "real") return Number.parseFloat(body) || 0;
  if (form.family !== "integer") return parseTime(body, form) ?? 0n;
  return parseInteger(/^[+-]?(16#[\da-f_]+|8#[0-7_]+|2#[01_]+|\d[\d_]*)/i.exec(body)?.[0] ?? "") ?? 0n;
}

function fromText(unit: Unit, code: Code, from: StringType, to: Type): Code {
  const [form, scalar] = [elementary(to), scalarFor(to)];
  const read = (memory: Memory, address: Raw): Raw => {
    const raw = numberIn(memory.readString(Number(address), from.wide), form);
    if (typeof raw === "number") return scalar.bits === 32 ? Math.fround(raw) : raw;
    const cut = scalar.signed ? BigInt.asIntN(scalar.bits, raw) : BigInt.asUintN(scalar.bits, raw);
    return isBig(scalar) ? cut : Number(cut);
  };
  return unit.compilation.hook(read, code);
}
