import ndjson from "ndjson";
import { Failure } from "../common/failure.ts";
import { nestsDeeper } from "../common/nesting.ts";

export const MAX_LINE_BYTES = 16 * 1024 * 1024;
export const MAX_DEPTH = 64;
const NEWLINE = 0x0a;

/** One request as a line, refused here if the bridge would hang up on it. */
export function encodeFrame(message: object): string {
  if (nestsDeeper(message, MAX_DEPTH)) {
    throw new Failure("too_deep", `The request nests more than ${MAX_DEPTH} levels deep.`, "Flatten the value.");
  }
  const line = `${JSON.stringify(message)}\n`;
  if (Buffer.byteLength(line) > MAX_LINE_BYTES) {
    throw new Failure("too_large", "The request is larger than 16 MiB and was not sent.", "Send it in smaller parts.");
  }
  return line;
}

/** Returns a function to feed with chunks, cut anywhere. After a fault, feed it no more. */
export function frameReader(
  onMessage: (message: object) => void,
  onFault: (reason: string) => void,
): (chunk: Buffer) => void {
  const notAnObject = () => onFault("a line that is no JSON object");
  const parser = ndjson.parse();
  parser.on("data", (message: unknown) => (message instanceof Object ? onMessage(message) : notAnObject()));
  // The parser's own error quotes the line, and the line `null` ends it.
  parser.on("error", notAnObject).on("end", notAnObject);

  // The parser rescans an unfinished line with each chunk, so it only gets finished ones.
  let held: Buffer[] = [];
  let heldBytes = 0;
  return (chunk) => {
    const firstEnd = chunk.indexOf(NEWLINE);
    if (heldBytes + (firstEnd < 0 ? chunk.length : firstEnd) > MAX_LINE_BYTES) {
      onFault("a line longer than 16 MiB");
      return;
    }
    const end = firstEnd < 0 ? 0 : chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const lines = heldBytes > 0 ? Buffer.concat([...held, chunk.subarray(0, end)]) : chunk.subarray(0, end);
      held = [];
      heldBytes = 0;
      parser.write(lines);
    }
    if (end < chunk.length) {
      held.push(chunk.subarray(end));
      heldBytes += chunk.length - end;
    }
  };
}
