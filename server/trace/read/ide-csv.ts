import type { Signal } from "../recording.ts";
import { badTrace, type Declared, NumberReader, SignalBuilder } from "./samples.ts";

const MILLISECONDS = 16;
const MICROSECONDS = 32;

/** By the runtime's type number. */
const CLASSES: Record<string, Declared> = { 0: "digital", 1: "digital", 14: "real", 16: "text", 17: "text" };

const SAVE_AGAIN = "Save the trace again from the IDE or with trace_save.";

export function isIdeCsv(text: string): boolean {
  return /^\s*(\[key\]|\d+\.Variable)\s*;/im.test(text.slice(0, 4096));
}

/** The IDE's CSV is no table: `key; value` lines, and after each variable's keys its rows `; time; value`. */
export function readIdeCsv(text: string): Signal[] {
  const numbers = new NumberReader();
  const builders: SignalBuilder[] = [];
  let current: SignalBuilder | undefined;
  let perMs: number | undefined;
  let line = 0;

  for (const [row] of text.matchAll(/^.*(?:\r\n?|\n|$)/gm)) {
    line++;
    const first = row.indexOf(";");
    if (first < 0) continue;
    const second = row.indexOf(";", first + 1);
    const key = row.slice(0, first).trim().toLowerCase();
    const value = row.slice(first + 1, second < 0 ? undefined : second).trim();

    if (key === "flags") perMs = Number(value) & MICROSECONDS ? 1000 : Number(value) & MILLISECONDS ? 1 : undefined;
    else if (/^\d+\.variable$/.test(key)) {
      current = new SignalBuilder(value, numbers);
      builders.push(current);
    } else if (current && /^\d+\.class$/.test(key)) current.declared = CLASSES[value] ?? "number";
    else if (key === "" && value !== "") {
      if (!perMs) throw badTrace(line, "no Flags line before it gives the unit of time.", SAVE_AGAIN);
      const time = numbers.read(value, line);
      const sample = second < 0 ? "" : row.slice(second + 1).trim();
      if (!current || time === undefined || !Number.isFinite(time) || (sample === "" && current.declared !== "text")) {
        throw badTrace(line, `"${row.trim().slice(0, 60)}" is no sample; the file may be cut short.`, SAVE_AGAIN);
      }
      current.add(time / perMs, sample, line);
    }
  }
  return builders.map((builder) => builder.finish());
}
