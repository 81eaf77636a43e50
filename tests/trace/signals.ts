import type { Signal } from "../../server/trace/recording.ts";

/** Seeded normal noise. */
export function gaussian(seed: number) {
  let state = seed * 2654435761 + 1;
  const uniform = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state + 1) / 4294967297;
  };
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

export function signal(name: string, count: number, periodMs: number, value: (ms: number) => number): Signal {
  const times = Float64Array.from({ length: count }, (_, i) => i * periodMs);
  const values = times.map((ms) => value(ms));
  const kind = values.every((v) => v === 0 || v === 1) ? "digital" : "analog";
  return { name, kind, times, values, exact: new Map() };
}

/** The exact answer of a first-order lag with dead time to a unit step at `atMs`. */
export const lagResponse = (ms: number, atMs: number, lagMs: number, deadMs = 0) =>
  ms < atMs + deadMs ? 0 : 1 - Math.exp(-(ms - atMs - deadMs) / lagMs);

export const stepAt = (atMs: number, from: number, to: number) => (ms: number) => (ms < atMs ? from : to);
