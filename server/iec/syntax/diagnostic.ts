import type { Span } from "./ast.ts";

export type Severity = "error" | "warning" | "info";
export const PARTS = ["declaration", "implementation"] as const;
export type Part = (typeof PARTS)[number];

/** A finding in one text, by offset. */
export interface Problem extends Span {
  severity: Severity;
  code: string;
  message: string;
}

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

/** A finding as users see it. Lines count within `part`; without one, `object` is a file or has no text. */
export interface Diagnostic extends Position {
  object: string;
  part?: Part;
  severity: Severity;
  code: string;
  message: string;
}

/** Indexes the text once; the function that it returns finds the position of an offset. */
export function positionsIn(text: string): (offset: number) => Position {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return (offset) => {
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] as number) + 1 };
  };
}

export function toDiagnostics(problems: readonly Problem[], text: string, object: string, part?: Part): Diagnostic[] {
  if (problems.length === 0) return [];
  const positionOf = positionsIn(text);
  const distinct = new Map(problems.map((problem) => [`${problem.start} ${problem.message}`, problem]));
  return [...distinct.values()].map(({ start, severity, code, message }) => ({
    object,
    ...(part && { part }),
    ...positionOf(start),
    severity,
    code,
    message,
  }));
}

/** `object:line:column severity code message`. Lines of a declaration count apart, so it is marked. */
export function formatDiagnostic({ object, part, line, column, severity, code, message }: Diagnostic): string {
  return `${partLabel(object, part)}:${line}:${column} ${severity} ${code} ${message}`;
}

/** How a place names the text that its line counts in. */
export function partLabel(object: string, part: Part | undefined): string {
  return part === "declaration" ? `${object}(declaration)` : object;
}
