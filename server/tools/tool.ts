import type { z } from "zod";
import type { Context } from "./context.ts";

/** `edit` changes the project; `actuate` changes a controller. */
export type Effect = "read" | "edit" | "actuate";

/** The MCP listing, the CLI command, the access policy and the reference page all derive from this record. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, Data = unknown> {
  name: string;
  effect: Effect;
  /** Set on an edit that the bridge counts as an actuation in some cases, or where it has this argument. */
  mayActuate?: true | (keyof z.input<Input> & string);
  /** Set on a read that can write a file of the caller's choice, so that no client takes it for read-only. */
  writesFiles?: true;
  /**
   * Lets an edit into `batch`: it only plans, through `edit()`, or it can run once the batch's edits have landed.
   * `anywhere` marks a read whose own calls to the IDE concern nothing that an edit plans.
   */
  batch?: "planned" | "after" | "anywhere";
  /** Written for a model. The first sentence stands alone as the summary. */
  description: string;
  /** Always a `z.strictObject`, so that unknown arguments are errors. */
  input: Input;
  /** The argument that the command line takes without a flag. After a text, other required texts may follow. */
  positional?: keyof z.input<Input> & string;
  /** Shown by `--help` and on the reference page; at least one. */
  examples: z.input<Input>[];
  /** Returns plain data, which `--json` prints. */
  run(args: z.output<Input>, context: Context): Promise<Data>;
  /** Compact text, the answer first. */
  render(data: Data): string;
  /** PNG files that `run` wrote. MCP clients get them as images. */
  images?(data: Data): string[];
  /** True when the call worked but its answer is bad news, such as build errors. The command line then exits with 1. */
  failed?(data: Data): boolean;
}

export function defineTool<Input extends z.ZodObject, Data>(tool: Tool<Input, Data>): Tool {
  return tool as unknown as Tool;
}

/** Work of a face's own, such as a call of the panel's page. A session runs it like a tool, but nothing lists it. */
export function unlistedTool(tool: Pick<Tool, "name" | "effect" | "input" | "run">): Tool {
  return { ...tool, description: "", examples: [], render: () => "" };
}

/** Whether this call may actuate or, without `args`, any call. */
export function actuates({ effect, mayActuate }: Tool, args?: Record<string, unknown>): boolean {
  if (typeof mayActuate === "string") return !args || args[mayActuate] !== undefined;
  return effect === "actuate" || mayActuate === true;
}

export function summaryOf(tool: Tool): string {
  return tool.description.split(/(?<=\.)\s/, 1)[0] ?? "";
}
