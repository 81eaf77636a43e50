import { expect, test } from "vitest";
import { generateProject } from "../../bench/generate.ts";
import { type Rig, startRig } from "../support/rig.ts";

const project = generateProject({ objects: 200 });

async function scriptingCalls(rig: Rig, work: () => Promise<unknown>) {
  await rig.virtual.counters();
  await work();
  return (await rig.virtual.counters()).calls;
}

test("a change of settings does not read all the code, yet sees the engineer's latest", async () => {
  const rig = await startRig({ project, clock: "manual" });
  await rig.data("checkpoint");
  const whole = await scriptingCalls(rig, () => rig.data("search_code", { pattern: "x" }));
  for (const [tool, args] of [
    ["edit_task", { name: "SlowTask", add_calls: ["PRG_Area1"] }],
    ["edit_library", { name: "Signals" }],
    ["get_config", { section: "tasks" }],
  ] as const) {
    await rig.data("search_catalog", { kind: "library" });
    expect(await scriptingCalls(rig, () => rig.data(tool, args)), tool).toBeLessThan(whole / 3);
  }

  rig.engineer.edit("PRG_Area2", { declaration: "FUNCTION_BLOCK PRG_Area2\nVAR\nEND_VAR" });
  const add = (name: string) => rig.data("edit_task", { name: "SlowTask", add_calls: [name] });
  await expect(add("PRG_Area2")).rejects.toThrow("a task calls only programs");
  rig.engineer.remove("PRG_Area2");
  await expect(add("PRG_Area2")).rejects.toThrow("has no program");
  rig.engineer.remove("SlowTask");
  expect((await rig.data("get_config", { section: "tasks" })).tasks).toMatchObject([{ name: "MainTask" }]);
  expect((await rig.call("get_pou", { path: "FB_Station", members: true })).text).toContain("METHOD Reset");
});

test("the source of the last transfer answers for the running code, in a new session too", async () => {
  const rig = await startRig({ project, clock: "manual" });
  await rig.data("download");
  const whole = await scriptingCalls(rig, () => rig.data("search_code", { pattern: "x" }));
  for (const [tool, args] of [
    ["read_var", { names: ["GVL_Plant.*"] }],
    ["save_values", { names: ["GVL_Plant"] }],
  ] as const) {
    const { data } = await rig.connect();
    expect(await scriptingCalls(rig, () => data(tool, args)), tool).toBeLessThan(whole / 3);
  }

  rig.engineer.edit("GVL_Plant", {
    declaration: `${(await rig.data("get_pou", { path: "GVL_Plant" })).objects[0].declaration}\nVAR_GLOBAL xNew : BOOL; END_VAR`,
  });
  rig.engineer.transfer("download");
  expect((await rig.call("read_var", { names: ["GVL_Plant.*"] })).text).toContain("xNew = FALSE");
});
