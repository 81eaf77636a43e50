import { MODIFIERS, NAME } from "../syntax/lexical.ts";
import { withoutComments } from "./unit.ts";

const LONGEST_HEADER = 4000;
const QUALIFIED = `${NAME}(?:\\.${NAME})*(?:<[^>\\n]*>)?`;
const TYPE = `(?:ARRAY\\s*\\[[^\\]]*\\]\\s*OF\\s+|(?:POINTER|REFERENCE)\\s+TO\\s+)*${QUALIFIED}(?: ?[(\\[][^)\\]\\n]*[)\\]])?`;
const TITLE = `^\\s+(?:(?:${MODIFIERS})[ \\t]+(?!EXTENDS\\b|IMPLEMENTS\\b))*(${NAME}|\`[^\`\\n]+\`)`;
const CLAUSES = `(?:\\s+(?:EXTENDS|IMPLEMENTS)\\s+${QUALIFIED}(?:\\s*,\\s*${QUALIFIED})*)*(?:\\s*:\\s*${TYPE})?`;
const HEADER = new RegExp(TITLE + CLAUSES, "i");
const TITLE_ONLY = new RegExp(`${TITLE}(?:[ \\t]*:(?!=))?`, "i");

/** The name in the header whose keyword ends at `from`, and where the header ends. */
export function readHeader(text: string, from: number, keyword: string): { name: string; end: number } | undefined {
  const pattern = keyword === "ACTION" || keyword === "TYPE" ? TITLE_ONLY : HEADER;
  // Most headers are short, and blanking comments costs more than the rest of reading a file.
  for (const reach of [200, LONGEST_HEADER]) {
    const [header, name] = pattern.exec(withoutComments(text.slice(from, from + reach))) ?? [];
    if (header && name && header.length < reach / 2) return { name, end: from + header.length };
  }
  return undefined;
}
