import { duration, figure } from "./format.ts";
import { type Recording, type Signal, spanOf } from "./recording.ts";
import { gapEnds, samplePeriod } from "./sampling.ts";
import { describe } from "./statistics.ts";
import { sampleText } from "./table.ts";

const LISTED_GAPS = 5;

export interface SignalSummary {
  name: string;
  kind: Signal["kind"];
  samples: number;
  changes: number;
  /** Text, so that 64-bit integers stay exact. */
  first?: string;
  last?: string;
  min?: string;
  max?: string;
  mean?: number;
  notFinite?: number;
}

export interface Summary {
  fromMs: number;
  toMs: number;
  samples: number;
  periodMs: number;
  gaps: { count: number; missingSamples: number; longest: { fromMs: number; toMs: number }[] };
  signals: SignalSummary[];
}

/** Covers every sample, however few rows a reply shows. */
export function summarize({ signals }: Recording): Summary {
  const { times } = signals.reduce((a, b) => (b.times.length > a.times.length ? b : a));
  const periodMs = samplePeriod(times);
  return {
    ...spanOf(signals),
    samples: times.length,
    periodMs,
    gaps: findGaps(times, periodMs),
    signals: signals.map(summarizeSignal),
  };
}

function findGaps(times: Float64Array, periodMs: number): Summary["gaps"] {
  const gaps = Array.from(gapEnds(times, periodMs), (end) => ({
    fromMs: times[end - 1] as number,
    toMs: times[end] as number,
  }));
  const missingSamples = gaps.reduce((sum, { fromMs, toMs }) => sum + Math.round((toMs - fromMs) / periodMs) - 1, 0);
  const longest = gaps.slice(0, LISTED_GAPS);
  return { count: gaps.length, missingSamples, longest: longest.sort((a, b) => a.fromMs - b.fromMs) };
}

function summarizeSignal(signal: Signal): SignalSummary {
  const { name, kind, values, exact } = signal;
  const samples = values.length;
  let changes = 0;
  for (let i = 1; i < samples; i++) {
    if (!Object.is(values[i], values[i - 1]) || (exact.size > 0 && exact.get(i) !== exact.get(i - 1))) changes++;
  }
  const summary = { name, kind, samples, changes };
  if (samples === 0) return summary;
  const ends = { first: sampleText(signal, 0), last: sampleText(signal, samples - 1) };
  if (kind === "text") return { ...summary, ...ends };
  const { min, max, mean, finite } = describe(values);
  return {
    ...summary,
    ...ends,
    min: exactly(signal, min, (a, b) => a < b),
    max: exactly(signal, max, (a, b) => a > b),
    mean,
    notFinite: samples - finite,
  };
}

/** Several 64-bit integers can round to the same double. */
function exactly({ exact, values }: Signal, value: number, beats: (a: bigint, b: bigint) => boolean): string {
  const ties = [...exact].filter(([index]) => values[index] === value).map(([, text]) => BigInt(text));
  return String(ties.length > 0 ? ties.reduce((a, b) => (beats(a, b) ? a : b)) : value);
}

export function renderSpan({ samples, fromMs, toMs, periodMs, gaps }: Summary): string {
  const span = `${samples} samples from ${duration(fromMs)} to ${duration(toMs)}, every ${duration(periodMs)}`;
  if (gaps.count === 0) return `${span}, no gaps.`;
  const listed = gaps.longest.map((gap) => `${duration(gap.toMs - gap.fromMs)} at ${duration(gap.fromMs)}`).join(", ");
  const which = gaps.count > gaps.longest.length ? "the longest: " : "";
  return `${span}.\nGaps: ${gaps.count}, about ${gaps.missingSamples} samples missing (${which}${listed}).`;
}

export function renderSignal(signal: SignalSummary): string {
  const { name, kind, samples, changes, first = "", last = "", min = "", max = "", mean = 0, notFinite } = signal;
  if (samples === 0) return `${name}: no samples`;
  const show = (text: string): string => {
    if (kind === "digital") return text === "0" ? "FALSE" : "TRUE";
    return kind === "text" || /^-?\d+$/.test(text) ? text : figure(Number(text), 6);
  };
  if (changes === 0) return `${name}: constant ${show(first)}`;
  const ends = `first ${show(first)}, last ${show(last)}`;
  if (kind === "text") return `${name}: ${changes} changes, ${ends}`;
  if (kind === "digital")
    return `${name}: TRUE in ${figure(mean * 100, 3)}% of the samples, ${changes} ${changes === 1 ? "edge" : "edges"}, ${ends}`;
  const faulty = notFinite ? `, ${notFinite} samples NaN or infinite` : "";
  return `${name}: min ${show(min)}, max ${show(max)}, mean ${figure(mean, 6)}, ${ends}${faulty}`;
}
