import { nearNames } from "../../common/names.ts";
import type { Name } from "../syntax/ast.ts";
import type { Expression, Unknown } from "./bound.ts";
import { type Container, contentsOf, type Scope } from "./scope.ts";
import { isCapitals, isSlip, isVariant, lacksPrefix, numberedAlike, sameStem } from "./spelling.ts";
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

function isConditional(owner: Container | undefined, key: string): boolean {
  if (!owner) return false;
  return owner.conditional?.has(key) || ("base" in owner && owner.kind !== "enum" && isConditional(owner.base, key));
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

/** Whether the symbol has these members or pins. Undefined when there are none, or its type cannot be seen. */
function offers(symbol: IecSymbol, follows: readonly Name[]): boolean | undefined {
  let holder = "type" in symbol ? symbol.type : symbol;
  if (holder.kind === "reference") holder = holder.target;
  if (follows.length === 0 || ["unknown", "any", "int"].includes(holder.kind)) return undefined;
  if (!("members" in holder)) return false;
  const names = new Set(membersOf(holder).map(({ name }) => name.toLowerCase()));
  return follows.every(({ text }) => names.has(text.toLowerCase()));
}

/** A name that looks like a mistake, though unseen code may declare it. */
function doubt(scope: Scope, name: Name, advice: string, operands: Expression[] = []): Unknown {
  scope.warn(name, "possible_typo", `'${name.text}' is not declared, unless a library declares it.${advice}`);
  return scope.unseen(name, operands);
}

/**
 * A plain name that nothing declares. It is an error when no unseen code can supply it, or when it is a slip
 * of the project's own name that no library would choose. Otherwise it goes unchecked.
 */
export function unresolvedName(scope: Scope, name: Name, role: Role, follows: readonly Name[] = []): Unknown {
  const { globals, container, block } = scope;
  const key = name.text.toLowerCase();
  if (scope.library !== undefined || globals.implicit.has(key) || PROVIDED.test(key)) return scope.unseen(name);
  if (isConditional(container, key) || isConditional(block, key)) return scope.unseen(name);
  scope.findings.misses.push(key);
  const fail = (advice: string) =>
    role === "type"
      ? scope.fail(name, "unknown_type", `Unknown type '${name.text}'.${advice}`)
      : scope.fail(name, "unknown_name", `'${name.text}' is not declared.${advice}`);

  const levels = role === "type" ? [] : [...new Set([container, block])];
  const local = levels.flatMap((level) => (level ? membersOf(level) : [])).filter((symbol) => suits(symbol, role));
  const global = globals.spelling.near(key).filter((symbol) => suits(symbol, role));
  // What is said below rests on their declarations.
  for (const symbol of global) scope.findings.lookups.add(symbol.name.toLowerCase()).add(contentsOf(symbol.name));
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
    if (needsQualifier(namesake)) {
      const advice = ` Write '${qualifiedName(namesake)}': it is qualified_only.`;
      // What libraries offer by a plain name is constants and enum values, and projects copy those.
      const isConstant = namesake.kind !== "variable" || namesake.constant;
      return globals.open && (isConstant || capitals) ? doubt(scope, name, advice) : fail(advice);
    }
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
  // A short name in capitals, such as GVL, gives itself away by its members.
  const isSlipOf = (symbol: IecSymbol) =>
    isSlip(isCapitals(symbol.name) && offers(symbol, follows) ? key : name.text, symbol.name);
  const slips = inReach.filter((symbol) => symbol.library === undefined && isSlipOf(symbol) && !isSibling(symbol));
  const isCertain = (symbol: IecSymbol) => {
    const fits = offers(symbol, follows);
    if (fits !== undefined) return fits;
    if (lacksPrefix(name.text, symbol.name)) return false;
    const isVariable =
      symbol.kind === "variable" && !symbol.constant && !inherits && (role !== "qualifier" || follows.length === 0);
    return isVariable || !isVariant(name.text, symbol.name);
  };
  const meant = slips.find(isCertain);
  if (meant) return fail(suggestion([meant.name]));
  const perhaps = slips.find((symbol) => offers(symbol, follows) !== false) ?? local.find(extended);
  if (perhaps) return doubt(scope, name, suggestion([perhaps.name]));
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
  if (isConditional(owner, name.text.toLowerCase())) return scope.unseen(name, operands);
  const hasMore = owner.incomplete || ("base" in owner && owner.kind !== "enum" && isPartlyUnknown(owner));
  if (hasMore) {
    const slips = candidates.filter((symbol) => isSlip(name.text, symbol.name) && !sameStem(name.text, symbol.name));
    if (!slips[0]) return scope.unseen(name, operands);
    if (slips.every((symbol) => isVariant(name.text, symbol.name)))
      return doubt(scope, name, suggestion([slips[0].name]), operands);
  }
  const names = candidates.map((symbol) => symbol.name);
  const near = suggestion(nearNames(name.text, names, 2));
  const advice = near || (what !== "member" && names.length > 0 ? ` It has ${names.slice(0, 12).join(", ")}.` : "");
  const code = what === "member" ? "unknown_member" : "unknown_pin";
  return scope.fail(name, code, `'${name.text}' is no ${what} of '${owner.name}'.${advice}`, operands);
}
