import type { Signal } from "../recording.ts";
import { describe } from "../statistics.ts";

/** One line of the plot. */
export interface Curve {
  signal: Signal;
  /** The signal that this one is drawn over: a second run, or a model. It shares that one's axis. */
  over?: Signal;
  label: string;
  /** Added to its times, to line two runs up. */
  shiftMs?: number;
}

export interface Panel {
  digital: boolean;
  curves: Curve[];
  min: number;
  max: number;
}

/** Analog signals share an axis when each still fills a good part of it. Each digital one gets a lane. */
export function arrange(curves: Curve[]): Panel[] {
  const panels: Panel[] = [];
  for (const curve of curves) {
    const { min, max, finite } = describe(curve.signal.values);
    if (finite === 0) continue;
    const digital = curve.signal.kind === "digital";
    const panel = panels.find((candidate) =>
      curve.over
        ? candidate.curves.some(({ signal }) => signal === curve.over)
        : !digital && !candidate.digital && candidate.curves.length < 4 && fitTogether(candidate, { min, max }),
    );
    if (!panel) panels.push({ digital, curves: [curve], min, max });
    else {
      panel.curves.push(curve);
      panel.min = Math.min(panel.min, min);
      panel.max = Math.max(panel.max, max);
    }
  }
  return panels.sort((a, b) => Number(a.digital) - Number(b.digital));
}

function fitTogether(a: { min: number; max: number }, b: { min: number; max: number }): boolean {
  const shared = Math.max(a.max, b.max) - Math.min(a.min, b.min);
  const spans = [a.max - a.min, b.max - b.min].filter((span) => span > 0);
  return spans.length === 0 ? shared === 0 : spans.every((span) => span >= shared * 0.45);
}
