import type { Literal, StringLiteral, TimeLiteral } from "./ast.ts";
import { SECOND, TIME_UNITS } from "./time-units.ts";

const ESCAPES: Record<string, string> = { $: "$$", "\n": "$N", "\r": "$R", "\t": "$T", "\f": "$P" };

export function printLiteral(node: Literal): string {
  switch (node.kind) {
    case "bool":
      return node.value ? "TRUE" : "FALSE";
    case "string":
      return printString(node);
    case "time":
      return printTime(node);
    default: {
      const digits = Object.is(node.value, -0) ? "-0" : String(node.value).toUpperCase();
      const text = node.kind === "real" && !digits.includes(".") ? digits.replace(/(?=E)|$/, ".0") : digits;
      return node.type ? `${node.type}#${text}` : text;
    }
  }
}

function printString({ value, wide }: StringLiteral): string {
  const quote = wide ? '"' : "'";
  const escaped = value.replace(/[$'"\p{Cc}]/gu, (character) => {
    if (character === "'" || character === '"') return character === quote ? `$${quote}` : character;
    const code = character.charCodeAt(0).toString(16).toUpperCase();
    return ESCAPES[character] ?? `$${code.padStart(wide ? 4 : 2, "0")}`;
  });
  return quote + escaped + quote;
}

function printTime({ type, value }: TimeLiteral): string {
  if (type === "TIME" || type === "LTIME") {
    let rest = value < 0n ? -value : value;
    let text = "";
    for (const [name, unit] of TIME_UNITS) {
      if (rest >= unit) text += `${rest / unit}${name}`;
      rest %= unit;
    }
    return `${type === "TIME" ? "T" : type}#${value < 0n ? "-" : ""}${text || "0MS"}`;
  }
  const nanoseconds = ((value % SECOND) + SECOND) % SECOND;
  const [day, time] = new Date(Number((value - nanoseconds) / 1_000_000n)).toISOString().split(/[T.]/);
  const clock = time + `.${String(nanoseconds).padStart(9, "0")}`.replace(/\.?0*$/, "");
  if (type.endsWith("DATE")) return `${type === "DATE" ? "D" : type}#${day}`;
  return type.endsWith("TOD") ? `${type}#${clock}` : `${type}#${day}-${clock}`;
}
