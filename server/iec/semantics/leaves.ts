import { allVariables, type Variable } from "./symbols.ts";
import type { Dimension, Type } from "./types.ts";

/** A value or a part of one, named as a watch window needs it. */
export interface Part {
  name: string;
  type: Type;
  /** The innermost variable on the way to it. */
  variable?: Variable;
}

/** What a call brings along has no value between cycles, and what nobody declared has no name on the controller. */
export function isLasting({ section, implicit, name }: Variable): boolean {
  return section !== "VAR_TEMP" && section !== "VAR_IN_OUT" && !(implicit && name.startsWith("__"));
}

/** The fields, variables or elements one level down. Never a property, since reading one runs its code. */
export function* partsOf({ name, type, variable }: Part): Generator<Part> {
  if (type.kind === "array" && type.bounds === "fixed") {
    for (const indexes of indexesIn(type.dimensions))
      yield { name: `${name}[${indexes}]`, type: type.element, variable };
  } else if ("variables" in type) {
    for (const inner of allVariables(type))
      if (isLasting(inner)) yield { name: `${name}.${inner.name}`, type: inner.type, variable: inner };
  }
}

function* indexesIn([first, ...rest]: readonly Dimension[], before = ""): Generator<string> {
  for (let index = first?.low ?? 0; first && index <= first.high; index++) {
    if (rest.length === 0) yield `${before}${index}`;
    else yield* indexesIn(rest, `${before}${index},`);
  }
}

/**
 * The single values below `part`, lazily and in order of declaration. Pointers, references, interfaces and what we
 * cannot look into (a library's type, an array of unknown size) are leaves too; `isElementary` tells them apart.
 */
export function* leavesOf(part: Part, within: readonly Type[] = []): Generator<Part> {
  const { type } = part;
  const opens = type.kind === "array" ? type.bounds === "fixed" : "variables" in type && type.kind !== "interface";
  if (!opens || within.includes(type)) return yield part;
  const inside = [...within, type];
  for (const inner of partsOf(part)) {
    // The private state of a library's block differs between its versions.
    if (!(inner.variable?.library && inner.variable.section === "VAR")) yield* leavesOf(inner, inside);
  }
}

export function isElementary({ kind }: Type): boolean {
  return ["bool", "int", "real", "time", "string", "enum"].includes(kind);
}
