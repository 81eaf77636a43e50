import { duration } from "../format.ts";
import { indexAt, type Signal } from "../recording.ts";
import { samplePeriod } from "../sampling.ts";
import { describe, mean, noiseOf } from "../statistics.ts";
import { descend, lagDoubt, type Observations, type Problem, search, type Trial } from "./lag-search.ts";
import { crossingsOf, incrementOf } from "./sensor.ts";
import { findStep } from "./step.ts";

/** First order plus dead time: `output = gain * input`, `deadTimeMs` later and lagging by `timeConstantMs`. */
export interface Model {
  gain: number;
  timeConstantMs: number;
  deadTimeMs: number;
  /** 100 is exact, 0 is no better than the mean. Noise lowers it too. */
  fitPercent: number;
  /** Why gain or time constant may be off by more than 5%. Absent if the fit is good. */
  rough?: string;
  samplePeriodMs: number;
}

export type Fit = { model: Model; curve: Signal } | { declined: string };

/** The fit works on this many averages, so its cost does not grow with the recording. */
const BINS = 1500;
/** Of a coarse sensor. The level before the step is known only to half an increment, and the gain no better. */
const INCREMENTS = { least: 5, good: 12 };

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

  const width = Math.ceil((toMs - fromMs) / periodMs / BINS) * periodMs;
  const count = Math.floor((toMs - fromMs) / width);
  const firstMs = fromMs + (width - periodMs) / 2;
  const u = heldAverages(input, fromMs, width, count);
  const y = heldAverages(output, fromMs, width, count);
  const { min, max, mean: average } = describe(y);
  const noise = noiseOf(y);
  if (!(max - min > 8 * noise)) {
    return { declined: `${output.name} does not respond beyond its noise. Make a larger step, or check the names.` };
  }

  const increment = incrementOf(output.values);
  const binOf = (timeMs: number): number => (timeMs - firstMs) / width;
  const { problem, best } =
    increment > 0 ? fitCrossings(u, y, crossingsInBins(output, binOf, y), binOf(step.atMs)) : fitAverages(u, y);
  const deviation = Math.sqrt(mean(y.map((value) => (value - average) ** 2)));
  const curve = best.curve();
  const meanSquare = mean(y.map((value, i) => (value - (curve[i] as number)) ** 2));
  const missedBy = Math.sqrt(Math.max(0, meanSquare - noise ** 2 - increment ** 2 / 12)) / deviation;
  const increments = Math.round((max - min) / increment);
  const coarse = `${output.name} moves by only ${increments} increments of its sensor`;
  if (increments < INCREMENTS.least) return { declined: `${coarse}. Make a larger step.` };
  if (!(missedBy < 0.25)) {
    return {
      declined: `${output.name} does not follow ${input.name} like a first-order lag. Check the names, or zoom in on one undisturbed step.`,
    };
  }
  const timeConstantMs = best.lag * width;
  // The simulation reports each bin's end, half a bin after the average that it is compared with.
  const deadTimeMs = Math.max(0, best.delay * width - (width + periodMs) / 2);
  if (toMs - step.atMs < deadTimeMs + 1.5 * timeConstantMs) {
    const seen = duration(toMs - step.atMs);
    return {
      declined: `${output.name} is far from settled ${seen} after the step, or it integrates. Record for longer.`,
    };
  }
  if (timeConstantMs < 1.5 * periodMs) {
    return { declined: `${output.name} responds within a sample or two. Record in a faster task, or every cycle.` };
  }

  const doubts = [
    increments < INCREMENTS.good && coarse,
    missedBy > 0.06 && "the plant is not quite first order",
    lagDoubt(problem, best) > 0.04 && "the step is too small or too short to fix the time constant",
  ];
  const fitPercent = 100 * (1 - Math.sqrt(meanSquare) / deviation);
  const rough = doubts.find((doubt) => doubt !== false);
  const times = curve.map((_, i) => firstMs + i * width);
  return {
    model: { gain: best.gain, timeConstantMs, deadTimeMs, fitPercent, rough, samplePeriodMs: periodMs },
    curve: { name: "model", kind: "analog", times, values: curve, exact: new Map() },
  };
}

interface Fitted {
  problem: Problem;
  best: Trial;
}

function inEveryBin(values: Float64Array): Observations {
  return { bins: values.map((_, i) => i), values, weights: values.map(() => 1) };
}

function fitAverages(input: Float64Array, output: Float64Array): Fitted {
  const searched = (moving: boolean): Fitted => {
    const problem = { input, seen: inEveryBin(output), moving };
    return { problem, best: search(problem) };
  };
  const [atRest, moving] = [searched(false), searched(true)];
  // Allowing for motion before the step makes every figure less certain, so it has to explain more than noise would.
  return moving.best.error * (1 + 20 / output.length) < atRest.best.error ? moving : atRest;
}

/** A coarse reading rests off the true value for long, which bends a fit to `output`. That one is only the start. */
function fitCrossings(input: Float64Array, output: Float64Array, crossings: Observations, stepBin: number): Fitted {
  const moving = crossings.bins.filter((bin) => bin > 0 && bin < stepBin).length > 1;
  const problem = { input, seen: crossings, moving };
  return { problem, best: descend(problem, search({ ...problem, seen: inEveryBin(output) })) };
}

function crossingsInBins(output: Signal, binOf: (timeMs: number) => number, averages: Float64Array): Observations {
  const all = crossingsOf(output).map(({ timeMs, value }) => ({ bin: binOf(timeMs), value, weight: 1 }));
  const stride = Math.ceil(all.length / BINS);
  const seen = [
    // The level at the start is only a reading, and so far less exact.
    { bin: 0, value: averages[0] as number, weight: 0.01 },
    ...all.filter(({ bin }, n) => bin >= 0 && bin <= averages.length - 1 && n % stride === 0),
  ];
  return {
    bins: Float64Array.from(seen, ({ bin }) => bin),
    values: Float64Array.from(seen, ({ value }) => value),
    weights: Float64Array.from(seen, ({ weight }) => weight),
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
