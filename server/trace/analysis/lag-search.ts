// Least squares for a first-order lag with dead time. Times are counted in bins of the input.
import { mean } from "../statistics.ts";

/** What the model has to match: `values[n]` at the place `bins[n]`, which may lie between two bins. */
export interface Observations {
  bins: Float64Array;
  values: Float64Array;
  weights: Float64Array;
}

export interface Problem {
  input: Float64Array;
  seen: Observations;
  /** Allows for a motion that began before the recording. */
  moving: boolean;
}

export interface Trial {
  lag: number;
  delay: number;
  gain: number;
  /** The model's output in each bin. */
  curve(): Float64Array;
  /** The weighted sum of squares. */
  error: number;
}

const AROUND = [-1, 0, 1].flatMap((a) => [-1, 0, 1].map((b) => [a, b] as const)).filter(([a, b]) => a || b);
const ALONG_DELAY = AROUND.filter(([a]) => a === 0);

/** A coarse grid, then a pattern search from its best point. */
export function search(problem: Problem): Trial {
  const { length } = problem.input;
  let best = trial(problem, 1, 0);
  for (let lag = 1; lag < 4 * length; lag *= 2) {
    for (let delay = 0; delay < length * 0.7; delay = delay * 1.5 + 2) {
      const next = trial(problem, lag, delay);
      if (next.error < best.error) best = next;
    }
  }
  return descend(problem, best);
}

/** The nearest least error, from the lag and delay of `start`. */
export function descend(problem: Problem, start: Pick<Trial, "lag" | "delay">, moves = AROUND): Trial {
  let best = trial(problem, start.lag, start.delay);
  for (let size = 0.25, rounds = 0; size > 1e-4 && rounds < 400; rounds++) {
    const hasImproved = moves.some(([a, b]) => {
      const lag = Math.min(Math.max(best.lag * (1 + a * size), 0.2), 20 * problem.input.length);
      const next = trial(problem, lag, Math.max(best.delay + (b * size * best.lag) / 2, 0));
      if (next.error < best.error) best = next;
      return best === next;
    });
    if (!hasImproved) size /= 2;
  }
  return best;
}

/** Two standard errors of the lag, as a share of it: how far it can move, with the delay following, at little cost. */
export function lagDoubt(problem: Problem, best: Trial): number {
  const probe = 0.05;
  const rises = [1 - probe, 1 + probe].map(
    (factor) => descend(problem, { lag: best.lag * factor, delay: best.delay }, ALONG_DELAY).error - best.error,
  );
  const variance = best.error / Math.max(1, problem.seen.values.length - 4);
  return 2 * probe * Math.sqrt(variance / Math.max(mean(rises), Number.MIN_VALUE));
}

function valuesAt(curve: Float64Array, bins: Float64Array): Float64Array {
  const values = new Float64Array(bins.length);
  for (let n = 0; n < bins.length; n++) {
    const bin = bins[n] as number;
    const below = curve[Math.floor(bin)] as number;
    values[n] = below + (bin % 1) * ((curve[Math.ceil(bin)] as number) - below);
  }
  return values;
}

/** `forced` answers the input; `free` is what is left of a motion from before the recording. */
function simulate(input: Float64Array, lag: number, delay: number): { forced: Float64Array; free: Float64Array } {
  const keep = Math.exp(-1 / lag);
  const [whole, part] = [Math.floor(delay), delay % 1];
  const at = (i: number): number => (input[Math.max(0, i)] as number) - (input[0] as number);
  const [forced, free] = [new Float64Array(input.length), new Float64Array(input.length)];
  for (let i = 0, state = 0, rest = 1; i < input.length; i++) {
    state = keep * state + (1 - keep) * ((1 - part) * at(i - whole) + part * at(i - whole - 1));
    rest *= keep;
    forced[i] = state;
    free[i] = rest;
  }
  return { forced, free };
}

/** Gain and offset follow from lag and delay by regression. */
function trial({ input, seen: { bins, values, weights }, moving }: Problem, lag: number, delay: number): Trial {
  const { forced, free } = simulate(input, lag, delay);
  const [seenForced, seenFree] = [valuesAt(forced, bins), valuesAt(free, bins)];
  const meanForced = weightedMean(seenForced, weights);
  const meanFree = weightedMean(seenFree, weights);
  const meanY = weightedMean(values, weights);
  let [aa, ab, bb, ay, by, yy] = [0, 0, 0, 0, 0, 0];
  for (let n = 0; n < values.length; n++) {
    const weight = weights[n] as number;
    const a = (seenForced[n] as number) - meanForced;
    const b = (seenFree[n] as number) - meanFree;
    const y = (values[n] as number) - meanY;
    aa += weight * a * a;
    ab += weight * a * b;
    bb += weight * b * b;
    ay += weight * a * y;
    by += weight * b * y;
    yy += weight * y * y;
  }
  const determinant = aa * bb - ab * ab;
  const gain = (moving ? (ay * bb - by * ab) / determinant : ay / aa) || 0;
  const leftover = (moving && (by * aa - ay * ab) / determinant) || 0;
  const offset = meanY - gain * meanForced - leftover * meanFree;
  const curve = () => forced.map((value, i) => offset + gain * value + leftover * (free[i] as number));
  return { lag, delay, gain, curve, error: Math.max(0, yy - gain * ay - leftover * by) };
}

function weightedMean(values: Float64Array, weights: Float64Array): number {
  let [sum, total] = [0, 0];
  for (let n = 0; n < values.length; n++) {
    sum += (values[n] as number) * (weights[n] as number);
    total += weights[n] as number;
  }
  return sum / total;
}
