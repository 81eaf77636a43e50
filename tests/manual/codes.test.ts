import { expect, test } from "vitest";
import { documentedCodes, filesIn, read } from "./support.ts";

const SOURCES = [...filesIn("server", /\.tsx?$/), ...filesIn("bridge", /\.py$/)];
const RAISE = /(?<!class )\b(?:new Failure|BridgeError|mismatch(?=\(\s*"))\(\s*([^,]+),/g;
const literals = (text: string) => [...text.matchAll(/"([a-z]+(?:_[a-z]+)*)"/g)].map((match) => match[1]);
const captures = (path: string, pattern: RegExp) => [...read(path).matchAll(pattern)].map((match) => match[1]);

/** Where a code is no literal: the codes that it stands for. None if it only passes on another error's. */
const INDIRECT = {
  "server/ide/states.ts": () => captures("server/ide/states.ts", /^ {2}(\w+): \[$/gm),
  "server/setup/doctor.ts": () => captures("server/setup/doctor.ts", /warning\(\s*"\w+",\s*"(\w+)"/g),
  "server/common/source.ts": () => captures("server/common/source.ts", /const code = (.*)/g).flatMap(literals),
  "server/trace/save.ts": () => captures("server/trace/save.ts", /const code = (.*)/g).flatMap(literals),
  "server/iec/semantics/sources.ts": () => captures("server/iec/semantics/sources.ts", /\["(\w+)", "(?:no|more)/g),
  "server/tools/traces/plan.ts": () => [],
  "server/tools/status/batch.tools.ts": () => [],
  "bridge/ctrlx_bridge/registry.py": () => [],
};

function raisedCodes(): Set<string> {
  const codes = SOURCES.flatMap((path) =>
    captures(path, RAISE).flatMap((argument) => {
      if (argument.endsWith(".code")) return [];
      if (argument.endsWith('"')) return literals(argument.replace(/^.*\?/s, ""));
      expect(Object.keys(INDIRECT), `${path} raises ${argument}`).toContain(path);
      return INDIRECT[path]();
    }),
  );
  return new Set(codes);
}

test("troubleshooting.md explains each code that the server or the bridge can raise, once, and no other", () => {
  const [raised, documented] = [raisedCodes(), documentedCodes()];
  expect({
    undocumented: [...raised].filter((code) => !documented.includes(code)).sort(),
    neverRaised: documented.filter((code) => !raised.has(code)),
    twice: documented.filter((code, index) => documented.indexOf(code) !== index),
  }).toEqual({ undocumented: [], neverRaised: [], twice: [] });
});
