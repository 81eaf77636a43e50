#!/usr/bin/env node
async function serve(): Promise<void> {
  const { serve } = await import("./mcp/serve.ts");
  await serve({ env: process.env, cwd: process.cwd() });
}

/** Clients start this in the background, and pass on what it says if it fails. */
async function hub(): Promise<void> {
  const { runHub } = await import("./tunnel/hub.ts");
  await runHub(process.env).catch((error: Error) => {
    console.error(error.message);
    process.exit(1);
  });
  process.exit();
}

if (process.argv[2] === "hub") await hub();
const { runCli } = await import("./cli/program.ts");
await runCli(process.argv.slice(2), { serve });
