import type { Environment } from "../common/home.ts";
import { readPairing, setting } from "../tunnel/pairing.ts";

export { stopHub } from "../tunnel/hub-socket.ts";

/** Whether `setup --confirm client` has turned the approval window off, so that the client must ask instead. */
export function confirmsInClient(env: Environment): boolean {
  if (setting(env, "CTRLX_MCP_CONFIRM")?.toLowerCase() === "client") return true;
  try {
    return readPairing(env)?.confirm === "client";
  } catch {
    return true; // In doubt, ask. The first call reports what is wrong with the pairing.
  }
}
