import { expect, test } from "vitest";
import { readSource } from "../../server/common/source.ts";
import type { Place } from "../../server/iec/cycle/index.ts";
import { loadSource } from "../../server/iec/load.ts";
import { chartProgram, edge, projectOf as projectFrom, step } from "../graphical/support.ts";
import { projectOf } from "../sim/support.ts";
import { expectAgreement } from "./agreement.ts";
import { randomProgram } from "./random-program.ts";

const PROGRAMS = Number(process.env.CTRLX_MCP_RANDOM_PROGRAMS ?? 100);

test("random programs give the same values in the model as on the simulator", {
  tags: "slow",
  timeout: 600_000,
}, () => {
  const tallies = Array.from({ length: PROGRAMS }, (_, seed) =>
    expectAgreement(projectOf(randomProgram(seed)), seed, 8),
  );
  expect(tallies.reduce((sum, { compared }) => sum + compared, 0)).toBeGreaterThan(PROGRAMS * 300);
  expect(tallies.flatMap(({ unknown }, seed) => (unknown > 0 ? seed : []))).toEqual([]);
});

test("a chart gives the same values", () => {
  const chart = [
    step("Init", "Lamp(D, T#20MS);"),
    edge("Init", "Work", "in_go"),
    step("Work", "Count(N); Lamp(SL, T#30MS);"),
    edge("Work", "Init", "Work.t > T#20MS AND NOT in_go"),
  ].join("");
  const source = chartProgram("in_go, Lamp : BOOL; n : INT;", chart, { Count: "n := n + 1;" });
  const { compared, unknown } = expectAgreement(projectFrom(source), 1, 60);
  expect([compared > 400, unknown]).toEqual([true, 0]);
});

test.each(["examples/demo-line", "examples/heat-pump/plc"])("%s gives the same values", async (folder) => {
  const isInput = (cell: Place) => cell.variable?.address?.area === "I" || /^gvl\w*\.x/.test(cell.key);
  // The model does not follow an axis, so the sequence that waits for one is open too.
  const hasAxis = (cell: Place) => cell.name.startsWith("PRG_Washer.");
  const { compared, unknown } = expectAgreement(loadSource(await readSource(folder)).project, 1, 20, isInput, hasAxis);
  expect([compared > 1000, unknown]).toEqual([true, 0]);
});
