import type { Signal } from "../recording.ts";
import { badTrace, forEachRow, NumberReader, SignalBuilder } from "./samples.ts";

/** The time column names its unit: `time_ms`, `Time [s]`, `Zeitstempel(ms)`. */
const TIME_COLUMN = /(?<![\w.])(?:time|zeit|temps|tiempo|t)\p{L}{0,10} ?[_([ ](ms|s|us|µs|μs)(?![\w.])[)\]]?/iu;
const TO_MS: Record<string, (time: number) => number> = {
  s: (time) => Math.round(time * 1e6) / 1000,
  ms: (time) => time,
};
const fromMicroseconds = (time: number): number => time / 1000;

/** Our own table, also after a spreadsheet has saved it again, and the IDE's `.txt`. */
export function readTable(text: string): Signal[] {
  const { separator, headerLine, toMs } = findHeader(text);
  const numbers = new NumberReader();
  let builders: (SignalBuilder | undefined)[] = [];
  let timeColumn = 0;

  forEachRow(text, separator, (row, line) => {
    const cells = row.map(cellText);
    if (line === headerLine) {
      timeColumn = cells.findIndex((name) => TIME_COLUMN.test(name));
      builders = cells.map((name, n) => (name && n !== timeColumn ? new SignalBuilder(name, numbers) : undefined));
    }
    if (line <= headerLine || cells.every((cell) => cell === "")) return;
    const stamp = cells[timeColumn] ?? "";
    const time = numbers.read(stamp, line);
    if (time === undefined || !Number.isFinite(time)) {
      throw badTrace(line, `"${stamp.slice(0, 60)}" is no time.`, "Remove rows that are not samples, such as totals.");
    }
    for (const [column, cell] of cells.entries()) {
      if (cell === "" || column === timeColumn) continue;
      const builder = builders[column];
      if (!builder) {
        const cause = `"${cell.slice(0, 60)}" stands in a column without a name.`;
        throw badTrace(line, cause, "Name the column. With decimal commas, separate the columns by semicolons.");
      }
      builder.add(toMs(time), cell, line);
    }
  });
  if (separator === ",") numbers.refuseDoubtfulCommas();
  return builders.flatMap((builder) => builder?.finish() ?? []);
}

/** Title lines may stand above the header. What stands beside the time column is the separator. */
function findHeader(text: string): { separator: string; headerLine: number; toMs(time: number): number } {
  const lines = text.slice(0, 65_536).split(/\r\n?|\n/);
  for (const [n, line] of lines.entries()) {
    const column = TIME_COLUMN.exec(line);
    if (!column) continue;
    const [before, after] = [line.slice(0, column.index).trimEnd(), line.slice(column.index + column[0].length)];
    const beside = /^"? *([,;\t|])/.exec(after) ?? /([,;\t|])[ "]*$/.exec(line.slice(0, column.index));
    const separator = beside?.[1] ?? (before === "" && !column[0].includes(" ") ? " " : undefined);
    const toMs = TO_MS[column[1]?.toLowerCase() ?? ""] ?? fromMicroseconds;
    if (separator) return { separator, headerLine: n + 1, toMs };
  }
  throw badTrace(
    undefined,
    "This is neither a trace saved by the IDE nor a table with a time column.",
    "A table needs a header such as time_ms,GVL.rLevel (or time_s, time_us), in UTF-8.",
  );
}

/** We write an apostrophe before text that a spreadsheet would take for a formula. */
function cellText(cell: string): string {
  return cell.trim().replace(/^'(?=[=+@-])/, "");
}
