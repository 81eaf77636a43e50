import { Failure } from "../common/failure.ts";
import type { Environment } from "../common/home.ts";
import { startVirtualIde } from "./index.ts";
import type { OperatorMode, ShownWindow, VirtualIde } from "./types.ts";

export interface VirtualCommandOptions {
  project?: string;
  operator?: OperatorMode;
  loggedIn?: boolean;
  /** 0 takes a free one. Default: CTRLX_MCP_PORT, or 8765. */
  port?: number | string;
}

/** What a parent process gets over its IPC channel: first where the bridge listens, then each answered window. */
export type VirtualMessage = { port: number; token: string } | { window: string };

function portOf(given: number | string): number {
  if (/^\d+$/.test(String(given)) && Number(given) < 65536) return Number(given);
  throw new Failure("bad_port", `${given} is no port.`, "Give a number from 1 to 65535, or 0 for a free one.");
}

function windowText({ title, text, answer }: ShownWindow): string {
  const lines = text.split("\n").map((line) => `│ ${line}`);
  return [`┌ ${title}`, ...lines, `└ The virtual operator clicks ${answer ?? "the cross"}.`].join("\n");
}

function greeting(ide: VirtualIde, env: Environment): string {
  const application = ide.file() && ide.project().objects.length > 0 && ide.controller;
  const state = application && (application.problem ? `is stopped: ${application.problem}` : "is running.");
  const lines = [`Virtual IDE on 127.0.0.1:${ide.port}, with ${ide.file()?.path}.`, `Its controller ${state}`];
  // A token that the user gave is not ours to print; one that we made up reaches them in no other way.
  if (!env.CTRLX_MCP_TOKEN && !process.send)
    lines.push(`Connect with: export CTRLX_MCP_TOKEN=${ide.token} CTRLX_MCP_PORT=${ide.port}`);
  return lines.join("\n");
}

/** `ctrlx-mcp virtual`. Runs until a signal, the end of the parent process, or the end of the IDE. */
export async function runVirtualCommand(options: VirtualCommandOptions, env: Environment = process.env): Promise<void> {
  const { project, operator, loggedIn } = options;
  const told = new Promise<"told">((resolve) => {
    for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"]) process.once(event, () => resolve("told"));
  });
  const tell = (message: VirtualMessage) => process.connected && process.send?.(message);
  const settings = Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith("CTRLX_MCP_")));
  const port = portOf(options.port ?? (env.CTRLX_MCP_PORT || 8765));
  const ide = await startVirtualIde({ project, operator, loggedIn, port, env: settings });
  try {
    ide.operator.onAnswer = (window) => {
      console.log(windowText(window));
      tell({ window: windowText(window) });
    };
    console.log(greeting(ide, env));
    tell({ port: ide.port, token: ide.token });
    if (process.send && !process.connected) return;
    if ((await Promise.race([told, ide.exited])) !== "told")
      throw new Failure("virtual_ide_ended", "The virtual IDE's Python process has ended.");
  } finally {
    await ide.stop();
    if (process.connected) process.disconnect();
  }
}
