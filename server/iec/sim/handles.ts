import { Failure } from "../../common/failure.ts";
import { sameName } from "../../common/names.ts";
import type { Expression } from "../semantics/bound.ts";
import { qualifierOf } from "../semantics/enum-names.ts";
import { type Type, typeName } from "../semantics/types.ts";
import { formatReadBack, parseValue, type Value, type ValueType } from "../values.ts";
import type { Compilation, Compiled, Linked } from "./compilation.ts";
import { JsFunction, Refusal } from "./js-function.ts";
import { Stop } from "./memory.ts";
import { load, placeOf, store } from "./places.ts";
import { enumMemberOf, fromRaw, isBig, scalarOf, valueTypeOf } from "./scalars.ts";
import { findNode } from "./tree.ts";
import type { Handle } from "./types.ts";

const WATCHABLE = new Set(["constant", "variable", "member", "index", "bits", "deref", "address", "convert"]);

const unknownVariable = (text: string, why: string): Failure =>
  new Failure("unknown_variable", `${text}: ${why}`, "Check the name and the indexes.");

/** The elementary variable or constant that the text names. */
export function watchable(compilation: Compilation, text: string): { expression: Expression; form: ValueType } {
  const unknown = (why: string) => unknownVariable(text, why);
  const { expression, problems } = compilation.application.bindExpression(text);
  const error = problems.find(({ severity }) => severity === "error");
  if (error) throw unknown(error.message);
  const { type } = expression;
  if (
    type.kind === "unknown" ||
    expression.kind === "convert" ||
    findNode(expression, ({ kind }) => !WATCHABLE.has(kind))
  )
    throw unknown("it is no variable of the application.");
  const form = valueTypeOf(type);
  if (!form)
    throw new Failure(
      "not_elementary",
      `${text} is of type ${typeName(type)}.`,
      "Name one of its members or elements.",
    );
  return { expression, form };
}

/** Compiles a reader and a writer for one variable of a linked application. */
export function handleFor(compilation: Compilation, linked: Linked, text: string): Handle {
  const { expression, form } = watchable(compilation, text);
  const { type } = expression;
  const { memory } = linked;
  const scalar = scalarOf(type);
  const toRaw = (value: Value) => (scalar && isBig(scalar) ? BigInt(value) : Number(value));
  const handle = (get: Handle["get"], set: Handle["set"]): Handle => ({
    type: form,
    typeName: typeName(type),
    get,
    set,
    read: () => readBack(get(), type, form),
    parse: (literal) => parseLiteral(literal, type, form),
  });
  if (expression.kind === "constant") {
    const { value } = expression;
    const refuse = () => {
      throw new Failure("bad_value", `${text} is a constant.`, "Change its declaration instead.");
    };
    return handle(() => (typeof value === "string" ? value : fromRaw(toRaw(value), type, memory)), refuse);
  }

  const accessor = (writes: boolean) => {
    const unit = new JsFunction(compilation, { object: text, part: "implementation", source: text });
    const place = placeOf(unit, expression);
    unit.parameters.push("value");
    return writes ? unit.finish(store(unit, place, "value")) : unit.finish("", load(place));
  };
  const explained = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (cause) {
      throw cause instanceof Refusal || cause instanceof Stop ? unknownVariable(text, cause.message) : cause;
    }
  };
  const [read, write] = explained(() => linked.evaluate([accessor(false), accessor(true)])) as [Compiled, Compiled];
  const put = (value: Value) =>
    type.kind === "string"
      ? memory.writeString(Number(read()), String(value), type.wide, type.length)
      : write(toRaw(value));
  return handle(
    () => fromRaw(explained(read), type, memory),
    (value) => void explained(() => put(value)),
  );
}

function readBack(value: Value, type: Type, form: ValueType): string {
  const member = enumMemberOf(value, type);
  return member && type.kind === "enum" ? `${qualifierOf(type)}.${member}` : formatReadBack(value, form);
}

function parseLiteral(literal: string, type: Type, form: ValueType): Value {
  const name = /^(?:[\w.]+[.#])?([a-z_]\w*)$/i.exec(literal.trim().replace(/^(\w+#)?16#.*/, ""))?.[1];
  if (type.kind !== "enum" || name === undefined) return parseValue(literal, form);
  const qualifier = literal.trim().split(/[.#]/).at(-2);
  const isOwn = qualifier === undefined || sameName(qualifier, qualifierOf(type));
  const value = isOwn ? type.members.get(name.toLowerCase())?.value : undefined;
  if (value !== undefined) return parseValue(String(value), form);
  const members = [...type.members.values()].map((member) => member.name);
  throw new Failure("bad_value", `${literal} is no member of ${type.name}.`, `Give one of ${members.join(", ")}.`);
}
