/** Builds examples/heat-pump from nothing through MCP calls, downloads it to the virtual controller and sees it heat. */
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { readSource } from "../server/common/source.ts";
import { loadSource } from "../server/iec/load.ts";
import { allObjects } from "../server/iec/model.ts";
import { packagePath } from "../server/package.ts";

const example = packagePath("examples/heat-pump");
const folder = await mkdtemp(join(tmpdir(), "ctrlx-mcp-heat-pump-"));
const client = new Client({ name: "heat-pump", version: "1" });

async function call(name: string, args: Record<string, unknown> = {}): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: args });
  const text = (content as { text?: string }[]).map((part) => part.text ?? "").join("\n");
  process.stdout.write(`> ${name}\n${text}\n\n`);
  assert.ok(!isError, `${name} failed`);
  return text;
}

async function build(): Promise<void> {
  await call("create_project", { path: join(folder, "HeatPump.project"), controller: "ctrlX CORE", discard: true });
  const { project } = loadSource(await readSource(join(example, "plc")));
  const code = allObjects(project.objects).flatMap(({ kind, name, declaration, implementation }) =>
    declaration === undefined ? [] : { tool: `create_${kind}`, args: { name, declaration, implementation } },
  );
  const cards = Object.entries({ Temperatures: "AI4", Inputs: "DI16", Outputs: "DO16" });
  const report = await call("batch", {
    calls: [
      { tool: "edit_library", args: { name: "Standard" } },
      ...code,
      { tool: "edit_task", args: { name: "MainTask", interval: "10ms", watchdog: "200ms", calls: ["PRG_Main"] } },
      { tool: "delete_object", args: { path: "PLC_PRG" } },
      { tool: "edit_device", args: { action: "add", name: "EtherCAT", device: "EtherCAT Master" } },
      ...cards.map(([name, device]) => ({
        tool: "edit_device",
        args: { action: "add", name, device, parent: "EtherCAT" },
      })),
      // The plant model stands in for the sensors, and so writes the inputs.
      { tool: "map_io", args: { csv: join(example, "io.csv"), written_inputs: true } },
      { tool: "edit_symbols", args: { names: ["GVL_IO"] } },
      { tool: "build" },
      { tool: "run_tests", args: { tests: join(example, "tests") } },
      { tool: "save_project" },
    ],
  });
  assert.doesNotMatch(report, /FAILED/);
  assert.match(await call("get_config", { section: "io", state: "mapped" }), /10 channels/);
}

async function seeItHeat(): Promise<void> {
  await call("edit_device", { name: "Device", address: "192.0.2.10" });
  await call("download");
  await call("plc_start");
  let coldest = Number.POSITIVE_INFINITY;
  for (let round = 0; round < 30; round++) {
    await setTimeout(4000);
    const values = await call("read_var", { names: ["GVL_IO.xCompressor", "GVL_Plant.lrCircuit"] });
    const water = Number(/lrCircuit = ([\d.]+)/.exec(values)?.[1]);
    coldest = Math.min(coldest, water);
    if (values.includes("xCompressor = TRUE") && water > coldest + 0.02) {
      process.stdout.write(`It heats: the water has gone from ${coldest} to ${water} degrees.\n`);
      return;
    }
  }
  assert.fail("The water has not warmed within two minutes.");
}

try {
  const env = { ...(process.env as Record<string, string>), CTRLX_MCP_HOME: join(folder, "state") };
  const args = [packagePath("dist/main.js"), "serve", "--virtual"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  await build();
  await seeItHeat();
} finally {
  await client.close();
  await rm(folder, { recursive: true, force: true });
}
