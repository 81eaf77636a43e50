import type { Signal } from "../recording.ts";

/** The samples worth drawing: in each pixel column the first, lowest, highest and last, so that no spike is lost. */
export function thin({ times, values }: Signal, columnOf: (timeMs: number) => number): number[] {
  const kept: number[] = [];
  for (let first = 0, i = 0; first < times.length; first = i) {
    const column = Math.floor(columnOf(times[first] as number));
    let [low, high] = [first, first];
    for (i = first + 1; i < times.length && Math.floor(columnOf(times[i] as number)) === column; i++) {
      const value = values[i] as number;
      if (value < (values[low] as number) || Number.isNaN(values[low])) low = i;
      if (value > (values[high] as number) || Number.isNaN(values[high])) high = i;
    }
    kept.push(...new Set([first, Math.min(low, high), Math.max(low, high), i - 1]));
  }
  return kept;
}
