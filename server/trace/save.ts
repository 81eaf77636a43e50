import { constants, copyFile, mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { Failure, hasCode, isFullDisk, messageOf } from "../common/failure.ts";
import { readRecording } from "./read/index.ts";
import { storePlot, storeTable } from "./store.ts";
import { renderSignal, renderSpan, type Summary, summarize } from "./summary.ts";
import { toCsv } from "./table.ts";

export interface Saved {
  file: string;
  plot: string;
  summary: Summary;
  text: string;
}

/** Turns the IDE's CSV into a table in the state folder. */
export async function keepRecording(home: string, name: string, ideCsv: string) {
  const recording = readRecording(ideCsv);
  const table = toCsv(recording);
  return { recording, table, stored: await storeTable(home, name, table) };
}

/** Keeps the recording, and plots and sums it up. `copy` is never overwritten. */
export async function saveRecording(
  home: string,
  name: string,
  ideCsv: string,
  maxRows: number,
  copy?: string,
): Promise<Saved> {
  const { recording, table, stored } = await keepRecording(home, name, ideCsv);
  if (copy) await copyTo(stored, copy);
  const file = copy || stored;
  const plot = await storePlot(
    home,
    name,
    recording.signals.map((signal) => ({ signal, label: signal.name })),
  );
  const summary = summarize(recording);
  const lines = [renderSpan(summary), ...summary.signals.map(renderSignal), `Table: ${file}`, `Plot: ${plot}`];
  return { file, plot, summary, text: [...lines, ...excerpt(table, maxRows)].join("\n") };
}

async function copyTo(stored: string, copy: string): Promise<void> {
  try {
    await mkdir(dirname(copy), { recursive: true });
    await copyFile(stored, copy, constants.COPYFILE_EXCL);
  } catch (error) {
    const cause = hasCode(error, "EEXIST") ? `${copy} exists and was left alone.` : `${copy}: ${messageOf(error)}`;
    const code = isFullDisk(error) ? "disk_full" : "file_error";
    throw new Failure(code, cause, `Name a new file. The recording is safe in ${stored}.`);
  }
}

function excerpt(table: string, maxRows: number): string[] {
  const [header = "", ...rows] = table.trimEnd().split("\n");
  const count = Math.min(maxRows, rows.length);
  if (count === 0) return [];
  const shown = Array.from(
    { length: count },
    (_, n) => rows[Math.round((n * (rows.length - 1)) / (count - 1 || 1))] as string,
  );
  return [count < rows.length ? `${count} of ${rows.length} rows:` : "All rows:", header, ...shown];
}
