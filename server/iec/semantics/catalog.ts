import { Failure } from "../../common/failure.ts";
import { addTo } from "../../common/groups.ts";
import { nearNames } from "../../common/names.ts";
import { listed } from "../../common/wording.ts";
import { EXCLUDED_SUFFIX } from "../model.ts";
import type { BoundApplication } from "./application.ts";
import { excludedAmong } from "./excluded.ts";
import type { Globals } from "./globals.ts";
import type { ProjectAnalysis } from "./index.ts";
import { inlineValues } from "./names.ts";
import { ancestorsOf, findMember, type IecSymbol, isLifecycle, isPin, qualifiedName } from "./symbols.ts";
import { typeName } from "./types.ts";

const catalogs = new WeakMap<Globals, IecSymbol[]>();

/** Every symbol of an application, owners before their members, in an order that only the declarations decide. */
export function allSymbols({ binding }: BoundApplication): IecSymbol[] {
  const known = catalogs.get(binding.globals);
  if (known) return known;
  const found: IecSymbol[] = [];
  catalogs.set(binding.globals, found);
  const visit = (symbol: IecSymbol | undefined): void => {
    if (!symbol) return;
    found.push(symbol);
    if (symbol.kind === "property") for (const accessor of [symbol.get, symbol.set]) visit(accessor);
    if (!("members" in symbol)) return;
    for (const member of symbol.members.values()) visit(member);
    for (const value of inlineValues.get(symbol)?.values() ?? []) visit(value);
  };
  for (const symbol of binding.globals.symbols) visit(symbol);
  return found;
}

/** The same for one declaration in every application that includes it. */
export function identityOf(symbol: IecSymbol): string {
  return `${symbol.path}\n${qualifiedName(symbol).toLowerCase()}`;
}

export function ownerOf(symbol: IecSymbol): IecSymbol | undefined {
  return "owner" in symbol ? symbol.owner : undefined;
}

export function describe(symbol: IecSymbol): { name: string; kind: string; type?: string; library?: string } {
  const type = "type" in symbol ? symbol.type : "result" in symbol ? symbol.result?.type : undefined;
  return { name: qualifiedName(symbol), kind: symbol.kind, type: type && typeName(type), library: symbol.library };
}

/** One thing that the user means, with the symbols that have to share its name. */
export interface Subject {
  symbol: IecSymbol;
  /** Itself in each application, what it overrides or implements, what overrides it, what shared code means by it in another application, and their result variables. */
  family: Set<IecSymbol>;
}

/** Finds `xRun`, `GVL.xRun`, `FB_Motor.Start.bOk`, `PRG.fbMotor.xRun` or an object's path. */
export function findSubject(analysis: ProjectAnalysis, name: string): Subject {
  const levels = name
    .toLowerCase()
    .split(/[./\\]/)
    .map((level) => level.trim())
    .filter(Boolean);
  const symbols = analysis.applications.flatMap(allSymbols).filter(isNameable);
  const namesakes = symbols.filter((symbol) => symbol.name.toLowerCase() === levels.at(-1));
  const own = namesakes.filter((symbol) => symbol.library === undefined);
  const dotted = levels.join(".");
  // As an expression, a path would be a division.
  const isPath = name.includes("/");
  const attempts = [
    () => own.filter((symbol) => qualifiedName(symbol).toLowerCase() === dotted),
    () => own.filter((symbol) => `.${levelsOf(symbol).join(".")}`.endsWith(`.${dotted}`)),
    () =>
      levels.length > 1 && !isPath
        ? analysis.applications.flatMap((application) => application.symbolAt(name) ?? [])
        : [],
    () => own.filter((symbol) => isSubsequence(levels, levelsOf(symbol))),
    () => namesakes.filter((symbol) => isSubsequence(levels, levelsOf(symbol))),
  ];
  for (const attempt of attempts) {
    const hits = attempt();
    const [symbol] = hits;
    if (!symbol) continue;
    const family = familyOf(analysis, symbol);
    if (hits.every((hit) => family.has(hit))) return { symbol, family };
    throw new Failure("ambiguous_name", `"${name}" could be: ${listNames(hits)}.`, "Name one of them.");
  }
  const last = levels.at(-1) ?? "";
  const near = nearNames(last, new Set(symbols.map((symbol) => symbol.name)));
  const meant = near.flatMap((each) => symbols.filter((symbol) => symbol.name === each));
  const remedy = meant.length > 0 ? `Did you mean ${listNames(meant)}?` : "For a library's names, use search_code.";
  const excluded = excludedAmong(
    analysis.project,
    levels.map((level) => level.replace(EXCLUDED_SUFFIX, "")),
  );
  const cause = excluded ? ` ${excluded.path} is excluded from the build, so only search_code looks into it.` : "";
  throw new Failure("not_found", `The project declares no "${name}".${cause}`, remedy);
}

function isNameable(symbol: IecSymbol): boolean {
  return symbol.kind !== "accessor" && !(symbol.kind === "variable" && symbol.section === "RESULT");
}

function levelsOf(symbol: IecSymbol): string[] {
  const levels = symbol.path.toLowerCase().split(/[./]/);
  return symbol.kind === "variable" || symbol.kind === "enum_value" ? [...levels, symbol.name.toLowerCase()] : levels;
}

function isSubsequence(wanted: string[], levels: string[]): boolean {
  let matched = 0;
  for (const level of levels) if (level === wanted[matched]) matched++;
  return matched === wanted.length;
}

/** Short names where they tell the symbols apart, else paths. */
function listNames(symbols: readonly IecSymbol[]): string {
  const distinct = [...new Map(symbols.map((symbol) => [identityOf(symbol), symbol])).values()];
  const short = distinct.map(qualifiedName);
  const withPath = (symbol: IecSymbol) =>
    symbol.kind === "variable" || symbol.kind === "enum_value" ? `${symbol.path}.${symbol.name}` : symbol.path;
  const names = new Set(short).size === short.length ? short : distinct.map(withPath);
  return listed(names);
}

function familyOf(analysis: ProjectAnalysis, symbol: IecSymbol): Set<IecSymbol> {
  const owner = ownerOf(symbol);
  const key = symbol.name.toLowerCase();
  if (isPin(symbol) && owner?.kind === "method") {
    const methods = [...familyOf(analysis, owner)];
    return new Set(methods.flatMap((method) => (method.kind === "method" && method.members.get(key)) || []));
  }
  const namesakes = analysis.applications.flatMap(allSymbols).filter((other) => other.name.toLowerCase() === key);
  const identities = new Set([identityOf(symbol)]);
  const links = owner && "interfaces" in owner && symbol.kind !== "variable" ? overrides(analysis, key) : [];
  if (analysis.applications.length > 1) links.push(...sharedUses(analysis, new Set(namesakes)));
  for (let size = 0; size !== identities.size; ) {
    size = identities.size;
    for (const link of links)
      if (link.some((each) => identities.has(each))) for (const each of link) identities.add(each);
  }
  const family = new Set(namesakes.filter((other) => identities.has(identityOf(other))));
  for (const member of [...family]) {
    const routines = member.kind === "property" ? [member.get, member.set] : "result" in member ? [member] : [];
    for (const routine of routines) if (routine?.result) family.add(routine.result);
  }
  return family;
}

/** Code outside the applications is compiled into each, so one word in it may mean a symbol of each. */
function sharedUses(analysis: ProjectAnalysis, namesakes: Set<IecSymbol>): string[][] {
  const meanings = new Map<string, string[]>();
  for (const { references } of analysis.applications.flatMap(({ findings }) => findings)) {
    for (const { symbol, path, part, start, indirect } of references) {
      if (namesakes.has(symbol) && !indirect) addTo(meanings, `${path}\n${part}\n${start}`, identityOf(symbol));
    }
  }
  return [...meanings.values()].filter((link) => new Set(link).size > 1);
}

/** For each block, the members of this name that stand for each other in it. */
function overrides(analysis: ProjectAnalysis, key: string): string[][] {
  if (isLifecycle(key)) return [];
  const blocks = analysis.applications.flatMap(({ symbols }) => symbols.filter((symbol) => "interfaces" in symbol));
  return blocks.flatMap((block) => {
    const members = [findMember(block, key), ...ancestorsOf(block).map((ancestor) => ancestor.members.get(key))];
    const link = members.flatMap((member) => (member && member.kind !== "variable" ? identityOf(member) : []));
    return link.length > 1 ? [link] : [];
  });
}
