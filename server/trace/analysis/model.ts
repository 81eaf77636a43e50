import { duration } from "../format.ts";
import { indexAt, type Signal } from "../recording.ts";
import { describe, mean, noiseOf, samplePeriod } from "../statistics.ts";
import { findStep } from "./step.ts";

/** First order plus dead time: `output = gain * input`, `deadTimeMs` later and lagging by `timeConstantMs`. */
export interface Model {
  gain: number;
  timeConstantMs: number;
  deadTimeMs: number;
  /** 100 is exact, 0 is no better than the mean. Noise lowers it too. */
  fitPercent: number;
  /** False if the model misses the output by clearly more than the noise. */
  good: boolean;
  samplePeriodMs: number;
}

export type Fit = { model: Model; curve: Signal } | { declined: string };

/** The fit works on this many averages, so its cost does not grow with the recording. */
const BINS = 1500;

/** Least squares on the simulated output, driven by the recorded input: right with the loop open or closed. */
export function fitModel(input: Signal, output: Signal): Fit {
  const step = findStep(input);
  if (!step)
    return { declined: `${input.name} has no step. Start the trace, then change it at once by a clear amount.` };
  const periodMs = samplePeriod(output.times);
  const fromMs = Math.max(input.times[0] as number, output.times[0] ?? Number.NaN);
  const toMs = Math.min(input.times.at(-1) as number, output.times.at(-1) ?? Number.NaN);
  if (!(toMs - step.atMs > 15 * periodMs))
    return { declined: "There are too few samples after the step. Record for longer." };

  const perBin = Math.ceil((toMs - fromMs) / periodMs / BINS);
  const width = perBin * periodMs;
  const count = Math.floor((toMs - fromMs) / width);
  const u = heldAverages(input, fromMs, width, count);
  const y = heldAverages(output, fromMs, width, count);
  const { min, max } = describe(y);
  if (!(max - min > 8 * noiseOf(y))) {
    return { declined: `${output.name} does not respond beyond its noise. Make a larger step, or check the names.` };
  }

  const [atRest, moving] = [search(u, y, false), search(u, y, true)];
  // Allowing for motion before the step makes every figure less certain, so it has to explain more than noise would.
  const { lag, delay, gain, curve, error } = moving.error * (1 + 20 / count) < atRest.error ? moving : atRest;
  const average = mean(y);
  const deviation = Math.sqrt(mean(y.map((value) => (value - average) ** 2)));
  const missedBy = Math.sqrt(Math.max(0, error / count - noiseOf(y) ** 2)) / deviation;
  if (!(missedBy < 0.25)) {
    return {
      declined: `${output.name} does not follow ${input.name} like a first-order lag. Check the names, or zoom in on one undisturbed step.`,
    };
  }
  const timeConstantMs = lag * width;
  // The simulation reports each bin's end, half a bin after the average that it is compared with.
  const deadTimeMs = Math.max(0, delay * width - (width + periodMs) / 2);
  if (toMs - step.atMs < deadTimeMs + 1.5 * timeConstantMs) {
    const seen = duration(toMs - step.atMs);
    return {
      declined: `${output.name} is far from settled ${seen} after the step, or it integrates. Record for longer.`,
    };
  }
  if (timeConstantMs < 1.5 * periodMs) {
    return { declined: `${output.name} responds within a sample or two. Record in a faster task, or every cycle.` };
  }
  const fitPercent = 100 * (1 - Math.sqrt(error / count) / deviation);
  const times = curve.map((_, i) => fromMs + (i + 0.5) * width - periodMs / 2);
  return {
    model: { gain, timeConstantMs, deadTimeMs, fitPercent, good: missedBy < 0.06, samplePeriodMs: periodMs },
    curve: { name: "model", kind: "analog", times, values: curve, exact: new Map() },
  };
}

/** The mean in each of `count` bins of a signal that holds its value between samples. */
function heldAverages({ times, values }: Signal, fromMs: number, width: number, count: number): Float64Array {
  let index = Math.max(0, indexAt(times, fromMs + 1e-6) - 1);
  return Float64Array.from({ length: count }, (_, bin) => {
    let time = fromMs + bin * width;
    const end = time + width;
    let area = 0;
    while (time < end) {
      const next = Math.min(end, times[index + 1] ?? end);
      area += (values[index] as number) * (next - time);
      time = next;
      if (next < end) index++;
    }
    return area / width;
  });
}

/** Lag and delay are in bins. */
interface Trial {
  lag: number;
  delay: number;
  gain: number;
  curve: Float64Array;
  error: number;
}

/** A coarse grid, then a pattern search from its best point. Gain and offset follow from each trial by regression. */
function search(u: Float64Array, y: Float64Array, moving: boolean): Trial {
  let best = trial(u, y, 1, 0, moving);
  const improves = (lag: number, delay: number): boolean => {
    const next = trial(u, y, Math.min(Math.max(lag, 0.2), 20 * u.length), Math.max(delay, 0), moving);
    const better = next.error < best.error;
    if (better) best = next;
    return better;
  };
  for (let lag = 1; lag < 4 * u.length; lag *= 2) {
    for (let delay = 0; delay < u.length * 0.7; delay = delay * 1.5 + 2) improves(lag, delay);
  }
  for (let size = 0.25, rounds = 0; size > 1e-4 && rounds < 400; rounds++) {
    const moves = [-1, 0, 1].flatMap((a) => [-1, 0, 1].map((b) => [a, b] as const)).filter(([a, b]) => a || b);
    if (!moves.some(([a, b]) => improves(best.lag * (1 + a * size), best.delay + (b * size * best.lag) / 2))) size /= 2;
  }
  return best;
}

function trial(u: Float64Array, y: Float64Array, lag: number, delay: number, moving: boolean): Trial {
  const keep = Math.exp(-1 / lag);
  const [whole, part] = [Math.floor(delay), delay % 1];
  const start = u[0] as number;
  // `forced` answers the input; `free` is what is left of a motion from before the recording.
  const forced = new Float64Array(u.length);
  const free = new Float64Array(u.length);
  for (let i = 0, state = 0, rest = 1; i < u.length; i++) {
    const delayed =
      (1 - part) * (u[Math.max(0, i - whole)] as number) + part * (u[Math.max(0, i - whole - 1)] as number);
    state = keep * state + (1 - keep) * (delayed - start);
    rest *= keep;
    forced[i] = state;
    free[i] = rest;
  }
  const [meanForced, meanFree, meanY] = [mean(forced), mean(free), mean(y)];
  let [aa, ab, bb, ay, by] = [0, 0, 0, 0, 0];
  for (let i = 0; i < y.length; i++) {
    const a = (forced[i] as number) - meanForced;
    const b = (free[i] as number) - meanFree;
    aa += a * a;
    ab += a * b;
    bb += b * b;
    ay += a * ((y[i] as number) - meanY);
    by += b * ((y[i] as number) - meanY);
  }
  const determinant = aa * bb - ab * ab;
  const gain = (moving ? (ay * bb - by * ab) / determinant : ay / aa) || 0;
  const leftover = (moving && (by * aa - ay * ab) / determinant) || 0;
  let error = 0;
  for (let i = 0; i < y.length; i++) {
    forced[i] = meanY + gain * ((forced[i] as number) - meanForced) + leftover * ((free[i] as number) - meanFree);
    error += ((forced[i] as number) - (y[i] as number)) ** 2;
  }
  return { lag, delay, gain, curve: forced, error };
}
