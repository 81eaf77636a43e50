import { type Command, Option } from "commander";
import { Failure } from "../common/failure.ts";
import { inputSchema, type JsonSchema } from "../tools/arguments.ts";
import type { Tool } from "../tools/tool.ts";

/** How the words after a flag become an argument. */
type Shape = "text" | "number" | "switch" | "list" | "pairs" | "json";

function shapeOf(schema: JsonSchema): Shape {
  const types = (schema.anyOf ?? [schema]).flatMap((option) => option.type ?? []);
  if (types.includes("array")) return "list";
  if (types.includes("object")) return "pairs";
  if (types.length !== 1) return "json";
  if (types[0] === "boolean") return "switch";
  return types[0] === "string" ? "text" : "number";
}

/** Such a flag may stand alone, for `true`. */
function isListOrAll(schema: JsonSchema): boolean {
  return shapeOf(schema) === "list" && (schema.anyOf ?? []).some(({ type }) => type === "boolean");
}

const PLACEHOLDER: Record<Shape, string> = {
  text: "<text>",
  number: "<number>",
  switch: "[true|false]",
  list: "<items...>",
  pairs: "<name=value...>",
  json: "<value>",
};

type Typed = string | string[] | boolean | undefined;

/** Gives `command` the tool's arguments as flags. The function that it returns reads them after parsing. */
export function defineToolFlags(command: Command, tool: Tool): () => Record<string, unknown> {
  const { properties = {}, required = [] } = inputSchema(tool);
  const schemas = properties as Record<string, JsonSchema>;
  const flags = new Map<string, Option[]>();
  const positionals = positionalsOf(tool, schemas, required);

  for (const name of positionals) {
    const schema = schemas[name] ?? {};
    const isMany = PLACEHOLDER[shapeOf(schema)].includes("...");
    command.argument(isMany ? `[${name}...]` : `[${name}]`, describe(schema, required.includes(name)));
  }
  for (const [name, schema] of Object.entries(schemas)) {
    const placeholder = isListOrAll(schema) ? "[items...]" : PLACEHOLDER[shapeOf(schema)];
    const help = describe(schema, required.includes(name));
    const options = [...new Set([name, name.replaceAll("_", "-")])].map((spelling) =>
      new Option(`--${spelling} ${placeholder}`, help).hideHelp(spelling !== name),
    );
    for (const option of options) {
      // Left alone, a flag's second value would replace its first in silence.
      if (!option.variadic) option.argParser((text, earlier) => (earlier === undefined ? text : refuseTwice(name)));
      command.addOption(option);
    }
    flags.set(name, options);
  }

  return () => {
    const args: Record<string, unknown> = {};
    for (const [name, options] of flags) {
      const given: Typed[] = options.map((option) => command.getOptionValue(option.attributeName()));
      const place = positionals.indexOf(name);
      if (place >= 0 && place < command.args.length) given.push(command.processedArgs[place]);
      const [typed, again] = given.filter((value) => value !== undefined);
      if (again !== undefined) refuseTwice(name);
      if (typed !== undefined) args[name] = toArgument(name, schemas[name] ?? {}, typed);
    }
    return args;
  };
}

/** The main argument, and after a single text the other required texts, as in `rename OLD NEW`. */
function positionalsOf({ positional }: Tool, schemas: Record<string, JsonSchema>, required: string[]): string[] {
  if (positional === undefined) return [];
  const isText = (name: string) => shapeOf(schemas[name] ?? {}) === "text";
  return [positional, ...required.filter((name) => name !== positional && isText(name) && isText(positional))];
}

function refuseTwice(name: string): never {
  throw new Failure("invalid_arguments", `"${name}" is given twice.`, "Give it once.");
}

function describe(schema: JsonSchema, required: boolean): string {
  const notes = [
    required && "required",
    schema.enum?.join(", "),
    schema.default !== undefined && `default: ${JSON.stringify(schema.default)}`,
  ].filter(Boolean);
  return [schema.description, notes.length > 0 && `(${notes.join("; ")})`].filter(Boolean).join(" ");
}

/** Turns what was typed into an argument. What does not fit is passed on, for the tool's schema to name. */
function toArgument(name: string, schema: JsonSchema, typed: string | string[] | boolean): unknown {
  const shape = shapeOf(schema);
  if (typeof typed === "boolean" || shape === "text") return typed;
  // As a number, a 64-bit integer would lose digits.
  if (!Array.isArray(typed)) return shape === "json" && /^-?\d{16,}$/.test(typed) ? typed : jsonOrText(typed);

  const [first = ""] = typed;
  if (typed.length === 1 && isListOrAll(schema) && /^(true|false)$/i.test(first)) return jsonOrText(first);
  const items = (schema.anyOf ?? [schema]).find((option) => option.type === "array")?.items as JsonSchema | undefined;
  const isTextList = items !== undefined && shapeOf(items) === "text";
  // Pragmas start with a brace too, and folders like `[01] Pumps` with a bracket, but JSON goes on with a quote.
  const isName = isTextList && /^\s*\[[^"',\]]+\]/.test(first);
  if (typed.length === 1 && !isName && /^\s*(\[|\{\s*["}])/.test(first)) {
    const parsed = parseJson(name, first);
    return shape === "list" && !Array.isArray(parsed) ? [parsed] : parsed;
  }
  if (typed.length === 1 && schema.anyOf?.some(({ type }) => type === "string")) return first;
  if (shape === "pairs") return readPairs(name, typed);
  return items && !isTextList ? typed.map(jsonOrText) : typed;
}

/** The values stay text, so that a 64-bit integer keeps its digits. */
function readPairs(name: string, words: string[]): Record<string, string> {
  const pairs = new Map<string, string>();
  for (const word of words) {
    const [, key, value = ""] = /^(.+?)\s*:?=\s*(.*)$/s.exec(word) ?? [];
    if (key === undefined)
      throw new Failure(
        "invalid_arguments",
        `--${name}: "${word}" has no "=".`,
        "Write NAME=VALUE, or one JSON object.",
      );
    if (pairs.has(key)) refuseTwice(key);
    pairs.set(key, value);
  }
  return Object.fromEntries(pairs);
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
