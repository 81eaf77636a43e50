import { resolve } from "node:path";
import { z } from "zod";
import type { TraceStatus } from "../ide/operations/trace.ts";
import { appArgument, forcedLines } from "./online.ts";
import { defineTool } from "./tool.ts";

const target = { trace: z.string().min(1).describe("Its name or path"), app: appArgument };

const STATES: Record<TraceStatus["state"], string> = {
  offline: "is offline: the IDE is not logged in",
  absent: "is not on the controller",
  recording: "is recording",
  waiting_for_trigger: "is waiting for its trigger",
  triggered: "has been triggered and is complete",
  stopped: "is stopped",
};

export const isActive = ({ state }: TraceStatus): boolean => state === "recording" || state === "waiting_for_trigger";

function statusText(status: TraceStatus, advice = ""): string {
  const idle = isActive(status) && status.application !== "run";
  return [
    `${status.path} ${STATES[status.state]}.${advice && ` ${advice}`}`,
    ...(idle ? ["The application is not running, so no samples arrive."] : []),
    ...forcedLines(status.forced),
  ].join("\n");
}

export const traceRun = defineTool({
  name: "trace_run",
  effect: "edit",
  mayActuate: true,
  description:
    "Send a trace to the controller and start it. Needs login. Replacing someone else's trace needs approval.",
  input: z.strictObject({
    ...target,
    download: z.boolean().default(true).describe("false re-arms the trace already on the controller"),
  }),
  positional: "trace",
  examples: [{ trace: "Step" }],
  run: (args, { ide }) => ide.call("trace.run", args),
  render: (status) => statusText(status, "Next: trace_wait, then trace_save."),
});

export const traceStop = defineTool({
  name: "trace_stop",
  effect: "edit",
  description: "Stop a trace. The application runs on, and the recording can be saved.",
  input: z.strictObject(target),
  positional: "trace",
  examples: [{ trace: "Step" }],
  run: (args, { ide }) => ide.call("trace.stop", args),
  render: (status) => statusText(status, status.changed ? "" : "It was not recording."),
});

export const traceWait = defineTool({
  name: "trace_wait",
  effect: "edit",
  description: "Wait until a trace has its samples. One without a trigger is then stopped. The IDE stays usable.",
  input: z.strictObject({ ...target, timeout_s: z.number().min(0).max(86_400).default(60) }),
  positional: "trace",
  examples: [{ trace: "Step", timeout_s: 30 }],
  async run({ timeout_s, ...args }, context) {
    const status = await (await import("./trace-wait.ts")).waitForTrace(args, timeout_s * 1000, context);
    return { ...status, complete: status.state === "triggered" || status.state === "stopped" };
  },
  render: (status) =>
    statusText(status, status.complete ? "Next: trace_save." : "It is not complete. Wait again, or call trace_stop."),
  failed: ({ complete }) => !complete,
});

export const traceSave = defineTool({
  name: "trace_save",
  effect: "read",
  description:
    "Save a trace's recording as a CSV table. Returns a summary of the whole recording, any gaps, and a plot.",
  input: z.strictObject({
    ...target,
    max_rows: z.int().min(0).max(10_000).default(10).describe("Rows to show, evenly spread; the file has all"),
    file: z.string().optional().describe("A new file that also gets the table"),
  }),
  positional: "trace",
  examples: [{ trace: "Step" }, { trace: "Step", file: "step.csv", max_rows: 0 }],
  async run({ max_rows, file, ...args }, { ide, home, cwd, progress }) {
    const [{ ticket, bytes, ...status }, { saveRecording }] = await Promise.all([
      ide.call("trace.save", args),
      import("../trace/save.ts"),
    ]);
    const pages: Buffer[] = [];
    for (let offset = 0; offset < bytes; offset += pages.at(-1)?.length ?? 0) {
      if (offset > 0) progress(`Fetching the recording: ${Math.round((100 * offset) / bytes)}%`);
      pages.push(Buffer.from((await ide.call("trace.page", { ticket, offset })).data, "base64"));
    }
    const csv = new TextDecoder().decode(Buffer.concat(pages));
    const name = status.path.slice(status.path.lastIndexOf("/") + 1);
    return { ...status, ...(await saveRecording(home, name, csv, max_rows, file && resolve(cwd, file))) };
  },
  render: (saved) =>
    [
      saved.text,
      ...(isActive(saved) ? [`The trace ${STATES[saved.state]} still.`] : []),
      ...forcedLines(saved.forced),
    ].join("\n"),
  images: ({ plot }) => [plot],
});
