import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { Failure } from "../../common/failure.ts";
import { thin } from "../../trace/plot/thin.ts";
import { readRecordingFile } from "../../trace/read/index.ts";
import { indexAt, type Recording, type Signal, spanOf } from "../../trace/recording.ts";
import { storedTables } from "../../trace/store.ts";
import type { Context } from "../context.ts";
import type { Calls, TraceFile, TraceWindow } from "./api.ts";

const MAX_FILES = 200;
const SHOWN_AT_FIRST = 8;

/** One recording stays parsed, so that zooming reads no file. */
const opened = (): { file?: string; recording?: Promise<Recording> } => ({});

export async function traceFiles(home: string): Promise<TraceFile[]> {
  const files = (await storedTables(home)).slice(0, MAX_FILES);
  return Promise.all(
    files.map(async (file) => {
      const { mtimeMs, size } = await stat(file);
      const name = basename(file);
      return { name, title: name.replace(/^[\dTZ-]+_|\.csv$/g, ""), time: mtimeMs, bytes: size };
    }),
  );
}

/** At most four points for each pixel column cross the wire, however long the recording is. */
export async function traceWindow(args: Calls["trace"]["args"], context: Context): Promise<TraceWindow> {
  // Looked up and not joined, so that a name cannot lead out of the folder.
  const file = (await storedTables(context.home)).find((path) => basename(path) === args.name);
  if (!file) throw new Failure("not_found", `There is no recording ${args.name}.`, "trace_save stores one.");
  const last = context.state(opened);
  if (last.file !== file || !last.recording) Object.assign(last, { file, recording: readRecordingFile(file) });
  const { signals } = await (last.recording as Promise<Recording>);
  const span = spanOf(signals);
  const { fromMs = span.fromMs, toMs = span.toMs, columns } = args;
  const isShown = (index: number) => args.signals?.includes(index) ?? index < SHOWN_AT_FIRST;
  return {
    ...span,
    signals: signals.map((signal, index) => ({
      name: signal.name,
      kind: signal.kind,
      samples: signal.times.length,
      points: isShown(index) ? points(signal, fromMs, toMs, columns) : undefined,
    })),
  };
}

function points(signal: Signal, fromMs: number, toMs: number, columns: number): [number[], (number | null)[]] {
  // One more sample on each side lets the line reach the edges.
  const start = Math.max(0, indexAt(signal.times, fromMs) - 1);
  const end = indexAt(signal.times, toMs) + 1;
  const [times, values] = [signal.times.subarray(start, end), signal.values.subarray(start, end)];
  const perMs = columns / Math.max(toMs - fromMs, 1e-6);
  const kept = thin({ ...signal, times, values }, (time) => (time - fromMs) * perMs);
  const finite = (value: number | undefined) => (Number.isFinite(value) ? (value as number) : null);
  return [kept.map((index) => times[index] as number), kept.map((index) => finite(values[index]))];
}
