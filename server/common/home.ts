import { homedir } from "node:os";
import { join, resolve } from "node:path";

export type Environment = Record<string, string | undefined>;

/** The folder for pairing, checkpoints and recordings. */
export function stateFolder(env: Environment): string {
  if (env.CTRLX_MCP_HOME) return resolve(env.CTRLX_MCP_HOME);
  return join(env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "ctrlx-mcp");
}
