import { Transform } from "node:stream";
import type { RequestId } from "@modelcontextprotocol/sdk/types.js";

const NEWLINE = 0x0a;
/** How much is kept of each end of a line that is too long. */
const END_BYTES = 1024;

// A request's id stands before its params or after them, so outside any inner bracket.
const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\\p{Cc}]*")`;
const ID_BEFORE = new RegExp(`^\\s*\\{[^{[]*?${ID}`, "u");
const ID_AFTER = new RegExp(`${ID}[^}]*\\}\\s*$`, "u");

function idOf(head: Buffer, tail: Buffer): RequestId | undefined {
  const id = (ID_BEFORE.exec(head.toString()) ?? ID_AFTER.exec(tail.toString()))?.[1];
  return id?.startsWith('"') ? id.slice(1, -1) : id ? Number(id) : undefined;
}

/**
 * Passes each line on as one chunk, and drops those above `maxBytes`. The SDK's reader would hang up on such a line,
 * and copies an unfinished one again with every chunk.
 */
export function wholeLines(maxBytes: number, onTooLong: (id: RequestId | undefined) => void): Transform {
  let parts: Buffer[] = [];
  let bytes = 0;
  let dropped: { head: Buffer; tail: Buffer } | undefined;

  function add(part: Buffer): void {
    bytes += part.length;
    parts.push(part);
    if (bytes <= maxBytes) return;
    const text = Buffer.concat(dropped ? [dropped.tail, part] : parts);
    dropped = { head: dropped?.head ?? Buffer.from(text.subarray(0, END_BYTES)), tail: text.subarray(-END_BYTES) };
    parts = [];
  }

  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
        add(chunk.subarray(start, end + 1));
        if (dropped) onTooLong(idOf(dropped.head, dropped.tail));
        else this.push(Buffer.concat(parts));
        [parts, bytes, dropped] = [[], 0, undefined];
      }
      if (start < chunk.length) add(chunk.subarray(start));
      done();
    },
  });
}
