import { once } from "node:events";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { Failure, messageOf } from "../common/failure.ts";
import type { Environment } from "../common/home.ts";
import { HUB_COMMANDS, HUB_REFUSAL_PREFIX, hubSocketPath } from "./hub-socket.ts";
import { pairingFile, readPairing } from "./pairing.ts";
import { splice } from "./splice.ts";
import { TunnelServer, type TunnelTiming } from "./ssh-server.ts";

export interface HubTiming extends TunnelTiming {
  /** The hub ends once it has had no client for this long. */
  idleMs: number;
}

const TIMING: HubTiming = { arrivalMs: 6000, openMs: 6000, keepaliveMs: 5000, idleMs: 30 * 60_000 };
const WATCH_MS = 1000;

/** Takes the tunnel from Windows and shares it among this user's clients. Resolves when the hub has ended. */
export async function runHub(env: Environment, overrides: Partial<HubTiming> = {}): Promise<void> {
  const timing = { ...TIMING, ...overrides };
  const pairing = readPairing(env);
  if (pairing?.route.kind !== "hub")
    throw new Failure("not_set_up", "No pairing uses a hub.", "Run `ctrlx-mcp setup`.");

  // Holding the SSH port is the lock, so a socket file that is still there is a dead hub's.
  const tunnels = new TunnelServer(pairing, timing);
  await tunnels.listen(pairing.route.host, pairing.route.sshPort).catch((error) => {
    throw new Failure("hub_failed", messageOf(error));
  });

  const clients = new Set<Socket>();
  let lastUsed = Date.now();
  const local = createServer((client) => {
    clients.add(client);
    client.on("error", () => {}); // "close" follows.
    client.on("close", () => {
      clients.delete(client);
      lastUsed = Date.now();
    });
    client.once("data", (command) => (String(command) === HUB_COMMANDS.stop ? stop() : forward(client, tunnels)));
  });
  const watch = setInterval(() => {
    const idle = clients.size === 0 && Date.now() - lastUsed > timing.idleMs;
    if (idle || !existsSync(pairingFile(env))) stop();
  }, WATCH_MS);
  function stop(): void {
    clearInterval(watch);
    local.close(); // This unlinks the socket file, so it comes before the lock is let go.
    tunnels.close();
    for (const client of clients) client.destroy();
  }

  try {
    await rm(hubSocketPath(env), { force: true });
    await once(local.listen(hubSocketPath(env)), "close");
  } catch (error) {
    stop();
    throw new Failure("hub_failed", messageOf(error));
  }
}

async function forward(client: Socket, tunnels: TunnelServer): Promise<void> {
  const channel = await tunnels.open();
  if (typeof channel === "string") client.end(`${HUB_REFUSAL_PREFIX}${channel}\n`);
  else if (client.destroyed) channel.resume().destroy();
  else splice(client, channel);
}
