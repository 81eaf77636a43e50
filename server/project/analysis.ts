import type { Project } from "../iec/model.ts";
import { type AnalyzeOptions, analyze, type ProjectAnalysis } from "../iec/semantics/index.ts";
import type { Access } from "./access.ts";

/** The last analysis of the open project, and that of the last source on disk. */
const latest = (): { open?: ProjectAnalysis; source?: ProjectAnalysis } => ({});

/** Analyses a project, reusing whatever has not changed since the session's last analysis. */
export function analyzeInSession(
  access: Pick<Access, "state">,
  project: Project,
  slot: "open" | "source" = "open",
  options: Pick<AnalyzeOptions, "app" | "anyLibrary"> = {},
): ProjectAnalysis {
  const kept = access.state(latest);
  const analysis = analyze(project, { ...options, previous: kept[slot] });
  kept[slot] = analysis;
  return analysis;
}
