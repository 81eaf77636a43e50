import Papa from "papaparse";
import type { Recording, Signal } from "./recording.ts";

/** A table has no types, so only a decimal point tells such a number from a BOOL. */
const looksDigital = ({ kind, values }: Signal): boolean =>
  kind === "analog" && values.every((value) => value === 0 || value === 1);

/** One row for each instant: the time, then each signal's value, empty where it has no sample. */
function* tableRows({ signals }: Recording): Generator<string[]> {
  const cursors = signals.map((signal) => ({ signal, next: 0, point: looksDigital(signal) ? ".0" : "" }));
  for (;;) {
    let time = Number.POSITIVE_INFINITY;
    for (const { signal, next } of cursors) time = Math.min(time, signal.times[next] ?? time);
    if (time === Number.POSITIVE_INFINITY) return;
    const row = [String(time)];
    for (const cursor of cursors) {
      row.push(
        cursor.signal.times[cursor.next] === time ? sampleText(cursor.signal, cursor.next++) + cursor.point : "",
      );
    }
    yield row;
  }
}

export function sampleText({ exact, values }: Signal, index: number): string {
  return exact.get(index) ?? String(values[index]);
}

function tableHeader({ signals }: Recording): string[] {
  return ["time_ms", ...signals.map((signal) => signal.name)];
}

const csvLine = (cells: string[]): string =>
  Papa.unparse([cells], { escapeFormulae: /^(?!-(\d[\d.e+-]*|Infinity)$)[=+@\t\r-]/ });

/** An ordinary CSV table. Text stays text when a spreadsheet opens it. */
export function toCsv(recording: Recording): string {
  const onlyNumbers = recording.signals.every(({ kind }) => kind !== "text");
  const lines = [csvLine(tableHeader(recording))];
  for (const row of tableRows(recording)) lines.push(onlyNumbers ? row.join(",") : csvLine(row));
  return `${lines.join("\n")}\n`;
}
