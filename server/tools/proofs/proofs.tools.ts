import * as z from "zod";
import { Failure } from "../../common/failure.ts";
import { readProject } from "../../project/workspace.ts";
import { appArgument, sourceArgument, word } from "../schemas.ts";
import { runInThread } from "../threads/thread.ts";
import { defineTool } from "../tool.ts";
import { comparisonText, proofText } from "./text.ts";
import { versionsFor } from "./versions.ts";

/** The job watches the time itself. This is for reading the project, and for a solver that does not come back. */
const GRACE_MS = 60_000;

const assumeArgument = word.max(20_000).optional().describe("An ST condition that holds in every cycle");
const timeoutArgument = z.number().positive().max(3600).default(30);

function deadlineFor(seconds: number, remedy: string) {
  const failure = new Failure("undecided", `The verdict is undecided: no answer came in ${seconds} s.`, remedy);
  return { ms: seconds * 1000 + GRACE_MS, failure };
}

export const prove = defineTool({
  name: "prove",
  effect: "read",
  description:
    "Prove that an ST condition holds at the end of every cycle, for all inputs. It may use PREVIOUS(x) and " +
    "HELD(x, T#2S). Verdict: proved, violated (with an example and a TEST) or undecided.",
  input: z.strictObject({
    always: word.max(20_000).optional(),
    assume: assumeArgument,
    runtime_errors: z.boolean().default(false).describe("Look for a division by zero or a bad index instead"),
    block: word.optional().describe("Run this POU alone, with any inputs"),
    source: sourceArgument,
    app: appArgument,
    timeout_s: timeoutArgument,
  }),
  positional: "always",
  examples: [
    { source: "plc", always: "NOT (GVL.xStar AND GVL.xDelta)" },
    { block: "FB_Valve", always: "NOT (xOpen AND xFault)", assume: "tTravel > T#0S" },
    { runtime_errors: true },
  ],
  async run(args, context) {
    if ((args.always === undefined) !== args.runtime_errors)
      throw new Failure("invalid_arguments", "prove takes either always or runtime_errors.", "Give one of the two.");
    const project = args.source === undefined ? await readProject(context) : undefined;
    return runInThread(
      "prove",
      { ...args, project },
      context,
      deadlineFor(args.timeout_s, "Raise timeout_s, or ask about one block."),
    );
  },
  render: proofText,
  failed: ({ verdict }) => verdict !== "proved",
});

export const compareBehavior = defineTool({
  name: "compare_behavior",
  effect: "read",
  description:
    "Show what a change does: each output is the same for all inputs and all time, differs (with an example) or is " +
    "undecided. Use it after an edit.",
  input: z.strictObject({
    old: word.optional().describe("Source or checkpoint. Default: the last transfer"),
    new: word.optional().describe("Default: the open project"),
    assume: assumeArgument,
    online_change: z.boolean().optional().describe("new may take over the running state. Default: true without old"),
    app: appArgument,
    timeout_s: timeoutArgument,
  }),
  examples: [{}, { old: "plc-old", new: "plc", assume: "NOT GVL.xDoorOpen" }],
  async run({ assume, app, timeout_s, ...args }, context) {
    const versions = await versionsFor(context, args.old, args.new, app);
    const input = {
      ...versions,
      assume: assume ? [assume] : [],
      isOnline: args.online_change ?? args.old === undefined,
      ms: timeout_s * 1000,
    };
    return runInThread("compare", input, context, deadlineFor(timeout_s, "Raise timeout_s."));
  },
  render: comparisonText,
  failed: ({ differs, undecided }) => differs.length + undecided.length > 0,
});
