import { Failure } from "../common/failure.ts";
import type { JsonSchema } from "../tools/arguments.ts";

/** How the words after a flag become an argument. */
export type Shape = "text" | "number" | "switch" | "list" | "pairs" | "json";

export function shapeOf(schema: JsonSchema): Shape {
  const types = (schema.anyOf ?? [schema]).flatMap((option) => option.type ?? []);
  if (types.includes("array")) return "list";
  if (types.includes("object")) return "pairs";
  if (types.length !== 1) return "json";
  if (types[0] === "boolean") return "switch";
  return types[0] === "string" ? "text" : "number";
}

export const PLACEHOLDER: Record<Shape, string> = {
  text: "<text>",
  number: "<number>",
  switch: "[true|false]",
  list: "<items...>",
  pairs: "<name=value...>",
  json: "<value>",
};

/** Turns what was typed into an argument. What does not fit is passed on, for the tool's schema to name. */
export function toArgument(name: string, schema: JsonSchema, typed: string | string[] | boolean): unknown {
  const shape = shapeOf(schema);
  if (typeof typed === "boolean" || shape === "text") return typed;
  if (!Array.isArray(typed)) return jsonOrText(typed);

  const [first = ""] = typed;
  // Pragmas start with a brace too, but JSON goes on with a quote.
  if (typed.length === 1 && /^\s*(\[|\{\s*["}])/.test(first)) {
    const parsed = parseJson(name, first);
    return shape === "list" && !Array.isArray(parsed) ? [parsed] : parsed;
  }
  if (shape === "pairs") return Object.fromEntries(typed.map((pair) => splitPair(name, pair)));
  const items = (schema.anyOf ?? [schema]).find((option) => option.type === "array")?.items as JsonSchema | undefined;
  return items && shapeOf(items) !== "text" ? typed.map(jsonOrText) : typed;
}

/** The value stays text, so that a 64-bit integer keeps its digits. */
function splitPair(name: string, pair: string): [string, string] {
  const [, key, value] = /^(.+?)\s*:?=\s*(.*)$/s.exec(pair) ?? [];
  if (key !== undefined && value !== undefined) return [key, value];
  throw new Failure("invalid_arguments", `--${name}: "${pair}" has no "=".`, "Write NAME=VALUE, or one JSON object.");
}

function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = (error as SyntaxError).message;
    throw new Failure("invalid_arguments", `--${name} is not valid JSON: ${cause}`, "Put the JSON in single quotes.");
  }
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(/^(true|false)$/i.test(text) ? text.toLowerCase() : text);
  } catch {
    return text;
  }
}
