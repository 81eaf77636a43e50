import { FIRST_ADDRESS, type Memory } from "./memory.ts";

const PAGE = 1024;

/** A machine as it was at one moment. */
export interface Snapshot {
  /** In bytes. */
  size: number;
  restore(): void;
}

interface Part {
  start: number;
  /** What it held at the first snapshot. */
  first: Buffer;
}

interface Page {
  at: number;
  data: Uint8Array;
}

/** Most of a memory never changes, so it halves what differs. */
function addChanged(pages: Page[], bytes: Uint8Array, part: Part, from: number, to: number): void {
  const { start, first } = part;
  if (first.compare(bytes, start + from, start + to, from, to) === 0) return;
  if (to - from <= PAGE) pages.push({ at: start + from, data: Buffer.from(bytes.subarray(start + from, start + to)) });
  else {
    addChanged(pages, bytes, part, from, (from + to) >> 1);
    addChanged(pages, bytes, part, (from + to) >> 1, to);
  }
}

/**
 * Keeps the variables and the clock of a memory, each time as the pages that differ from the first. It leaves out what
 * `__NEW` gave, and the `gaps`, which are in order.
 */
export class Snapshots {
  private readonly parts: Part[];

  constructor(
    private readonly memory: Memory,
    gaps: readonly [from: number, to: number][],
  ) {
    this.parts = [FIRST_ADDRESS, ...gaps.map(([, to]) => to)].map((start, index) => ({
      start,
      first: Buffer.from(memory.bytes.subarray(start, gaps[index]?.[0] ?? memory.regions.heap)),
    }));
  }

  take(): Snapshot {
    const { memory, parts } = this;
    const { bytes, microseconds } = memory;
    const pages: Page[] = [];
    for (const part of parts) addChanged(pages, bytes, part, 0, part.first.length);
    return {
      size: pages.reduce((sum, { data }) => sum + data.length, 0),
      restore() {
        for (const { start, first } of parts) bytes.set(first, start);
        for (const { at, data } of pages) bytes.set(data, at);
        memory.setClock(microseconds);
        memory.activeSteps.forget();
      },
    };
  }
}
