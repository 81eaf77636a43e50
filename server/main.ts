#!/usr/bin/env node
async function serve(): Promise<void> {
  const { serve } = await import("./mcp/serve.ts");
  await serve({ env: process.env, cwd: process.cwd() });
}

const { runCli } = await import("./cli/program.ts");
await runCli(process.argv.slice(2), { serve });
