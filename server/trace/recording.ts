import { Failure } from "../common/failure.ts";
import { nearNames, variableKey } from "../common/names.ts";
import { didYouMean } from "../common/wording.ts";

export interface Signal {
  name: string;
  kind: "digital" | "analog" | "text";
  /** Milliseconds since the recording began, ascending. Each signal has its own. */
  times: Float64Array;
  /** NaN where a sample is no number. */
  values: Float64Array;
  /** By sample, the text that a double cannot hold: strings and 64-bit integers. */
  exact: Map<number, string>;
}

export interface Recording {
  signals: Signal[];
}

/** The index of the first sample at or after `time`. */
export function indexAt(times: Float64Array, time: number): number {
  let low = 0;
  let high = times.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((times[middle] as number) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function spanOf(signals: readonly Signal[]): { fromMs: number; toMs: number } {
  return {
    fromMs: Math.min(...signals.map(({ times }) => times[0] ?? Number.POSITIVE_INFINITY)),
    toMs: Math.max(...signals.map(({ times }) => times.at(-1) ?? Number.NEGATIVE_INFINITY)),
  };
}

export function zoom({ signals }: Recording, fromMs = Number.NEGATIVE_INFINITY, toMs = Number.MAX_VALUE): Recording {
  const zoomed = signals.map((signal) => {
    const start = indexAt(signal.times, fromMs);
    const end = indexAt(signal.times, toMs + 1e-6);
    const exact = [...signal.exact].filter(([index]) => index >= start && index < end);
    return {
      ...signal,
      times: signal.times.subarray(start, end),
      values: signal.values.subarray(start, end),
      exact: new Map(exact.map(([index, text]) => [index - start, text])),
    };
  });
  if (zoomed.some(({ times }) => times.length > 0)) return { signals: zoomed };
  const span = spanOf(signals);
  throw new Failure(
    "trace_empty",
    "The time window holds no samples.",
    `The recording runs from ${span.fromMs / 1000} s to ${span.toMs / 1000} s.`,
  );
}

/** A signal by its full name, or by an ending that only one has: `rLevel` for `GVL.rLevel`. */
export function findSignal<S extends { name: string }>({ signals }: { signals: S[] }, name: string): S {
  const key = variableKey(name);
  const whole = signals.find((signal) => variableKey(signal.name) === key);
  const matches = whole ? [whole] : signals.filter((signal) => variableKey(signal.name).endsWith(`.${key}`));
  if (matches.length === 1) return matches[0] as S;
  const names = (matches.length > 0 ? matches : signals).map((signal) => signal.name);
  if (matches.length > 0) {
    throw new Failure("ambiguous_name", `Several signals end in ${name}.`, `Name one of: ${names.join(", ")}.`);
  }
  const remedy = didYouMean(nearNames(name, names, 1)) ?? `It has: ${names.join(", ")}.`;
  throw new Failure("not_found", `The recording has no signal ${name}.`, remedy);
}
