import { onTestFinished } from "vitest";
import { startVirtualIde } from "../../server/virtual/index.ts";
import type { VirtualOptions } from "../../server/virtual/types.ts";

export const SETPOINT = "GVL.rSetpoint";

/** The demo line, logged in, with a controller that stands still. */
export async function startIde(options: VirtualOptions = {}) {
  const virtual = await startVirtualIde({ loggedIn: true, clock: "manual", ...options });
  onTestFinished(() => virtual.stop());
  return virtual;
}

/** The IDE as the launcher starts it: with the folder that `setup` wrote, and the bridge in it. */
export function startIdeFrom(folder: string, port: number, token: string, options: VirtualOptions = {}) {
  const env = { CTRLX_MCP_DIR: folder, CTRLX_MCP_TOKEN: token, ...options.env };
  return startIde({ ...options, port, env, script: `${folder}/bridge/bridge.py` });
}

export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}
