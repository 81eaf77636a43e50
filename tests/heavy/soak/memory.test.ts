import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Rig, startRig } from "../../support/rig.ts";
import { liveBlocks } from "./heap.ts";
import { plant } from "./plant.ts";

/** The bridge keeps the outcomes of the last 1,000 changes and 500 edits. To fill those would take minutes. */
const SHORT_MEMORY = `
import gc
from ctrlx_bridge import jobs
from ctrlx_bridge.ops import edit
edit.KEPT_OUTCOMES = 3
for recent in [found for found in gc.get_objects() if isinstance(found, jobs.Recent)]:
    recent._limit = 3
`;
const ROUNDS = 6;

async function work({ data, engineer, controller, connect }: Rig, round: number): Promise<void> {
  const network = `NETWORK\n// round ${round}\na -> b`;
  const sources = { "PRG_Ladder0.st": `PROGRAM PRG_Ladder0\nVAR a, b, c : BOOL; END_VAR\n${network}\nEND_PROGRAM` };
  await data("logout");
  await data("ladder_import", { sources, conflict: "Replace" });
  await data("create_pou", { name: "FB_Scratch", kind: "FunctionBlock" });
  await data("delete_object", { path: "FB_Scratch" });
  await data("trace_setup", { trace: "Trace", samples: 20, variables: ["GVL.nWritten0"] });
  await data("set_pou", { path: "PRG_0", implementation: `a := ${round};` });
  engineer.login();
  await data("online_change");
  await data("trace_run", { trace: "Trace" });
  await data("write_var", { values: { "GVL.nWritten0": round } });
  controller.advance(50);
  await data("trace_stop", { trace: "Trace" });
  await data("trace_save", { trace: "Trace" });
  const visitor = await connect();
  for (let read = 0; read < 10; read++) await visitor.data("read_var", { names: ["GVL.nWritten0"] });
  await visitor.close();
}

/** The growth in each round, once the first have loaded all that is loaded on first use. */
async function growth(rig: Rig, before?: () => Promise<void>): Promise<number> {
  const samples: number[] = [];
  for (let round = 100; round < 100 + ROUNDS + 4; round++) {
    await before?.();
    await work(rig, round);
    samples.push(await liveBlocks(rig.virtual, rig.cwd));
  }
  return (Math.min(...samples.slice(-2)) - Math.max(...samples.slice(2, 4))) / ROUNDS;
}

test.concurrent("the bridge keeps next to nothing of the calls that it has served", async ({ onTestFinished }) => {
  const rig = await startRig({ project: plant(), clock: "manual", shared: true });
  onTestFinished(rig.stop);
  await writeFile(join(rig.cwd, "short.py"), SHORT_MEMORY);
  await rig.virtual.runScript(join(rig.cwd, "short.py"));
  // What stays is an id for each change of an object and for each transfer. One block for each call would be 23 more.
  expect(await growth(rig)).toBeLessThan(25);
});

test.concurrent("a bridge that has been replaced is let go", async ({ onTestFinished }) => {
  const rig = await startRig({ project: plant(), clock: "manual", shared: true });
  onTestFinished(rig.stop);
  const restart = async () => {
    await rig.virtual.runScript();
    await rig.call("get_tree");
  };
  // A whole one is more than 10,000 blocks, and a part that one callback holds 2,000.
  expect(await growth(rig, restart)).toBeLessThan(500);
});
