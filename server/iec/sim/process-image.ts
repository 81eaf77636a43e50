import type { ProjectObject } from "../model.ts";
import type { Address } from "../syntax/ast.ts";
import { Refusal } from "./js-function.ts";

export const AREA_SIZE = 256 * 1024;
const WIDTHS: Record<string, number> = { X: 1, B: 1, W: 2, D: 4, L: 8 };

/** The input, output and marker areas that `%I`, `%Q` and `%M` addresses lead to. */
export class ProcessImage {
  readonly areas = new Map<Address["area"], number>();
  /** For the start of each area, the end of what has an address in it. */
  private readonly ends = new Map<number, number>();
  private countsBytes: Record<Address["area"], boolean> | undefined;

  constructor(
    private readonly objects: readonly ProjectObject[],
    private readonly reserve: (size: number) => number,
  ) {}

  /** `offset` counts from the start of the area, and `size` bytes must fit there. */
  locate({ text, area, size: letter }: Address, size: number): { start: number; offset: number; bit?: number } {
    const [index = 0, bit] = text.match(/\d+/g)?.map(Number) ?? [];
    this.countsBytes ??= byteAddressedAreas(this.objects);
    const offset = index * (this.countsBytes[area] ? 1 : (WIDTHS[letter] ?? 1)) + Math.floor((bit ?? 0) / 8);
    if (offset + size > AREA_SIZE)
      throw new Refusal(`${text} lies beyond the simulator's ${AREA_SIZE} bytes of %${area}.`);
    const start = this.areas.get(area) ?? this.reserve(AREA_SIZE);
    this.areas.set(area, start);
    this.ends.set(start, Math.max(this.ends.get(start) ?? 0, start + offset + Math.max(size, WIDTHS[letter] ?? 1)));
    return letter === "X" ? { start, offset, bit: (bit ?? 0) % 8 } : { start, offset };
  }

  /** The rest of each area, in which nothing has an address. They are in order. */
  get unused(): [from: number, to: number][] {
    return [...this.ends].map(([start, end]) => [end, start + AREA_SIZE]);
  }
}

/**
 * The device decides whether the word after %IW0 is %IW2 or %IW1, and no export says which. An address that would be
 * misaligned as a count of bytes shows that the project counts words. Without any I/O channel to go by, markers count
 * words, as in CODESYS's own simulation.
 */
function byteAddressedAreas(objects: readonly ProjectObject[]): Record<Address["area"], boolean> {
  const isAligned = objects.every(({ declaration, implementation, device }) => {
    const text = [declaration, implementation, device?.channels.map(({ address }) => address)].join(" ");
    return [...text.matchAll(/%[IQM]([WDL])(\d+)/gi)].every(
      ([, letter = "", index]) => Number(index) % (WIDTHS[letter.toUpperCase()] ?? 1) === 0,
    );
  });
  const hasChannels = objects.some(({ device }) => device !== undefined && device.channels.length > 0);
  return { I: isAligned, Q: isAligned, M: isAligned && hasChannels };
}
