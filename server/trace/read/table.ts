import Papa from "papaparse";
import type { Signal } from "../recording.ts";
import { badTrace, NumberReader, SignalBuilder } from "./samples.ts";

/** The time column opens the header and names its unit: `time_ms`, `Time [s]`, `Zeitstempel(ms)`. */
const HEADER = /^([,;\t]*)[ "]*[\p{L} ]*?[_([ ]\s*(ms|s|us|µs|μs)[)\]]?"?(?: *([,;\t|])| (?=\S))/imu;
const TO_MS: Record<string, (time: number) => number> = {
  s: (time) => Math.round(time * 1e6) / 1000,
  ms: (time) => time,
};
const fromMicroseconds = (time: number): number => time / 1000;

/** Our own table, also after a spreadsheet has saved it again, and the IDE's `.txt`. */
export function readTable(text: string): Signal[] {
  const header = HEADER.exec(text.slice(0, 65_536));
  if (!header) {
    throw badTrace(
      undefined,
      "This is neither a trace saved by the IDE nor a table that starts with a time column.",
      "A table needs a header such as time_ms,GVL.rLevel (or time_s, time_us), in UTF-8.",
    );
  }
  const [, indent = "", unit = "", delimiter = " "] = header;
  const toMs = TO_MS[unit.toLowerCase()] ?? fromMicroseconds;
  const numbers = new NumberReader();
  let builders: (SignalBuilder | undefined)[] | undefined;
  let line = text.slice(0, header.index).split(/\r\n?|\n/).length - 1;

  Papa.parse<string[]>(text.slice(header.index).replace(/\r\n?/g, "\n"), {
    delimiter,
    step({ data }) {
      line++;
      const [stamp = "", ...cells] = data.slice(indent.length).map(cellText);
      if (!builders) {
        builders = cells.map((name) => (name ? new SignalBuilder(name, numbers) : undefined));
        return;
      }
      if (stamp === "" && cells.every((cell) => cell === "")) return;
      const time = numbers.read(stamp, line);
      if (time === undefined || !Number.isFinite(time)) {
        throw badTrace(
          line,
          `"${stamp.slice(0, 60)}" is no time.`,
          "Remove rows that are not samples, such as totals.",
        );
      }
      for (const [column, cell] of cells.entries()) {
        if (cell === "") continue;
        const builder = builders[column];
        if (!builder) {
          const cause = `"${cell.slice(0, 60)}" stands in a column without a name.`;
          throw badTrace(line, cause, "Name the column. With decimal commas, separate the columns by semicolons.");
        }
        builder.add(toMs(time), cell, line);
      }
    },
  });
  if (delimiter === ",") numbers.refuseDoubtfulCommas();
  return (builders ?? []).flatMap((builder) => builder?.finish() ?? []);
}

/** We write an apostrophe before text that a spreadsheet would take for a formula. */
function cellText(cell: string): string {
  return cell.trim().replace(/^'(?=[=+@-])/, "");
}
