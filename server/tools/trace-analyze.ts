import { resolve } from "node:path";
import { z } from "zod";
import { Failure } from "../common/failure.ts";
import { defineTool } from "./tool.ts";

export const traceAnalyze = defineTool({
  name: "trace_analyze",
  effect: "read",
  description:
    "Analyse and plot a saved trace, with no IDE. Gives range, noise, oscillation, step response, edges, pulse widths and delays. With input and output it fits a first-order model with dead time and proposes PI and PID gains.",
  input: z
    .strictObject({
      file: z.string().optional().describe("CSV, .txt or .trace; default: the last recording"),
      input: z.string().optional().describe("Signal that drives the plant, e.g. the valve"),
      output: z.string().optional().describe("Signal that answers, e.g. the level"),
      setpoint: z.string().optional(),
      variables: z.array(z.string()).min(1).optional().describe("Only these signals"),
      from_s: z.number().optional(),
      to_s: z.number().optional(),
      compare: z.string().optional().describe('A second file to overlay, or "previous"'),
    })
    .refine(
      ({ input, output }) => input === undefined || output !== undefined,
      "A model needs output as well as input",
    ),
  positional: "file",
  examples: [{}, { file: "step.csv", input: "rValve", output: "rLevel" }, { compare: "previous", to_s: 8 }],
  async run({ file, compare, from_s, to_s, ...question }, { home, cwd }) {
    const [{ inspect }, { storedTables }] = await Promise.all([
      import("../trace/inspect.ts"),
      import("../trace/store.ts"),
    ]);
    const stored = await storedTables(home);
    const main = file === undefined ? stored[0] : resolve(cwd, file);
    const previous = compare === "previous" ? stored[stored.indexOf(main ?? "") + 1] : undefined;
    if (main === undefined || (compare === "previous" && !previous)) {
      const which = main === undefined ? "No recording" : "No earlier recording";
      throw new Failure("no_recording", `${which} has been saved.`, "Record one and call trace_save, or name a file.");
    }
    const other = previous ?? (compare === undefined ? undefined : resolve(cwd, compare));
    const [fromMs, toMs] = [from_s, to_s].map((seconds) => (seconds === undefined ? undefined : seconds * 1000));
    return inspect(home, main, other, { ...question, fromMs, toMs });
  },
  render: ({ text }) => text,
  images: ({ plot }) => [plot],
});
