import { join } from "node:path";
import { onTestFinished } from "vitest";
import { freePort } from "../../server/common/free-port.ts";
import { IdeClient } from "../../server/ide/client.ts";
import type { Timing } from "../../server/ide/connection.ts";
import { type SetupOptions, setup } from "../../server/setup/setup.ts";
import { stopHub } from "../../server/tunnel/hub-socket.ts";
import { folderWith } from "./temporary.ts";

/** A Linux account of its own, before `setup`. It goes, with its hub, when the test ends. */
export async function freshAccount() {
  const root = folderWith();
  const port = await freePort();
  const env: Record<string, string> = { HOME: root, CTRLX_MCP_HOME: join(root, "state"), CTRLX_MCP_PORT: String(port) };
  onTestFinished(async () => void (await stopHub(env)));
  return { root, port, env, windowsDir: join(root, "Jürgen Müller (x86)", "ctrlx-mcp") };
}

/** An account after `setup`, on free ports. */
export async function paired(options: SetupOptions = {}) {
  const account = await freshAccount();
  const sshPort = await freePort();
  const route = options.direct ? {} : { sshPort };
  const result = await setup({ windowsDir: account.windowsDir, ...route, ...options }, account.env);
  return { ...account, sshPort, result };
}

export function clientFor(env: Record<string, string>, timing?: Partial<Timing>) {
  const client = new IdeClient(env, timing);
  onTestFinished(() => client.close());
  return client;
}
