import { Failure } from "../common/failure.ts";
import { variableKey } from "../common/names.ts";
import { type Analysis, analyze, type Roles } from "./analysis/analyze.ts";
import { renderAnalysis } from "./analysis/report.ts";
import { duration } from "./format.ts";
import type { Curve } from "./plot/layout.ts";
import { readRecordingFile } from "./read/index.ts";
import { findSignal, type Signal, zoom } from "./recording.ts";
import { storePlot, titleOf } from "./store.ts";

/** With the file names, the reply stays under 4 KB. */
const TEXT_BYTES = 3400;

export interface Question extends Roles {
  variables?: string[];
  fromMs?: number;
  toMs?: number;
}

export interface Inspection {
  runs: (Analysis & { file: string })[];
  plot: string;
  text: string;
}

interface Run {
  file: string;
  signals: Signal[];
  analysis: Analysis;
  curve?: Signal;
}

/** Analyses and plots a recording, and a second one over it if given. */
export async function inspect(
  home: string,
  file: string,
  other: { file: string; label: string } | undefined,
  question: Question,
): Promise<Inspection> {
  const first = await load(file, question);
  const second = other && (await loadOther(other.file, question));
  const runs = second ? [first, second] : [first];
  const curves: Curve[] = first.signals.map((signal) => ({ signal, label: signal.name }));
  const sections = runs.map((run) => `${renderAnalysis(run.analysis, TEXT_BYTES / runs.length)}\nFile: ${run.file}`);

  if (other && second) {
    const byStep = first.analysis.step && second.analysis.step;
    const anchor = ({ analysis }: Run): number => (byStep && analysis.step?.atMs) || analysis.summary.fromMs;
    const shiftMs = anchor(first) - anchor(second);
    for (const signal of second.signals) {
      const over = first.signals.find(({ name }) => variableKey(name) === variableKey(signal.name));
      curves.push({ signal, over, shiftMs, label: `${signal.name} (${other.label})` });
    }
    sections[1] = `\nThe ${other.label}, dashed, moved by ${duration(shiftMs)} to line up the ${byStep ? "steps" : "starts"}:\n${sections[1]}`;
  } else if (first.curve) {
    const over = first.signals.find(({ name }) => name === first.analysis.plant?.output);
    curves.push({ signal: first.curve, over, label: "model" });
  }
  const plot = await storePlot(home, titleOf(file), curves);
  return {
    runs: runs.map((run) => ({ file: run.file, ...run.analysis })),
    plot,
    text: `${sections.join("\n")}\nPlot: ${plot}`,
  };
}

function loadOther(file: string, question: Question): Promise<Run> {
  return load(file, question).catch((error) => {
    throw error instanceof Failure ? new Failure(error.code, `In ${file}: ${error.message}`, error.remedy) : error;
  });
}

async function load(file: string, { variables, fromMs, toMs, ...roles }: Question): Promise<Run> {
  const whole = await readRecordingFile(file);
  const named = variables && [...variables, ...Object.values(roles).filter((name) => name !== undefined)];
  const chosen = named ? [...new Set(named.map((name) => findSignal(whole, name)))] : whole.signals;
  const recording = zoom({ signals: chosen }, fromMs, toMs);
  return { file, signals: recording.signals, ...analyze(recording, roles) };
}
