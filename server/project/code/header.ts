import { Failure } from "../../common/failure.ts";
import { sameName } from "../../common/names.ts";
import type { ObjectKind } from "../../iec/model.ts";
import { MODIFIERS } from "../../iec/syntax/lexical.ts";
import type { Content } from "../entry.ts";

export interface Header {
  /** In upper case. */
  keyword: string;
  name: string;
  /** For a `TYPE`: its member of the IDE's `DutType`. */
  variant?: "Structure" | "Union" | "Enumeration" | "Alias";
}

const KEYWORDS: Partial<Record<ObjectKind, string[]>> = {
  pou: ["PROGRAM", "FUNCTION_BLOCK", "FUNCTION"],
  dut: ["TYPE"],
  interface: ["INTERFACE"],
  method: ["METHOD"],
  property: ["PROPERTY"],
};

const HEADERS = Object.values(KEYWORDS).flat();
const MODIFIER = new RegExp(`^(${MODIFIERS})$`, "i");

/** The first words of a declaration. Listing a project needs no more, so this does without the parser. */
function* words(text: string): Generator<string, undefined> {
  let depth = 0;
  const comment = /\(\*|\*\)/g;
  const code =
    /\(\*|\/\/.*|\{(?:'[^'\n]*'|[^}'])*\}|\{[^}]*\}?|'(?:\$.|[^'$\n])*'|"(?:\$.|[^"$\n])*"|[\p{L}\p{N}_]+|\S/gu;
  for (let at = 0; ; ) {
    const pattern = depth > 0 ? comment : code;
    pattern.lastIndex = at;
    const word = pattern.exec(text)?.[0];
    if (word === undefined) return;
    at = pattern.lastIndex;
    if (word === "(*") depth++;
    else if (depth > 0) depth--;
    else if (!word.startsWith("//") && !word.startsWith("{")) yield word;
  }
}

export function headerOf(declaration: string): Header | undefined {
  const source = words(declaration);
  const next = () => source.next().value ?? "";
  const keyword = next().toUpperCase();
  if (!HEADERS.includes(keyword)) return undefined;
  let name = next();
  while (MODIFIER.test(name)) name = next();
  if (keyword !== "TYPE") return { keyword, name };
  for (let word = next(); word && word !== ":"; ) word = next();
  const variants = { STRUCT: "Structure", UNION: "Union", "(": "Enumeration" } as const;
  return { keyword, name, variant: variants[next().toUpperCase() as keyof typeof variants] ?? "Alias" };
}

/** The IDE stores any text as a declaration, so we check that it declares this very object. */
export function checkHeader({ name, kind, declaration: old }: Content, declaration: string): void {
  const header = headerOf(declaration);
  const allowed = KEYWORDS[kind];
  const refuse = (message: string, remedy: string) => new Failure("bad_header", message, remedy);
  if (!allowed) {
    if (!header) return;
    throw refuse(`${name} is no ${header.keyword}.`, "Its declaration holds only variable blocks, with no header.");
  }
  const oldKeyword = headerOf(old ?? "")?.keyword;
  const expected = oldKeyword && allowed.includes(oldKeyword) ? oldKeyword : allowed.join(" or ");
  if (!header) throw refuse(`The declaration of ${name} lacks its header.`, `Start it with ${expected} ${name}.`);
  if (!allowed.includes(header.keyword)) {
    throw refuse(`The declaration of ${name} starts with ${header.keyword}.`, `Start it with ${expected} ${name}.`);
  }
  if (!sameName(header.name, name)) {
    throw refuse(`The declaration names ${header.name}, not ${name}.`, "Correct the header. To rename, use rename.");
  }
  if (kind !== "dut" && [...words(declaration)].some((word) => sameName(word, `END_${header.keyword}`))) {
    const remedy = "End it after the last END_VAR, and pass the code as the implementation.";
    throw refuse(`The declaration of ${name} contains END_${header.keyword}.`, remedy);
  }
}

/** What users call the object: `program`, `function_block`, `struct`, `task`. */
export function kindLabel({ kind, declaration }: Content): string {
  const header = kind === "pou" || kind === "dut" ? headerOf(declaration ?? "") : undefined;
  const labels = { Structure: "struct", Union: "union", Enumeration: "enum", Alias: "alias" };
  return header?.variant ? labels[header.variant] : (header?.keyword.toLowerCase() ?? kind);
}
