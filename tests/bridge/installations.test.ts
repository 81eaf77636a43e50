import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSource } from "../../server/iec/load.ts";
import { allObjects } from "../../server/iec/model.ts";
import { startRig } from "../support/rig.ts";
import { FILES, startMachine } from "./support.ts";

test("create_project finds a controller where the IDE lists devices only for a search text", async () => {
  const rig = await startRig({ project: null, quirks: { deviceListNeedsFilter: true } });
  const created = await rig.data("create_project", { path: join(rig.virtual.folder, "New") });
  expect(created.build.verdict).toBe("clean");
});

test("a controller in a folder of the device tree is found", async () => {
  const { project } = loadSource({ name: "line", files: FILES });
  for (const object of allObjects(project.objects)) object.path = `Hall 1/${object.path}`;
  project.objects = [{ name: "Hall 1", path: "Hall 1", kind: "folder", children: project.objects }];
  const rig = await startMachine({ files: undefined, project });
  expect(await rig.text("read_var", { names: ["GVL.nSpeed"] })).toContain("GVL.nSpeed = 10");
  expect(await rig.text("create_gvl", { name: "GVL_New" })).toContain("(logged_in)");
  await rig.data("logout");
  expect(await rig.text("create_gvl", { name: "GVL_New" })).toContain("Hall 1/Device/Plc Logic/Application");
});

test("a trigger level may be a fraction or negative", async () => {
  const rig = await startMachine({ loggedIn: false });
  const settings = { trace: "Trace", variables: ["GVL.rGain"], samples: 10, trigger_variable: "GVL.rGain" };
  for (const level of [0.1, -3]) {
    const { text } = await rig.call("trace_setup", { ...settings, trigger_level: level });
    expect(text).toContain(`GVL.rGain at ${level}.`);
  }
});
