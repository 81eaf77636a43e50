import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localPath, translatePath } from "../../server/project/ide-path.ts";

test.each([
  ["/mnt/c/PLC/Line.project", "C:\\PLC\\Line.project"],
  ['"d:/PLC (old)/Line"', "d:\\PLC (old)\\Line.project"],
  ["../Line 1.2", "C:\\Users\\Line 1.2.project"],
  ["\\\\server\\plc\\Line.project", "\\\\server\\plc\\Line.project"],
  ["/home/me/Line.project", "\\\\wsl.localhost\\Ubuntu\\home\\me\\Line.project"],
])("on WSL, %s is %s", (typed, expected) => {
  expect(translatePath(typed, ".project", { windows: true, cwd: "/mnt/c/Users/me", distribution: "Ubuntu" })).toBe(
    expected,
  );
});

test("a Linux path that Windows cannot reach is refused", () => {
  expect(() => translatePath("/home/me/Line", ".project", { windows: true, cwd: "/" })).toThrow("cannot reach");
});

test("a local path may start at the home folder, or stand in quotes", () => {
  expect(localPath("/work", "~/plc")).toBe(join(homedir(), "plc"));
  expect(localPath("/work", ' "my plc/~x" ')).toBe("/work/my plc/~x");
});
