import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, hasCode } from "../common/failure.ts";
import type { Environment } from "../common/home.ts";
import { packagePath } from "../package.ts";
import { bridgePort, pairingFolder } from "./pairing.ts";

/** The one byte that a client sends first. After `open` it talks to the bridge, or reads one refusal line. */
export const HUB_COMMANDS = { open: "o", stop: "s" } as const;
export const HUB_REFUSAL_PREFIX = "hub ";
export type HubRefusal = "no_tunnel" | "key_refused" | "tunnel_frozen" | "no_bridge";

const MAX_SOCKET_PATH = 103;
const START_LIMIT_MS = 30_000;
/** A hub that lost the race for the SSH port exits a moment before the winner listens. */
const RIVAL_LIMIT_MS = 1500;

export function hubSocketPath(env: Environment): string {
  return join(pairingFolder(env), `${bridgePort(env)}.sock`);
}

/** The system would cut a longer path short without a word. */
export function checkHubSocketPath(env: Environment): void {
  if (Buffer.byteLength(hubSocketPath(env)) <= MAX_SOCKET_PATH) return;
  throw new Failure(
    "hub_failed",
    `The hub's socket path is longer than ${MAX_SOCKET_PATH} bytes: ${hubSocketPath(env)}`,
    "Set CTRLX_MCP_HOME to a shorter folder and run `ctrlx-mcp setup`.",
  );
}

/** Connects to the hub, starting it if none runs. */
export async function dialHub(env: Environment): Promise<Socket> {
  checkHubSocketPath(env);
  const path = hubSocketPath(env);
  const socket = (await tryConnect(path)) ?? (await spawnHub(env, path));
  socket.write(HUB_COMMANDS.open);
  return socket;
}

/** Ends the hub, if one runs, and waits until its port is free. */
export async function stopHub(env: Environment): Promise<void> {
  const socket = await tryConnect(hubSocketPath(env));
  if (!socket) return;
  socket.write(HUB_COMMANDS.stop);
  socket.setTimeout(START_LIMIT_MS, () => socket.destroy());
  await finished(socket.resume()).catch(() => {}); // A reset also means that it has gone.
}

async function tryConnect(path: string): Promise<Socket | undefined> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return socket;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ECONNREFUSED", "ECONNRESET", "ENOTSOCK")) return undefined;
    throw error;
  }
}

async function spawnHub(env: Environment, path: string): Promise<Socket> {
  const hub = spawn(process.execPath, [packagePath("dist/main.js"), "hub"], {
    // It outlives us, so it gets none of our secrets and holds on to no folder.
    env: { CTRLX_MCP_HOME: join(pairingFolder(env), ".."), CTRLX_MCP_PORT: String(bridgePort(env)) },
    cwd: "/",
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let complaint = "";
  let deadline = Date.now() + START_LIMIT_MS;
  hub.stderr.on("data", (text) => (complaint += text));
  hub.on("error", (error) => (complaint += error.message));
  hub.on("close", () => (deadline = Date.now() + RIVAL_LIMIT_MS));
  try {
    while (Date.now() < deadline) {
      await sleep(10);
      const socket = await tryConnect(path);
      if (socket) return socket;
    }
    throw new Failure(
      "hub_failed",
      `The hub did not start. ${complaint.trim()}`.trim(),
      "Run `ctrlx-mcp setup --ssh-port PORT` with a free port, or `--host` with an address of this machine.",
    );
  } finally {
    hub.stderr.destroy();
    hub.unref();
  }
}
