import type { Signal } from "../recording.ts";
import { describe, median, smooth } from "../statistics.ts";

export interface Oscillation {
  periodMs: number;
  /** Half the swing from trough to crest, in a typical cycle. */
  amplitude: number;
  cycles: number;
}

/** Finds crests that stand clear of the noise at regular intervals, whatever trend or step they ride on. */
export function findOscillation({ times, values }: Signal, noise: number): Oscillation | undefined {
  const { min, max } = describe(values);
  // Averaging uncovers a slow swing under noise or ripple, but would hide a fast one.
  for (const reach of new Set([Math.floor(values.length / 400), 0])) {
    const clearance = Math.max((9 * noise) / Math.sqrt(2 * reach + 1), (max - min) / 50);
    const found = regularSwing(times, smooth(values, reach), clearance);
    if (found && found.periodMs > (8 * reach * ((times.at(-1) as number) - (times[0] as number))) / times.length) {
      return found;
    }
  }
  // The noise estimate takes a swing of a few samples a cycle for noise.
  const fast = regularSwing(times, values, (max - min) / 2);
  return fast && fast.cycles >= 20 ? fast : undefined;
}

function regularSwing(times: Float64Array, values: Float64Array, clearance: number): Oscillation | undefined {
  const turns = turningPoints(values, clearance);
  const rises: number[] = [];
  const swings: number[] = [];
  for (let n = 1; n < turns.length; n++) {
    const [from, to] = [turns[n - 1] as number, turns[n] as number];
    const swing = (values[to] as number) - (values[from] as number);
    swings.push(Math.abs(swing));
    // Noise moves a flat crest about, but hardly the middle of a flank.
    const middle = (values[from] as number) + swing / 2;
    if (swing > 0 === (values[turns[1] as number] as number) > (values[turns[0] as number] as number)) {
      const crossing = values.subarray(from, to + 1).findIndex((value) => (value - middle) * swing >= 0);
      rises.push(times[from + crossing] as number);
    }
  }
  const periods = rises.slice(1).map((time, n) => time - (rises[n] as number));
  const usual = median(periods);
  const regular = periods.filter((period) => Math.abs(period - usual) <= usual / 5);
  if (regular.length < 2 || regular.length < periods.length * 0.8) return undefined;
  return { periodMs: describe(regular).mean, amplitude: median(swings) / 2, cycles: regular.length };
}

/** Crests and troughs in turn, each confirmed by a move of more than `clearance` away from it. */
function turningPoints(values: Float64Array, clearance: number): number[] {
  const turns: number[] = [];
  let [high, low, direction] = [0, 0, 0];
  for (let i = 1; i < values.length; i++) {
    const value = values[i] as number;
    if (value > (values[high] as number)) high = i;
    if (value < (values[low] as number)) low = i;
    if (direction >= 0 && (values[high] as number) - value > clearance) {
      if (direction !== 0) turns.push(high);
      [direction, low] = [-1, i];
    } else if (direction <= 0 && value - (values[low] as number) > clearance) {
      if (direction !== 0) turns.push(low);
      [direction, high] = [1, i];
    }
  }
  return turns;
}
