import type { PanelCommand, VirtualCommand } from "./cli/commands.ts";

async function serve(virtual: string | true | undefined): Promise<void> {
  const ideEnv = virtual === undefined ? undefined : startVirtual(virtual === true ? undefined : virtual);
  // Each call reports a failure to start.
  ideEnv?.catch(() => {});
  const { serve } = await import("./mcp/serve.ts");
  await serve({ env: process.env, cwd: process.cwd(), ideEnv });
}

async function panel({ virtual, port }: PanelCommand): Promise<void> {
  // Logged in, so that the ladder shows its power flow.
  const ideEnv =
    virtual === undefined ? undefined : startVirtual(virtual === true ? undefined : virtual, "--logged-in");
  ideEnv?.catch(() => {});
  const { runPanel } = await import("./panel/command.ts");
  await runPanel({ env: process.env, cwd: process.cwd(), ideEnv }, port);
}

async function panelProcess(lifetime: string | undefined): Promise<void> {
  const { runPanelProcess } = await import("./panel/command.ts");
  await runPanelProcess({ env: process.env, cwd: process.cwd() }, lifetime);
}

async function startVirtual(project: string | undefined, ...flags: string[]): Promise<NodeJS.ProcessEnv> {
  const { spawnVirtualIde } = await import("./cli/virtual-process.ts");
  // A port and token of its own, so that it cannot meet a real bridge.
  return spawnVirtualIde(project, { ...process.env, CTRLX_MCP_PORT: "0", CTRLX_MCP_TOKEN: "" }, process.stderr, flags)
    .ready;
}

async function virtual(options: VirtualCommand): Promise<void> {
  const { runVirtualCommand } = await import("./virtual/command.ts");
  await runVirtualCommand(options);
}

/** Clients start this in the background, and pass on what it says if it fails. */
async function hub(): Promise<void> {
  const { runHub } = await import("./tunnel/hub.ts");
  await runHub(process.env).catch((error: Error) => {
    console.error(error.message);
    process.exit(1);
  });
  process.exit();
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

async function main(words: string[]): Promise<void> {
  if (words[0] === "hub") return hub();
  if (words[0] === "panel-process") return panelProcess(words[1]);
  // Every MCP session starts this way, and need not load the command line for it.
  if (words.join(" ") === "serve") return serve(undefined);
  return (await import("./cli/program.ts")).runCli(words, { serve, panel, virtual });
}

void main(process.argv.slice(2));
