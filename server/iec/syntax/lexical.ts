// What the lexer shares with the source folder's reader, which does without the parser.

const LETTER = "A-Za-z_\\u00c0-\\u1fff\\u3040-\\ud7ff";
// Repeated groups are bounded, since each round takes room on the regular expression's stack.
const quoted = (quote: string) => `${quote}[^${quote}$\\n]*(?:\\$.?[^${quote}$\\n]*){0,65535}${quote}?`;
export const STRING = `${quoted("'")}|${quoted('"')}`;
export const NAME = `[${LETTER}][${LETTER}\\d]*`;
export const MODIFIERS = "PUBLIC|PRIVATE|PROTECTED|INTERNAL|ABSTRACT|FINAL|OVERRIDE";

/** Where a delimited token ends, or -1 if it never does. */
export function endOfComment(text: string, start: number): number {
  const marks = /\(\*|\*\)/g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === "(*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return -1;
}

export function endOfPragma(text: string, start: number): number {
  const marks = /'[^'\n]*'|\}/g;
  marks.lastIndex = start;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) if (mark[0] === "}") return marks.lastIndex;
  return -1;
}
