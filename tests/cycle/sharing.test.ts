import { afterEach, expect, test, vi } from "vitest";
import { Cycle, foldGraph, partsOf, type Term } from "../../server/iec/cycle/index.ts";
import { Lowering } from "../../server/iec/cycle/lowering.ts";
import { Pointers } from "../../server/iec/cycle/pointers.ts";
import { codeFrom, comparisonOf } from "../proof/support.ts";
import { randomProgram } from "./random-program.ts";

afterEach(() => vi.restoreAllMocks());

/** Each body runs in a task of its own. */
function inTasks(globals: string, bodies: string[], library = ""): Record<string, string> {
  const children = bodies.map((_, priority) => ({
    name: `Task${priority}`,
    kind: "task",
    task: { kind: "cyclic", intervalMs: 10, priority, calls: [`Part${priority}`] },
  }));
  const programs = bodies.map((body, index) => `PROGRAM Part${index}\n${body}\nEND_PROGRAM\n`);
  return {
    "G.st": `VAR_GLOBAL ${globals} END_VAR`,
    "Parts.st": library + programs.join(""),
    "ctrlx.json": JSON.stringify({
      format: 1,
      name: "Test",
      objects: [{ name: "Tasks", kind: "task_configuration", children }],
    }),
  };
}

/** All writes and stops as text, and how often the code was laid out for them. */
function layOut(files: Record<string, string>, alwaysAgain = false): { lines: string[]; layouts: number } {
  const { application, objects } = codeFrom(files);
  const starts = vi.spyOn(Pointers.prototype, "forgetCalls");
  if (alwaysAgain) vi.spyOn(Lowering.prototype, "hasReliedOn").mockReturnValue(true);
  const { writes, stops } = new Cycle(application, { objects, interleaved: true });
  const layouts = starts.mock.calls.length;
  vi.restoreAllMocks();
  const [lines, numbers] = [[] as string[], new Map<Term, number>()];
  const numberOf = (root: Term): number =>
    foldGraph(root, numbers, partsOf, (term) => {
      const label = "key" in term ? term.key : "place" in term ? term.place.key : "operator" in term && term.operator;
      return lines.push(`${term.kind} ${label} ${term.known} ${partsOf(term).map((part) => numbers.get(part))}`);
    });
  for (const { target, guard, value, after } of writes)
    lines.push(`${target.key} ${[guard, value, after].map(numberOf)}`);
  for (const { code, guard } of stops) lines.push(`${code} ${numberOf(guard)}`);
  return { lines, layouts };
}

const GLOBALS = "n, a, b, i : INT; p : POINTER TO INT; list : ARRAY[0..3] OF INT;";
const SEARCH = `FUNCTION F_Find : INT VAR_INPUT limit1 : INT; END_VAR VAR k : INT; END_VAR
  FOR k := 1 TO 9 DO IF k > limit1 THEN RETURN; END_IF F_Find := k; END_FOR END_FUNCTION
  FUNCTION F_Own : INT VAR k : INT; q : POINTER TO INT; END_VAR q := ADR(k); F_Own := q^; END_FUNCTION\n`;

test.each([
  ["a read before the other task's write", ["a := n; b := n;", "n := n + 1;"], 1],
  ["a counter of both tasks", ["n := n + 1;", "n := n + 2;"], 1],
  ["a constant in the only task that writes it", ["n := 5; a := n + 1;", "b := n;"], 1],
  ["an index", ["list[n] := 1;", "n := a;"], 1],
  ["a condition inside a loop", ["FOR i := 0 TO 3 DO IF n > i THEN a := i; END_IF END_FOR", "n := b;"], 1],
  ["the address of a call's variable", ["a := n + F_Own();", "n := b;"], 1],
  ["a constant that the other task may overwrite", ["n := 1; list[n] := n + 1;", "n := 2;"], 2],
  ["the end of a loop", ["WHILE n > i DO i := i + 1; END_WHILE", "n := a;"], 2],
  ["the end of a loop, by way of a copy", ["b := n; FOR i := 0 TO b DO a := a + 1; END_FOR", "n := 3;"], 2],
  ["the end of a search", ["a := F_Find(n);", "n := b;"], 2],
  ["a pointer", ["p := SEL(n > 0, ADR(a), ADR(b)); p^ := 1;", "p := ADR(i);"], 2],
])("what tasks share gives the terms of a new layout: %s", (_, bodies, layouts) => {
  const files = inTasks(GLOBALS, bodies, SEARCH);
  expect(layOut(files)).toEqual({ lines: layOut(files, true).lines, layouts });
  expect(layOut(files).lines.join()).toContain("other_task");
});

test("so it does for random programs", { tags: "slow", timeout: 600_000 }, () => {
  const split = (seed: number) =>
    /^(.*)PROGRAM Main\nVAR(.*?)END_VAR(.*)END_PROGRAM/s.exec(
      randomProgram(seed, 1 + (seed % 2)).replace(/\boff\b/g, "late"),
    )!;
  let spared = 0;
  for (let seed = 0; seed < 100; seed++) {
    const [, library, globals, body] = split(seed);
    const files = inTasks(globals!, [body!, split(seed + 100)[3]!], library);
    const [once, again] = [layOut(files), layOut(files, true)];
    expect(once.lines, `seed ${seed}`).toEqual(again.lines);
    if (once.layouts < again.layouts) spared++;
  }
  expect(spared).toBeGreaterThan(5);
});

test("a second read of a shared variable is not the same as a copy of the first", async () => {
  const version = (body: string) => inTasks("n, a, b : INT;", [body, "n := n + 1;"]);
  const { lists } = await comparisonOf(version("a := n; b := a;"), version("a := n; b := n;"), { ms: 1000 });
  expect(lists.same).toContain("G.a");
  expect(lists.same).not.toContain("G.b");
});

test("a task that only writes is among the writers, whether it runs first, last or between", () => {
  const { application, objects } = codeFrom(
    inTasks("n, a, b : INT;", ["n := 1; a := a + 1;", "n := 2; b := 1;", "n := b;"]),
  );
  const { shared } = new Cycle(application, { objects, interleaved: true });
  expect(Object.fromEntries([...shared].map(([{ name }, tasks]) => [name, [...tasks]]))).toEqual({
    "G.n": ["Task0", "Task1", "Task2"],
    "G.b": ["Task1"],
  });
});
