import type { Signal } from "../recording.ts";
import { describe, noiseOf } from "../statistics.ts";

/** With this many increments in a signal's range, rounding no longer shows in any figure. */
const FINE = 100;

/** The increment of a coarse sensor. Zero for a fine one, and where noise blurs the increments. */
export function incrementOf(values: Float64Array): number {
  let least = Number.POSITIVE_INFINITY;
  for (let i = 1; i < values.length; i++) {
    const change = Math.abs((values[i] as number) - (values[i - 1] as number));
    if (change > 0 && change < least) least = change;
  }
  const { min, max } = describe(values);
  const count = (max - min) / least;
  // A signal with just two levels jumps, and does not round.
  return count > 1.5 && count < FINE && noiseOf(values) < least / 4 ? least : 0;
}

/**
 * When a coarse reading changes, the true value is halfway between the two. In between it is known only roughly.
 * Flicker between two readings counts as one crossing, or as none if it ends where it began.
 */
export function crossingsOf({ times, values }: Signal): { timeMs: number; value: number }[] {
  const runs: { timeMs: number; value: number; isAcross: boolean }[] = [];
  for (let i = 1; i < values.length; i++) {
    if (values[i] === values[i - 1]) continue;
    const value = ((values[i] as number) + (values[i - 1] as number)) / 2;
    const timeMs = ((times[i] as number) + (times[i - 1] as number)) / 2;
    const run = runs.at(-1);
    if (run?.value === value) {
      // Each return postpones the crossing by as long as it lasts.
      run.timeMs += run.isAcross ? -timeMs : timeMs;
      run.isAcross = !run.isAcross;
    } else runs.push({ timeMs, value, isAcross: true });
  }
  return runs.filter(({ isAcross }) => isAcross);
}
