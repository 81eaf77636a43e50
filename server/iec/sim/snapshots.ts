import { FIRST_ADDRESS, type Memory } from "./memory.ts";

const PAGE = 4096;
const EAGER = 100;

/** A machine as it was at one moment. */
export interface Snapshot {
  /** In bytes. */
  size: number;
  restore(): void;
}

interface Stretch {
  start: number;
  /** What it held at the first snapshot. */
  first: Buffer;
}

/**
 * Keeps the variables and the clock of a memory. Most of a memory never changes, so this copies only the pages that some
 * snapshot has found changed, and leaves out the heap. A run from a restored state is therefore a guess until it has been
 * repeated from a start.
 */
export class Snapshots {
  private taken = 0;
  private still: Stretch[];
  private readonly changing: Stretch[] = [];

  /** `gaps` hold nothing of interest, and are in order. */
  constructor(
    private readonly memory: Memory,
    gaps: readonly [from: number, to: number][],
  ) {
    this.still = [FIRST_ADDRESS, ...gaps.map(([, to]) => to)].map((start, index) => ({
      start,
      first: Buffer.from(memory.bytes.subarray(start, gaps[index]?.[0] ?? memory.regions.heap)),
    }));
  }

  take(): Snapshot {
    const { memory, changing } = this;
    const { bytes, microseconds } = memory;
    // Pages that change for the first time soon get rare, and looking for them takes long.
    if (this.taken++ < EAGER || this.taken % 16 === 0)
      this.still = this.still.flatMap((stretch) => this.stillPartsOf(stretch));
    const pages = changing.map(({ start, first }) => Buffer.from(bytes.subarray(start, start + first.length)));
    return {
      size: pages.reduce((sum, { length }) => sum + length, 0),
      restore() {
        for (const [index, { start, first }] of changing.entries()) bytes.set(pages[index] ?? first, start);
        memory.setClock(microseconds);
        memory.activeSteps.forget();
      },
    };
  }

  /** Moves the other parts to `changing`. */
  private stillPartsOf(stretch: Stretch): Stretch[] {
    const { start, first } = stretch;
    if (first.equals(this.memory.bytes.subarray(start, start + first.length))) return [stretch];
    if (first.length <= PAGE) {
      this.changing.push(stretch);
      return [];
    }
    const half = first.length >> 1;
    const halves = [
      { start, first: first.subarray(0, half) },
      { start: start + half, first: first.subarray(half) },
    ];
    return halves.flatMap((part) => this.stillPartsOf(part));
  }
}
