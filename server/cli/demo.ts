import { copyFile, mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { Failure } from "../common/failure.ts";
import { freePort } from "../common/free-port.ts";
import { packagePath, VERSION } from "../package.ts";
import { stopHub } from "../setup/link.ts";
import { setup } from "../setup/setup.ts";
import { openWindowsEnd } from "../setup/windows-end.ts";
import { paint, print } from "./terminal.ts";
import { spawnVirtualIde } from "./virtual-process.ts";

const SIGNALS = ["GVL.rSetpoint", "GVL.rLevel", "GVL.rValve"];

/** The whole path on one machine: MCP client, server, hub, SSH reverse tunnel, bridge and virtual IDE. */
export async function demo(output: string): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), "ctrlx-demo-"));
  // The user's own settings must not lead the demo to a real IDE.
  const inherited = Object.entries(process.env).filter(([name]) => !/^CTRLX_MCP_(?!PYTHON$|QUIRKS$)/.test(name));
  const env = {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    CTRLX_MCP_HOME: join(scratch, "home"),
    CTRLX_MCP_PORT: String(await freePort()),
  };
  const cleanUps: (() => unknown)[] = [() => rm(scratch, { recursive: true, force: true }), () => stopHub(env)];
  try {
    say("Pairing, and starting the virtual IDE behind an SSH reverse tunnel.");
    const { windowsDir } = await setup({ windowsDir: join(scratch, "windows"), sshPort: await freePort() }, env);
    const tunnel = await openWindowsEnd(windowsDir);
    cleanUps.push(tunnel.close);
    const ide = spawnVirtualIde(undefined, { ...env, CTRLX_MCP_TOKEN: tunnel.token }, process.stdout);
    cleanUps.push(ide.stop);
    await ide.ready;

    const client = new Client({ name: "ctrlx-mcp-demo", version: VERSION });
    cleanUps.push(() => client.close());
    const args = [packagePath("dist/main.js"), "serve"];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
    await stepTheTank(client, resolve(output));
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

function say(text: string): void {
  print(process.stdout, text);
}

async function stepTheTank(client: Client, output: string): Promise<void> {
  const call = async (name: string, args: Record<string, unknown> = {}): Promise<string> => {
    process.stdout.write(`\n${paint(process.stdout, "bold", `> ${name} ${JSON.stringify(args)}`)}\n`);
    const { content, isError } = (await client.callTool({ name, arguments: args })) as CallToolResult;
    const text = content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
    if (isError) throw new Failure("demo_failed", text);
    say(text);
    return text;
  };

  const trace = "Trace";
  await call("ping");
  await call("trace_setup", { trace, variables: SIGNALS, samples: 800 });
  await call("login");
  await call("read_var", { names: SIGNALS });
  await call("trace_run", { trace });
  await call("write_var", { values: { "GVL.rSetpoint": 55 } });
  await call("trace_wait", { trace });
  const saved = await call("trace_save", { trace, max_rows: 5 });

  await mkdir(output, { recursive: true });
  const [table, plot] = [join(output, "step.csv"), join(output, "step.png")];
  await copyFile(/^Table: (.*)$/m.exec(saved)?.[1] ?? "", table);
  await copyFile(/^Plot: (.*)$/m.exec(saved)?.[1] ?? "", plot);
  say(`\nThe recording is in ${table}, and its plot in ${plot}.`);
}
