import { readFile, stat } from "node:fs/promises";
import { Failure } from "../../common/failure.ts";
import type { Recording, Signal } from "../recording.ts";
import { ideCsvSeparator, readIdeCsv } from "./ide-csv.ts";
import { readNativeTrace } from "./native.ts";
import { readTable } from "./table.ts";

const MAX_FILE_BYTES = 400 * 1024 * 1024;
const MAX_SIGNALS = 256;

export function readRecording(text: string): Recording {
  const separator = ideCsvSeparator(text);
  return checked(separator ? readIdeCsv(text, separator) : readTable(text));
}

export async function readRecordingFile(file: string): Promise<Recording> {
  if ((await stat(file)).size > MAX_FILE_BYTES) {
    throw new Failure("too_large", `${file} is larger than 400 MB.`, "Record fewer samples or variables.");
  }
  const native = /\.trace$/i.test(file);
  const text = new TextDecoder(native ? "utf-16le" : "utf-8").decode(await readFile(file));
  return native ? checked(readNativeTrace(text)) : readRecording(text);
}

function checked(signals: Signal[]): Recording {
  if (signals.length > MAX_SIGNALS) {
    throw new Failure("too_large", `The recording has more than ${MAX_SIGNALS} signals.`, "Remove some columns.");
  }
  if (signals.some(({ times }) => times.length > 0)) return { signals };
  throw new Failure(
    "trace_empty",
    "The recording holds no samples.",
    "A trace records only after trace_run, while the application runs and the trace's task is called.",
  );
}
