import { sortedSample } from "./statistics.ts";

/** How many samples on each side may make up for a long interval. */
const NEIGHBOURS = 12;

const resolutionOf = (times: Float64Array): number => (times.subarray(0, 1000).every(Number.isInteger) ? 1 : 0.001);

/** The mean time between two samples, gaps aside. Jitter cancels out in it, as it would not in the median. */
export function samplePeriod(times: Float64Array): number {
  const interval = (i: number): number => (times[i + 1] as number) - (times[i] as number);
  const sorted = sortedSample(times.length - 1, interval);
  const usual = sorted[sorted.length >> 1] ?? 0;
  // A task faster than the clock's resolution gives many samples the same time.
  const longest = usual === 0 ? Number.POSITIVE_INFINITY : Math.max(1.9 * usual, usual + resolutionOf(times));
  let [sum, count] = [0, 0];
  for (let i = 0; i < times.length - 1; i++) {
    if (interval(i) > longest) continue;
    sum += interval(i);
    count++;
  }
  return Number((sum / count || 0).toPrecision(9));
}

/**
 * The index of each sample that follows a gap, the longest gap first. Jitter makes one interval long and those around it
 * short. Lost samples leave every stretch around them longer than its samples account for.
 */
export function gapEnds(times: Float64Array, periodMs: number): Set<number> {
  const longest = Math.max(1.5 * periodMs, periodMs + resolutionOf(times));
  const span = (from: number, to: number): number => (times[to] as number) - (times[from] as number);
  const candidates: number[] = [];
  for (let end = 1; end < times.length; end++) if (span(end - 1, end) > longest) candidates.push(end);

  const ends = new Set<number>();
  const isNeverMadeUp = (end: number): boolean => {
    for (let [from, to, reach] = [end - 1, end, 0]; reach < NEIGHBOURS; reach++) {
      if (from > 0 && !ends.has(from)) from--;
      if (to < times.length - 1 && !ends.has(to + 1)) to++;
      if (span(from, to) < (to - from + 0.25) * periodMs) return false;
    }
    return true;
  };
  // The longest first, so that the stretches around jitter stop short of a true gap beside it.
  for (const end of candidates.sort((a, b) => span(b - 1, b) - span(a - 1, a))) if (isNeverMadeUp(end)) ends.add(end);
  return ends;
}
