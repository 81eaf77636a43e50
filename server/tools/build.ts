import { z } from "zod";
import { Failure } from "../common/failure.ts";
import type { BuildReport, Message } from "../project/build.ts";
import { choice } from "./arguments.ts";
import { counted } from "./editing.ts";
import { withHeartbeat } from "./heartbeat.ts";
import { appArgument } from "./online.ts";
import { defineTool } from "./tool.ts";

export const build = defineTool({
  name: "build",
  effect: "edit",
  batch: "after",
  description: "Compile in the IDE, and list errors and warnings with their source lines, causes first.",
  input: z.strictObject({
    app: appArgument,
    uncalled: z.boolean().default(false).describe("Also compile code that no task calls"),
    clean: z.boolean().default(false).describe("Rebuild from nothing. Rules out an online change"),
    accept_full_download: z.boolean().optional().describe("Needed with clean"),
  }),
  positional: "app",
  examples: [{}, { uncalled: true }],
  async run({ app, uncalled, clean, accept_full_download }, context) {
    if (clean && !accept_full_download) {
      throw new Failure(
        "needs_consent",
        "A clean build deletes the download record, which rules out an online change: the next transfer stops the machine.",
        "If the user accepts that, call again with accept_full_download: true.",
      );
    }
    const { ide } = context;
    const building =
      uncalled || clean ? ide.call("build.thorough", { app, uncalled, clean }) : ide.call("build.run", { app });
    const built = await withHeartbeat(context, "Building", building);
    const report = await (await import("../project/build.ts")).reportBuild(context, built);
    return clean ? { ...report, notes: ["The next transfer must be a full download."] } : report;
  },
  render: buildText,
  failed: ({ verdict }) => verdict !== "clean",
});

export const messages = defineTool({
  name: "messages",
  effect: "read",
  description: "Read the IDE's Messages view as it is, without building.",
  input: z.strictObject({
    category: choice(["build", "precompile", "checks", "libraries", "script"])
      .optional()
      .describe("Default: all but script"),
    severity: choice(["error", "warning", "info"]).default("warning").describe("The least to show"),
  }),
  examples: [{}, { category: "script", severity: "info" }],
  async run({ category, severity }, context) {
    const categories = category ? [category] : ["libraries", "build", "checks", "precompile"];
    const { messages } = await context.ide.call("build.messages", { categories });
    const { latestBuild, locate } = await import("../project/build.ts");
    const order = ["error", "warning", "info"];
    const all = await locate(context, latestBuild(messages));
    const shown = all.filter((message) => order.indexOf(message.severity) <= order.indexOf(severity));
    return { messages: shown, hidden: all.length - shown.length };
  },
  render: ({ messages, hidden }) =>
    [
      `${counted(messages.length, "message")}${hidden ? `, and ${hidden} of lower severity` : ""}.`,
      ...messages.map(messageText),
    ].join("\n"),
});

export function buildText({ app, verdict, upToDate, errors, warnings, messages, notes }: BuildReport): string {
  const headlines = {
    failed: `The build of ${app} FAILED: ${counted(errors, "error")}, ${counted(warnings, "warning")}.`,
    clean: upToDate
      ? `${app} is up to date: nothing has changed since its last good build. messages has that build's warnings.`
      : `${app} builds: 0 errors, ${counted(warnings, "warning")}.`,
    unknown: `The result is UNKNOWN: the IDE wrote no message, so ${app} may not have been built. Build it once in the IDE.`,
  };
  return [headlines[verdict], ...notes, ...messages.map(messageText)].join("\n");
}

function messageText({ object, part, line, column, position, severity, code, message, source }: Message): string {
  const within = line
    ? `${part === "declaration" ? "(declaration)" : ""}:${line}:${column}`
    : position
      ? ` [${position}]`
      : "";
  return (
    [object && object + within, severity, code, message].filter(Boolean).join(" ") + (source ? `\n    ${source}` : "")
  );
}
