import { expect, test } from "vitest";
import { auditOf } from "../bridge/support.ts";
import { behindTunnel } from "../support/remote.ts";
import type { Rig } from "../support/rig.ts";
import { eventually } from "../support/waiting.ts";
import { startLine } from "./support.ts";

const pulse = (pulse_ms: number) => ({ values: { "GVL.bStart": true }, pulse_ms });
const isOn = (rig: Rig, on: boolean) => eventually(() => expect(rig.controller.read("GVL.bStart")).toBe(on));

/** Runs `meanwhile` between the write of a pulse and its end, however slow this machine is. */
function duringPulse(rig: Rig, meanwhile: () => void): void {
  const remove = rig.virtual.intercept("create_online_application", () => {
    if (!rig.controller.read("GVL.bStart")) return;
    remove();
    meanwhile();
  });
}

test("a pulse is approved once, and ends even if the tunnel is down", async () => {
  const rig = await startLine();
  const { tunnel, server: remote } = await behindTunnel(rig);
  rig.virtual.intercept("write_prepared_values", () => tunnel.down());
  const call = remote.call("write_var", pulse(300));
  await eventually(() => expect(rig.controller.events).toEqual(["write GVL.bStart", "write GVL.bStart"]));
  await isOn(rig, false);
  tunnel.up();

  expect((await call).text).toContain("GVL.bStart = FALSE (set to TRUE for 300 ms, then back to FALSE)");
  expect(rig.operator.windows.map(({ text }) => text)).toEqual([expect.stringContaining("For 300 ms")]);
});

test("nothing may draw a pulse out, and a bridge that is replaced ends it first", async () => {
  const rig = await startLine();
  const call = rig.call("write_var", pulse(60_000));
  await isOn(rig, true);
  const exporting = ["export_plcopen", { paths: ["Application"] }] as const;
  for (const [tool, args] of [["build"], ["logout"], ["download"], exporting, ["write_var", pulse(10)]] as const)
    expect(await rig.text(tool, args), tool).toContain("(pulse_active)");
  expect(await rig.text("plc_stop")).toContain("Stopped");

  await rig.virtual.runScript();
  expect(rig.controller.read("GVL.bStart")).toBe(false);
  await call;
  expect(await auditOf(rig)).toContainEqual(expect.objectContaining({ title: "Pulse ended, since the bridge stops" }));
});

test("a pulse ends without sending what the engineer has prepared meanwhile", async () => {
  const rig = await startLine();
  duringPulse(rig, () => {
    rig.engineer.logout();
    rig.engineer.login();
    rig.engineer.prepare("GVL.nSpeed", "99");
  });
  await rig.data("write_var", pulse(50));

  expect([rig.controller.read("GVL.bStart"), rig.controller.read("GVL.nSpeed")]).toEqual([false, 10]);
  expect(await rig.text("write_var", pulse(50))).toMatch(/values_prepared.*GVL.nSpeed/);
});

test("a pulse that cannot be ended says so", async () => {
  const rig = await startLine();
  duringPulse(rig, () => rig.engineer.logout());
  expect(await rig.text("write_var", pulse(50))).toMatch(/pulse_not_ended.*GVL.bStart may still be set/);
});

test("a pulse is not taken back on another controller", async () => {
  const rig = await startLine();
  duringPulse(rig, () => {
    rig.engineer.logout();
    rig.engineer.setAddress("0301.0002");
    rig.engineer.transfer("download");
  });
  expect(await rig.text("write_var", pulse(50))).toMatch(/pulse_not_ended.*another project or controller/);
  expect(rig.controller.events).not.toContain("write GVL.bStart");
});
