import { nearNames } from "../../common/names.ts";
import type { Name } from "../syntax/ast.ts";
import type { Expression, Unknown } from "./bound.ts";
import type { Container, Scope } from "./scope.ts";
import { isCapitals, isSlip, numberedAlike, sameStem } from "./spelling.ts";
import { hasAttribute, type IecSymbol, interfacesOf, isPartlyUnknown, qualifiedName } from "./symbols.ts";

/** How a name is used. An `argument` goes to a pin, where a library's axis or constant is common. */
export type Role = "value" | "argument" | "call" | "type" | "qualifier";

/** Namespaces and objects that the IDE provides to every application. */
const PROVIDED = /^(__|ioconfig_|iodrv|visu|constants$|global_version$|currentvisu$|currentlanguage$|pvoid$|version$)/;

export function membersOf(container: Container): IecSymbol[] {
  const found: IecSymbol[] = [...container.members.values()];
  if (container.kind === "enum") return found;
  if (container.kind === "interface") for (const base of interfacesOf(container)) found.push(...base.members.values());
  return "base" in container && container.base ? [...found, ...membersOf(container.base)] : found;
}

function suits(symbol: IecSymbol, role: Role): boolean {
  const isType = ["function_block", "interface", "struct", "union", "enum", "alias"].includes(symbol.kind);
  if (role === "type") return isType;
  if (role === "qualifier") return !["function", "method", "action", "enum_value"].includes(symbol.kind);
  if (role === "call") return !isType && symbol.kind !== "list" && symbol.kind !== "enum_value";
  return isType || ["variable", "property", "enum_value", "transition"].includes(symbol.kind);
}

function needsQualifier(symbol: IecSymbol): boolean {
  return "owner" in symbol && symbol.owner !== undefined && hasAttribute(symbol.owner, "qualified_only");
}

function suggestion(names: string[]): string {
  return names.length > 0 ? ` Did you mean ${names.map((name) => `'${name}'`).join(" or ")}?` : "";
}

/**
 * A plain name that nothing declares. It is an error when no unseen code can supply it, or when it is a slip
 * of a name that the project declares. Otherwise it goes unchecked.
 */
export function unresolvedName(scope: Scope, name: Name, role: Role): Unknown {
  const { globals, container, block } = scope;
  const key = name.text.toLowerCase();
  if (scope.library !== undefined || globals.implicit.has(key) || PROVIDED.test(key)) return scope.unseen(name);
  scope.findings.misses.push(key);
  const fail = (advice: string) =>
    role === "type"
      ? scope.fail(name, "unknown_type", `Unknown type '${name.text}'.${advice}`)
      : scope.fail(name, "unknown_name", `'${name.text}' is not declared.${advice}`);

  const levels = role === "type" ? [] : [...new Set([container, block])];
  const local = levels.flatMap((level) => (level ? membersOf(level) : [])).filter((symbol) => suits(symbol, role));
  const global = globals.spelling.near(key).filter((symbol) => suits(symbol, role));
  const inherits = container?.incomplete || (block !== undefined && isPartlyUnknown(block));
  const capitals = isCapitals(name.text);
  const plain = (role === "value" || role === "argument") && !capitals;
  // Even a qualified-only library can pass on the namespace of another.
  const mayBeNamespace = role === "qualifier" && globals.surroundings.libraries.some(({ seen }) => !seen);
  const mayBeUnseen =
    inherits || mayBeNamespace || globals.open || (!globals.surroundings.listed && !(plain && role === "value"));

  const namesake = global.find((symbol) => symbol.name.toLowerCase() === key);
  if (namesake && !inherits && !(mayBeUnseen && capitals && namesake.kind === "enum_value")) {
    const library = globals.surroundings.libraries.find(({ name }) => name === namesake.library);
    if (needsQualifier(namesake)) return fail(` Write '${qualifiedName(namesake)}': it is qualified_only.`);
    if (library) return fail(` ${library.name} is qualified-only: put its namespace before the name.`);
  }
  const inReach = [...local, ...global.filter((symbol) => !needsQualifier(symbol))];
  if (!mayBeUnseen) {
    const names = inReach.map((symbol) => symbol.name);
    return fail(suggestion(nearNames(name.text, names, 2)));
  }
  const extended = (symbol: IecSymbol) =>
    plain && role === "value" && !inherits && symbol.name.length > 2 && key.startsWith(symbol.name.toLowerCase());
  const isSibling = (symbol: IecSymbol) =>
    inherits
      ? sameStem(name.text, symbol.name)
      : !(plain && role === "value") && global.includes(symbol) && numberedAlike(name.text, symbol.name);
  const meant =
    inReach.find((symbol) => symbol.library === undefined && isSlip(name.text, symbol.name) && !isSibling(symbol)) ??
    local.find(extended);
  if (meant) return fail(suggestion([meant.name]));
  if (plain && role === "value" && !inherits) {
    scope.warn(name, "undeclared", `'${name.text}' is not declared in the project. Only a library could supply it.`);
  }
  return scope.unseen(name);
}

/** A member or pin that its owner does not have, as far as we can see. */
export function unresolvedMember(
  scope: Scope,
  name: Name,
  owner: Container,
  what: "member" | "input" | "output",
  candidates: readonly IecSymbol[],
  operands: Expression[] = [],
): Unknown {
  const hasMore = owner.incomplete || ("base" in owner && owner.kind !== "enum" && isPartlyUnknown(owner));
  if (hasMore && !candidates.some((symbol) => isSlip(name.text, symbol.name) && !sameStem(name.text, symbol.name)))
    return scope.unseen(name, operands);
  const names = candidates.map((symbol) => symbol.name);
  const near = suggestion(nearNames(name.text, names, 2));
  const advice = near || (what !== "member" && names.length > 0 ? ` It has ${names.slice(0, 12).join(", ")}.` : "");
  const code = what === "member" ? "unknown_member" : "unknown_pin";
  return scope.fail(name, code, `'${name.text}' is no ${what} of '${owner.name}'.${advice}`, operands);
}
