import { type Command, Option } from "commander";
import { Failure } from "../common/failure.ts";
import { confirmsInClient } from "../setup/pairing.ts";
import { inputSchema, type JsonSchema, parseArguments } from "../tools/arguments.ts";
import { type Reply, Session } from "../tools/session.ts";
import { actuates, type Tool } from "../tools/tool.ts";
import { exampleCommands } from "./examples.ts";
import { confirm, print, progressLine } from "./terminal.ts";
import { PLACEHOLDER, shapeOf, toArgument } from "./tool-options.ts";

type Typed = string | string[] | boolean | undefined;

/** Gives `command` the tool's arguments as flags, and runs the tool as its action. */
export function defineToolCommand(command: Command, tool: Tool): void {
  const { properties = {}, required = [] } = inputSchema(tool);
  const schemas = properties as Record<string, JsonSchema>;
  const flags = new Map<string, Option[]>();

  for (const [name, schema] of Object.entries(schemas)) {
    const placeholder = PLACEHOLDER[shapeOf(schema)];
    const help = describe(schema, required.includes(name));
    if (name === tool.positional) command.argument(placeholder.includes("...") ? `[${name}...]` : `[${name}]`, help);
    const options = [...new Set([name, name.replaceAll("_", "-")])].map((spelling) =>
      new Option(`--${spelling} ${placeholder}`, help).hideHelp(spelling !== name),
    );
    for (const option of options) command.addOption(option);
    flags.set(name, options);
  }

  command
    .description(tool.description)
    .option("--json", "print the result as JSON")
    .addHelpText("after", `\nExamples:\n  ${exampleCommands(tool).join("\n  ")}`)
    .action(async () => {
      const args: Record<string, unknown> = {};
      for (const [name, options] of flags) {
        const given: Typed[] = options.map((option) => command.getOptionValue(option.attributeName()));
        if (name === tool.positional && command.args.length > 0) given.push(command.processedArgs[0]);
        const [typed, again] = given.filter((value) => value !== undefined);
        if (again !== undefined) throw new Failure("invalid_arguments", `"${name}" is given twice.`, "Give it once.");
        if (typed !== undefined) args[name] = toArgument(name, schemas[name] ?? {}, typed);
      }
      await runTool(tool, args, command.getOptionValue("json") === true);
    });
}

function describe(schema: JsonSchema, required: boolean): string {
  const notes = [
    required && "required",
    schema.enum?.join(", "),
    schema.default !== undefined && `default: ${JSON.stringify(schema.default)}`,
  ].filter(Boolean);
  return [schema.description, notes.length > 0 && `(${notes.join("; ")})`].filter(Boolean).join(" ");
}

async function runTool(tool: Tool, args: Record<string, unknown>, json: boolean): Promise<void> {
  const session = new Session({ env: process.env, cwd: process.cwd(), oneShot: true });
  if (actuates(tool) && confirmsInClient(process.env)) await askFirst(tool, parseArguments(tool, args));

  const cancel = new AbortController();
  process.once("SIGINT", () => cancel.abort());
  const progress = progressLine();
  try {
    const reply = await session.reply(tool.name, args, { signal: cancel.signal, onProgress: progress.show });
    progress.clear();
    if (json) print(process.stdout, jsonOf(reply));
    else print(reply.error ? process.stderr : process.stdout, reply.text);
    process.exitCode = reply.error?.code === "invalid_arguments" ? 2 : Number(reply.failed);
  } finally {
    session.close();
  }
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
    throw new Failure("approval_denied", "Not confirmed. Nothing was changed.");
  }
}
