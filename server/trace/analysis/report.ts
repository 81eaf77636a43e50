import { duration, figure } from "../format.ts";
import { renderSignal, renderSpan, type SignalSummary } from "../summary.ts";
import type { Analysis, Findings } from "./analyze.ts";
import type { Durations } from "./edges.ts";
import type { StepResponse } from "./step.ts";
import type { Gains } from "./tuning.ts";

/** The analysis as text of at most `budget` bytes: the model first, then the signals while they fit. */
export function renderAnalysis({ summary, findings, step, delays, plant }: Analysis, budget: number): string {
  const lines = [...(plant ? plantLines(plant) : []), renderSpan(summary)];
  if (step) lines.push(`Step: ${step.signal} ${figure(step.from)} → ${figure(step.to)} at ${duration(step.atMs)}.`);
  const entries = [
    ...summary.signals.map((signal, n) =>
      [renderSignal(signal), ...(signal.changes > 0 ? findingLines(findings[n] ?? {}, signal) : [])].join("\n  "),
    ),
    ...delays.map((delay) => `Delay ${delay.from} ${delay.fromEdge} → ${delay.to} ${delay.toEdge}: ${spread(delay)}`),
  ];
  let size = Buffer.byteLength(lines.join("\n"));
  for (const [n, entry] of entries.entries()) {
    size += Buffer.byteLength(entry) + 1;
    if (size > budget - 100) {
      lines.push(`${entries.length - n} more signals and delays left out: choose with variables.`);
      break;
    }
    lines.push(entry);
  }
  return lines.join("\n");
}

function plantLines(plant: NonNullable<Analysis["plant"]>): string[] {
  if ("declined" in plant) return [`No model and no gains: ${plant.declined}`];
  const { model, tuning } = plant;
  const quality = model.rough ? `rough: ${model.rough}, so try the gains with care` : "good";
  return [
    `Model ${plant.input} → ${plant.output}: gain ${figure(model.gain)}, time constant ${duration(model.timeConstantMs)}, dead time ${duration(model.deadTimeMs)}. Fit ${figure(model.fitPercent, 3)}% (${quality}).`,
    gainsLine("PI", tuning.pi),
    gainsLine("PID", tuning.pid),
    `For u = Kp*(e + ∫e dt/Ti + Td*de/dt), aiming at a closed-loop time constant of ${figure(tuning.closedLoopS, 3)} s.${model.gain < 0 ? " Kp is negative: the output falls as the input rises." : ""}`,
  ];
}

function gainsLine(kind: string, { rule, kp, tiS, tdS }: Gains): string {
  const derivative = tdS === undefined ? "" : `, Td = ${figure(tdS, 3)} s`;
  return `${kind} by ${rule}: Kp = ${figure(kp, 3)}, Ti = ${figure(tiS, 3)} s${derivative}`;
}

function findingLines(
  { noise, increment, oscillation, response, pulses }: Findings,
  { min, max }: SignalSummary,
): string[] {
  const lines: string[] = [];
  if (response) lines.push(responseLine(response));
  if (response && increment) lines.push(`moves in increments of ${figure(increment, 3)}, so these figures are rough`);
  if (oscillation) {
    const { periodMs, amplitude, cycles } = oscillation;
    lines.push(`oscillates with period ${duration(periodMs)}, amplitude ${figure(amplitude, 3)} (${cycles} cycles)`);
  }
  if (noise !== undefined) {
    const visible = noise > (Number(max) - Number(min)) / 20_000;
    lines.push(visible ? `noise ${figure(noise, 2)} (standard deviation)` : "no noise");
  }
  if (pulses?.firstEdgeMs !== undefined) {
    const widths = [
      pulses.high && `; TRUE for ${spread(pulses.high)}`,
      pulses.low && `; FALSE for ${spread(pulses.low)}`,
    ];
    lines.push(
      `${pulses.rising} rising, ${pulses.falling} falling, the first at ${duration(pulses.firstEdgeMs)}${widths.join("")}`,
    );
  }
  return lines;
}

function responseLine(response: StepResponse): string {
  const { atMs, from, to, settled, riseMs = 0, overshootPercent = 0, settlingMs = 0, bandPercent = 0 } = response;
  const levels = `step response from ${duration(atMs)}: ${figure(from)} → ${figure(to)}`;
  if (!settled) return `${levels}, not settled when the data ends`;
  const error = response.steadyError === undefined ? "" : `, steady error ${figure(response.steadyError, 2)}`;
  return `${levels}, rise time ${duration(riseMs)} (10-90%), overshoot ${figure(overshootPercent, 3)}%, settling time ${duration(settlingMs)} (±${figure(bandPercent, 2)}%)${error}`;
}

function spread({ count, minMs, medianMs, maxMs }: Durations): string {
  const range = maxMs - minMs < 1e-6 ? "" : `${duration(minMs)} to ${duration(maxMs)}, `;
  return count === 1 ? duration(medianMs) : `${duration(medianMs)} (${range}${count} times)`;
}
