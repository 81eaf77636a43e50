import { expect, test } from "vitest";
import { writeFolder } from "../../server/iec/folder/write.ts";
import { getPattern, listPatterns } from "../../server/project/code/patterns.ts";
import { resultsOf } from "./support.ts";

const patterns = await listPatterns();

test("there are ten patterns, each with a summary", () => {
  expect(patterns.filter(({ summary }) => summary.length > 20)).toHaveLength(10);
});

test.each(patterns)("$name brings all that its tests need", ({ name, objects, tests }) => {
  const files = Object.entries(writeFolder({ name, objects })).filter(([file]) => file.endsWith(".st"));
  const { results } = resultsOf({ ...Object.fromEntries(files), ...tests });
  expect(new Set(results.map(({ status }) => status))).toEqual(new Set(["passed"]));
});

test("a pattern comes after what it depends on, and with nothing else", async () => {
  const { objects } = await getPattern("fb_conveyor");
  expect(objects.map(({ name }) => name)).toEqual(["E_MotorFault", "FB_Debounce", "FB_Motor", "FB_Conveyor"]);
});

test("a misspelt pattern gets a suggestion", async () => {
  await expect(getPattern("moter")).rejects.toMatchObject({ code: "not_found", remedy: "Did you mean motor?" });
});
