import type { Signal } from "../recording.ts";
import { describe, median } from "../statistics.ts";

/** How long something took, over all the times that it happened. */
export interface Durations {
  count: number;
  minMs: number;
  medianMs: number;
  maxMs: number;
}

export interface Pulses {
  rising: number;
  falling: number;
  firstEdgeMs?: number;
  /** Complete pulses only: one that the recording cuts off has no known width. */
  high?: Durations;
  low?: Durations;
}

export interface Delay extends Durations {
  from: string;
  fromEdge: Direction;
  to: string;
  toEdge: Direction;
}

type Direction = "rising" | "falling";
export type Edges = Record<Direction, number[]> & { name: string };

export function edgesOf({ name, times, values }: Signal): Edges {
  const edges: Edges = { name, rising: [], falling: [] };
  for (let i = 1; i < values.length; i++) {
    if (values[i] !== values[i - 1]) edges[values[i] ? "rising" : "falling"].push(times[i] as number);
  }
  return edges;
}

/** From each start to the first end that comes before the next start. */
function between(starts: number[], ends: number[]): Durations | undefined {
  const taken: number[] = [];
  let next = 0;
  for (const [n, start] of starts.entries()) {
    while ((ends[next] ?? start) < start) next++;
    const end = ends[next];
    if (end !== undefined && end < (starts[n + 1] ?? Number.POSITIVE_INFINITY)) taken.push(end - start);
  }
  if (taken.length === 0) return undefined;
  const { min, max } = describe(taken);
  return { count: taken.length, minMs: min, medianMs: median(taken), maxMs: max };
}

export function pulsesOf({ rising, falling }: Edges): Pulses {
  const firsts = [...rising.slice(0, 1), ...falling.slice(0, 1)];
  return {
    rising: rising.length,
    falling: falling.length,
    firstEdgeMs: firsts.length > 0 ? Math.min(...firsts) : undefined,
    high: between(rising, falling),
    low: between(falling, rising),
  };
}

/** For each kind of edge, the edge of another signal that nearly always comes most closely before it. */
export function delaysBetween(signals: Edges[]): Delay[] {
  const kinds = signals.flatMap((edges) =>
    (["rising", "falling"] as const).map((edge) => ({ name: edges.name, edge, times: edges[edge] })),
  );
  const delays = kinds.flatMap((to, position) => {
    const candidates = kinds.flatMap((from, other) => {
      const taken = from.name === to.name ? undefined : between(from.times, to.times);
      const most = Math.max(from.times.length, to.times.length);
      if (!taken || taken.count < Math.max(0.6 * most, 1)) return [];
      // Edges in the same cycle are reported once, not in both directions.
      if (taken.maxMs === 0 && other > position) return [];
      return [{ from: from.name, fromEdge: from.edge, to: to.name, toEdge: to.edge, ...taken }];
    });
    return candidates.sort((a, b) => a.medianMs - b.medianMs).slice(0, 1);
  });
  return delays.sort((a, b) => a.medianMs - b.medianMs);
}
