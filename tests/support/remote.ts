import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "vitest";
import { packagePath } from "../../server/package.ts";
import { startFaultyTunnel } from "./faulty-tunnel.ts";
import type { Rig } from "./rig.ts";

export type Kill = () => Promise<unknown>;

/** A tunnel to the rig's bridge that can fail, and a `server` behind it on the rig's state folder. */
export async function behindTunnel(rig: Rig) {
  const tunnel = await startFaultyTunnel(rig.virtual.port);
  const port = { CTRLX_MCP_PORT: String(tunnel.port) };
  const connect = () => rig.connect(port);
  return {
    tunnel,
    connect,
    server: await connect(),
    /** The requests about the project that have crossed so far, as `tunnel.at` names them. */
    editMessages() {
      const ops = tunnel.requests.map(({ op }) => op).filter((op) => /^(tree|edit)\./.test(op));
      return ops.map((op, at) => ({ op, skip: ops.slice(0, at).filter((other) => other === op).length }));
    },
    /** Runs a command through the tunnel. `arm` has to see to it that the command is killed before it ends. */
    async runUntilKilled(words: string[], arm: (kill: Kill) => unknown, moment: string) {
      const options = { env: { ...rig.env, ...port }, stdio: "ignore" } as const;
      const command = spawn(process.execPath, [packagePath("dist/main.js"), ...words], options);
      const ended = once(command, "exit");
      arm(async () => command.kill("SIGKILL") && ended);
      expect((await ended)[1], moment).toBe("SIGKILL");
    },
  };
}
