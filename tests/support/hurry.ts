import { onTestFinished } from "vitest";
import type { Rig } from "./rig.ts";

/** Runs a manual clock, and the PC's with it, at many times their speed. It rests while a window is open. */
export function hurry(rig: Rig): () => void {
  const timer = setInterval(() => {
    if (rig.operator.windows.some(({ answer }) => !answer)) return;
    rig.controller.advance(300);
    rig.virtual.skipTime(300).catch(() => {});
  }, 20);
  const stop = () => clearInterval(timer);
  onTestFinished(stop);
  return stop;
}
