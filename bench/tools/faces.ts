import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { packagePath } from "../../server/package.ts";

export interface Answer {
  text: string;
  failed: boolean;
  ms: number;
  cpuMs: number;
  peakMegabytes: number;
}

/** A way to call tools, as a user has it. */
export interface Face {
  call(tool: string, args: Record<string, unknown>): Promise<Answer>;
  close(): Promise<void>;
}

type Settings = Record<string, string>;

const MAIN = packagePath("dist/main.js");
const MS_PER_TICK = 10;

export async function mcpFace(env: Settings, cwd: string): Promise<Face> {
  const transport = new StdioClientTransport({ command: process.execPath, args: [MAIN, "serve"], env, cwd });
  const client = new Client({ name: "bench", version: "0" });
  await client.connect(transport);
  const proc = `/proc/${transport.pid}`;
  function cpuMs(): number {
    const [user, system] = readFileSync(`${proc}/stat`, "utf8").split(") ")[1]?.split(" ").slice(11) ?? [];
    return (Number(user) + Number(system)) * MS_PER_TICK;
  }
  return {
    async call(name, args) {
      writeFileSync(`${proc}/clear_refs`, "5"); // Resets the peak.
      const [cpuBefore, began] = [cpuMs(), performance.now()];
      const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000 });
      const { content, isError = false } = result as CallToolResult;
      return {
        ms: performance.now() - began,
        cpuMs: cpuMs() - cpuBefore,
        peakMegabytes: Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`${proc}/status`, "utf8"))?.[1]) / 1024,
        text: content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"),
        failed: isError,
      };
    },
    close: () => client.close(),
  };
}

export async function cliFace(env: Settings, cwd: string): Promise<Face> {
  const wordOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  return {
    call: (tool, args) =>
      runNode([MAIN, tool, ...Object.entries(args).flatMap(([name, value]) => [`--${name}`, wordOf(value)])], env, cwd),
    async close() {
      const panel = join(cwd, "panel.pid");
      if (existsSync(panel)) process.kill(Number(readFileSync(panel, "utf8")));
    },
  };
}

export async function runNode(words: string[], settings: Settings, cwd: string): Promise<Answer> {
  const env = { ...settings, NODE_OPTIONS: `--require ${JSON.stringify(packagePath("bench/tools/probe.cjs"))}` };
  const began = performance.now();
  const child = spawn(process.execPath, words, { env, cwd, stdio: ["ignore", "pipe", "pipe"] });
  const [out, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  const ms = performance.now() - began;
  const usage: NodeJS.ResourceUsage = JSON.parse(readFileSync(join(cwd, "usage.json"), "utf8"));
  return {
    ms,
    cpuMs: (usage.userCPUTime + usage.systemCPUTime) / 1000,
    peakMegabytes: usage.maxRSS / 1024,
    text: code === 0 ? out : errors + out,
    failed: code !== 0,
  };
}
