import type { Command } from "commander";
import { Failure } from "../common/failure.ts";
import { confirmsInClient } from "../setup/link.ts";
import { parseArguments } from "../tools/arguments.ts";
import { type Reply, Session } from "../tools/session.ts";
import { actuates, type Tool } from "../tools/tool.ts";
import { exampleCommands } from "./examples.ts";
import { confirm, print, printError, withProgress } from "./terminal.ts";
import { defineToolFlags } from "./tool-options.ts";

/** Gives `command` the tool's arguments as flags, and runs the tool as its action. */
export function defineToolCommand(command: Command, tool: Tool): void {
  const readArguments = defineToolFlags(command, tool);
  command
    .description(tool.description)
    .option("--json", "print the result as JSON")
    .addHelpText("after", `\nExamples:\n  ${exampleCommands(tool).join("\n  ")}`)
    .action(() => runTool(tool, readArguments(), command.getOptionValue("json") === true));
}

async function runTool(tool: Tool, args: Record<string, unknown>, json: boolean): Promise<void> {
  if (actuates(tool, args) && confirmsInClient(process.env)) await askFirst(tool, parseArguments(tool, args));

  const session = new Session({ env: process.env, cwd: process.cwd(), oneShot: true });
  const reply = await withProgress((options) => session.reply(tool.name, args, options));
  session.close();
  if (json) print(process.stdout, jsonOf(reply));
  else if (reply.error) printError(reply.text);
  else print(process.stdout, reply.text);
  process.exitCode = reply.error?.code === "invalid_arguments" ? 2 : Number(reply.failed);
}

function jsonOf({ data, virtual, notices = [] }: Reply): string {
  return JSON.stringify(
    { ...(virtual && { virtual }), ...(notices.length > 0 && { notices }), ...(data as object) },
    null,
    2,
  );
}

async function askFirst(tool: Tool, args: Record<string, unknown>): Promise<void> {
  if (!process.stdin.isTTY) {
    throw new Failure(
      "approval_unavailable",
      `${tool.name} can change the controller, and this set-up confirms on the terminal, but there is none.`,
      "Run it on a terminal, or bring back the IDE's window with: ctrlx-mcp setup --confirm window",
    );
  }
  if (!(await confirm(`${tool.name} ${JSON.stringify(args)}\nThis can change the controller. Go ahead?`))) {
    throw new Failure("denied", "Not confirmed. Nothing was changed.");
  }
}
