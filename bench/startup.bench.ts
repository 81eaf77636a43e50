import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { build } from "esbuild";
import { packagePath } from "../server/package.ts";
import { type Figure, median } from "./measure.ts";

const ROUNDS = 25;
const CLIENT = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "0" } };

interface Start {
  ms: number;
  megabytes: number;
  listBytes: number;
}

async function start(args: string[], home: string): Promise<Start> {
  const began = performance.now();
  const child = spawn(process.execPath, args, { env: { ...process.env, CTRLX_MCP_HOME: home } });
  const lines = createInterface(child.stdout);
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  send({ id: 1, method: "initialize", params: CLIENT });
  await once(lines, "line");
  send({ method: "notifications/initialized" });
  send({ id: 2, method: "tools/list" });
  const [list] = await once(lines, "line");
  const ms = performance.now() - began;
  const resident = /VmRSS:\s*(\d+)/.exec(await readFile(`/proc/${child.pid}/status`, "utf8"));
  child.stdin.end();
  await once(child, "exit");
  return { ms, megabytes: Number(resident?.[1]) / 1024, listBytes: Buffer.byteLength(list) };
}

export default async function measure(): Promise<Figure[]> {
  const folder = await mkdtemp(join(tmpdir(), "ctrlx-bench-"));
  const outfile = join(folder, "bare.mjs");
  const entryPoints = [packagePath("bench/baseline/bare-server.ts")];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node" });
  const ours: Start[] = [];
  const bare: Start[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await start([packagePath("dist/main.js"), "serve"], folder));
    bare.push(await start([outfile], folder));
  }
  await rm(folder, { recursive: true });

  const compare = (name: string, unit: string, key: keyof Start): Figure => ({
    name,
    unit,
    ours: median(ours.map((run) => run[key])),
    other: { name: "bare SDK server", value: median(bare.map((run) => run[key])) },
    target: { within: 1.3 },
  });
  return [
    compare("Start to the tool list", "ms", "ms"),
    compare("Idle memory", "MB", "megabytes"),
    { name: "The tool list", unit: "bytes", ours: ours[0]?.listBytes ?? Number.NaN, target: { atMost: 50_000 } },
  ];
}
