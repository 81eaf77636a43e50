import { loadSource } from "../../server/iec/load.ts";
import { analyze } from "../../server/iec/semantics/index.ts";
import { compileMachine, onlyApplication } from "../../server/iec/sim/index.ts";
import { TestRunner } from "../../server/iec/sim/test-runner.ts";

export const projectOf = (source: string | Record<string, string>) =>
  loadSource({ name: "Test", files: typeof source === "string" ? { "Main.st": source } : source }).project;

export const machineOf = (source: string | Record<string, string>) => compileMachine(projectOf(source));

export const program = (variables: string, body: string) =>
  `PROGRAM Main\nVAR ${variables} END_VAR\n${body}\nEND_PROGRAM\n`;

/** Runs the tests in these files against the rest of them. */
export function resultsOf(files: Record<string, string>, timeoutMs = 30_000) {
  const { project, standIns, tests } = loadSource({ name: "Test", files });
  const analysis = analyze(project, { standIns, anyLibrary: true });
  const runner = new TestRunner(analysis, onlyApplication(analysis), { files: tests, standIns, timeoutMs });
  return { analysis, results: [...runner.results()] };
}
