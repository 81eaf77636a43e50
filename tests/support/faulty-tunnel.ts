import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

/**
 * `cut` loses the message and breaks every connection; new ones work. `down` also refuses new ones until `up`.
 * `freeze` holds the message and all after it on its connection until `thaw`.
 * A number delays the message by that many milliseconds, and a function until it is done.
 */
export type Fault = "cut" | "down" | "freeze" | number | (() => unknown);

interface Trap {
  op: string;
  on: "request" | "reply";
  fault: Fault;
  skip: number;
  sprung(): void;
}

/**
 * Stands between a client and the bridge on `bridgePort`, and fails at a chosen message.
 *
 *     const tunnel = await startFaultyTunnel(virtual.port);
 *     const ide = new IdeClient({ CTRLX_MCP_PORT: String(tunnel.port), CTRLX_MCP_TOKEN: virtual.token });
 *     tunnel.at("online.write", "reply", "cut");
 */
export async function startFaultyTunnel(bridgePort: number) {
  const traps: Trap[] = [];
  const sockets = new Set<Socket>();
  /** Every request that has reached the bridge. */
  const requests: { id: string; op: string; args: any }[] = [];
  const thaws: (() => void)[] = [];
  let isDown = false;

  function cut() {
    for (const socket of sockets) socket.destroy();
  }

  function down() {
    isDown = true;
    cut();
  }

  const server = createServer({ noDelay: true }, (client) => {
    if (isDown) return client.destroy();
    const bridge = connect({ host: "127.0.0.1", port: bridgePort, noDelay: true });
    let frozen: Promise<void> | undefined;

    async function spring(op: string | undefined, on: Trap["on"]) {
      const trap = traps.find((trap) => trap.op === op && trap.on === on);
      if (!trap || trap.skip-- > 0) return;
      traps.splice(traps.indexOf(trap), 1);
      trap.sprung();
      if (trap.fault === "cut") cut();
      else if (trap.fault === "down") down();
      else if (trap.fault === "freeze") frozen = new Promise((thaw) => thaws.push(thaw));
      else await (typeof trap.fault === "number" ? sleep(trap.fault) : trap.fault());
    }

    function relay(from: Socket, to: Socket, on: Trap["on"]) {
      let turn: Promise<unknown> = Promise.resolve();
      const inOrder = (step: () => unknown) => (turn = turn.then(() => frozen).then(step));
      const lines = createInterface({ input: from });
      lines.on("error", () => {});
      lines.on("line", (line) =>
        inOrder(async () => {
          const message = line.startsWith("{") ? JSON.parse(line) : undefined;
          const isReply = message && on === "reply" && !("progress" in message);
          await spring(isReply ? requests.findLast(({ id }) => id === message.id)?.op : message?.op, on);
          await frozen;
          if (to.destroyed) return;
          if (message && on === "request") requests.push(message);
          to.write(`${line}\n`);
        }),
      );
      from.on("error", () => {});
      sockets.add(from);
      from.on("close", () => {
        sockets.delete(from);
        inOrder(() => to.end());
      });
    }
    relay(client, bridge, "request");
    relay(bridge, client, "reply");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    cut();
  });

  return {
    port: (server.address() as AddressInfo).port,
    requests,
    /** Applies `fault` once, to the next request for `op` or to its reply, after `skip` of them. Resolves then. */
    at(op: string, on: Trap["on"], fault: Fault, skip = 0) {
      return new Promise<void>((sprung) => traps.push({ op, on, fault, skip, sprung }));
    },
    cut,
    down,
    up() {
      isDown = false;
    },
    thaw() {
      for (const thaw of thaws.splice(0)) thaw();
    },
  };
}
