import { spawnSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const HELLO = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bundle", version: "0" } },
  },
  { id: 2, method: "tools/list" },
].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

/** What these runs compile starts quickly. More would slow every start, since the cache is loaded whole. */
const RUNS = [["serve"], ["read_var", "GVL.x"], ["check_code", "examples/demo-line"]];

/** Writes V8's code cache. The state folder is empty, so no run finds an IDE. */
export async function bundleCache(): Promise<void> {
  const home = await mkdtemp(join(tmpdir(), "ctrlx-mcp-bundle-"));
  for (const words of RUNS) {
    spawnSync(process.execPath, ["--require", "./tooling/keep-code-cache.cjs", "dist/main.js", ...words], {
      env: { CTRLX_MCP_HOME: home },
      input: HELLO.join(""),
    });
  }
  await rm(home, { recursive: true });
}
