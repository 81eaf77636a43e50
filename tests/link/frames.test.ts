import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeFrame, frameReader, MAX_LINE_BYTES } from "../../server/ide/frames.ts";

async function read(chunks: Iterable<Buffer>) {
  const messages: object[] = [];
  const faults: string[] = [];
  const feed = frameReader(
    (message) => messages.push(message),
    (fault) => faults.push(fault),
  );
  let fed = 0;
  for (const chunk of chunks) {
    if (faults.length > 0) break;
    feed(chunk);
    fed += chunk.length;
  }
  await new Promise(setImmediate);
  return { messages, faults, fed };
}

test("messages survive being cut anywhere, even inside a character", async () => {
  const messages = fc.array(fc.record({ text: fc.string({ unit: "binary" }) }, { noNullPrototype: true }));
  await fc.assert(
    fc.asyncProperty(messages, fc.array(fc.nat(400)), async (sent, cuts) => {
      const bytes = Buffer.from(sent.map(encodeFrame).join(""));
      const ends = [...cuts.toSorted((a, b) => a - b), Number.POSITIVE_INFINITY];
      const chunks = ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
      expect(await read(chunks)).toMatchObject({ messages: sent, faults: [] });
    }),
    { seed: 1 },
  );
});

test("an endless line is given up at the limit", async () => {
  const { faults, fed } = await read(Array(1600).fill(Buffer.alloc(65536, "a")));
  expect(faults).toEqual(["a line longer than 16 MiB"]);
  expect(fed).toBe(MAX_LINE_BYTES + 65536);
});

test.each(["null", "7", "secret {"])("the line %s is a fault that does not quote it", async (line) => {
  expect((await read([Buffer.from(`${line}\n`)])).faults).toEqual(["a line that is no JSON object"]);
});

test("a request beyond the bridge's limits is refused before it is sent", () => {
  const nested = (levels: number) => JSON.parse("[".repeat(levels) + "]".repeat(levels));
  expect(encodeFrame(nested(64))).toHaveLength(129);
  expect(() => encodeFrame(nested(65))).toThrow(/64 levels/);
  expect(() => encodeFrame({ text: "ü".repeat(MAX_LINE_BYTES / 2) })).toThrow(/16 MiB/);
});
