import { expect, test } from "vitest";
import { startRig } from "../support/rig.ts";

const files = {
  "GVL.st":
    "VAR_GLOBAL nState : INT := 1; xOn : BOOL := TRUE; arGrid : ARRAY[-1..0, 1..2] OF REAL; liTicks : LINT; END_VAR",
};

test("a number that is only ever 0 or 1 stays a number, also in the saved table", async () => {
  const rig = await startRig({ files });
  await rig.data("trace_setup", { trace: "T", samples: 5, variables: ["GVL.nState", "GVL.xOn", "GVL.arGrid[-1, 2]"] });
  await rig.data("login");
  const live = await rig.call("trace_run", { trace: "T", analyze: {} });
  const stored = await rig.call("trace_analyze", { variables: ["nState", "xOn", "argrid[-1,2]"] });
  for (const { text } of [live, stored])
    expect(text).toContain("GVL.nState: constant 1\nGVL.xOn: constant TRUE\nGVL.arGrid[-1, 2]: constant 0\n");
});

test("two spellings of an element are one signal, and a 64-bit trigger level keeps its digits", async () => {
  const rig = await startRig({ files });
  const { settings } = await rig.data("trace_setup", {
    trace: "T",
    samples: 5,
    variables: ["GVL.arGrid[-1,2]", "GVL.arGrid[-1, 2]"],
    trigger_variable: "GVL.liTicks",
    trigger_level: "9007199254740993",
  });
  expect([settings.variables.length, settings.trigger.level]).toEqual([1, "9007199254740993"]);
});
