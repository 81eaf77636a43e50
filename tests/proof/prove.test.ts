import { describe, expect, test } from "vitest";
import { program, resultsOf } from "../sim/support.ts";
import { proofOf } from "./support.ts";

const verdictOf = async (...args: Parameters<typeof proofOf>) => (await proofOf(...args)).verdict;

/** The proof, once its test has been seen to fail. */
async function violation(source: string, always: string | undefined, more = {}) {
  const proof = await proofOf(source, always, more);
  expect(proof.verdict, proof.reason).toBe("violated");
  const { results } = resultsOf({ "Main.st": source, "a.test.st": proof.test as string });
  expect(results[0]?.fault?.code, proof.test).toBe(always ? "assertion" : proof.fault?.code);
  return proof;
}

const starter = (delay: string, delta = "run AND timer.Q") =>
  program(
    "run, star, delta : BOOL; timer : TON;",
    `timer(IN := run, PT := ${delay}); star := run AND NOT timer.Q; delta := ${delta};`,
  );

describe("verdicts", { timeout: 60_000 }, () => {
  test("an interlock is proved, and the reply says what was free", async () => {
    const { verdict, assumptions } = await proofOf(starter("T#2S"), "NOT (star AND delta)");
    expect(assumptions[0]).toBe("These may take any value before every cycle: Main.run.");
    expect(verdict).toBe("proved");
  });

  test("a command that the code only clears may come at any time", async () => {
    const body = "open := armed; IF command THEN armed := TRUE; command := FALSE; END_IF";
    const { example } = await violation(program("command, armed, open : BOOL;", body), "NOT open");
    expect(example?.events).toMatchObject([{ cycle: 1, set: { "Main.command": "TRUE" } }]);
    expect(example?.diagram[1]).toBe("Main.command ‾‾‾‾\\___");
  });

  test("a violation names only the inputs that matter, at their times", async () => {
    const { example } = await violation(starter("T#2S", "timer.ET > T#1S"), "NOT (star AND delta)");
    expect(example).toMatchObject({ cycles: 102, events: [{ cycle: 1, set: { "Main.run": "TRUE" } }] });
    expect(example?.diagram).toEqual([
      "cycle      1   102",
      "Main.run   ‾‾‾‾‾‾‾‾",
      "Main.star  ‾‾‾‾‾‾‾‾",
      "Main.delta ____/‾‾‾",
    ]);
  });

  test.each(["T#1S"])("a deadline of %s is proved, and one that is too short is not", async (delay) => {
    expect(await verdictOf(starter(delay), `NOT HELD(run, ${delay}) OR delta`)).toBe("proved");
    await violation(starter(delay), `NOT HELD(run, ${delay} - T#10MS) OR delta`);
  });

  test("PREVIOUS gives the value of the cycle before, and the initial value in the first", async () => {
    const source = program("x : BOOL; edge : R_TRIG;", "edge(CLK := x);");
    expect(await verdictOf(source, "edge.Q = (x AND NOT PREVIOUS(x))")).toBe("proved");
    await violation(source, "NOT (PREVIOUS(PREVIOUS(edge.Q)) AND edge.Q)");
  });

  test("integers wrap at their width, and a REAL rounds", async () => {
    await violation(program("n, m : INT;", "m := n + 1;"), "m > n");
    await violation(program("x, y : REAL;", "y := x + 1.0;"), "y > x");
    expect(await verdictOf(program("x, y : REAL;", "y := x + 1.0;"), "y >= x")).toBe("proved");
  });

  test("a warm restart keeps only what is retained", async () => {
    const source = (kind) =>
      `PROGRAM Main VAR ${kind} open : BOOL; END_VAR VAR go, lamp : BOOL; END_VAR IF go THEN open := TRUE; lamp := TRUE; END_IF END_PROGRAM`;
    expect(await verdictOf(source(""), "open = lamp")).toBe("proved");
    expect((await violation(source("RETAIN"), "open = lamp")).example?.events.at(-1)?.restart).toBe(true);
  });

  test("a variable that is published as writable may change under the code", async () => {
    const source = (pragma) => program(`${pragma} mode : INT; up : BOOL;`, "IF up THEN mode := 1; END_IF");
    expect(await verdictOf(source(""), "mode < 2")).toBe("proved");
    await violation(source("{attribute 'symbol' := 'readwrite'}"), "mode < 2");
  });

  test("assumptions narrow the runs, and those that nothing meets are an error", async () => {
    const source = program("a, b, x : BOOL;", "x := a AND b;");
    expect(await verdictOf(source, "NOT x", { assume: ["NOT (a AND b)"] })).toBe("proved");
    await expect(proofOf(source, "x", { assume: ["x AND NOT a"] })).rejects.toMatchObject({ code: "bad_assumption" });
  });

  test("runtime errors are found, or shown to be impossible", async () => {
    const source = (limit) =>
      program(
        "up : BOOL; i, n : INT; list : ARRAY[0..9] OF INT;",
        `IF up AND i < ${limit} THEN i := i + 1; END_IF n := list[i];`,
      );
    expect((await violation(source(10), undefined)).fault?.code).toBe("bad_index");
    expect(await verdictOf(source(9), undefined)).toBe("proved");
    await violation(program("a, b : INT;", "a := 100 / (b - 77);"), undefined);
  });

  test("a violation is found that lies deeper in a sequence than the solver looks", { tags: "slow" }, async () => {
    const step = (n) =>
      `${n}: IF ${"abc"[n % 3]} AND NOT ${"bca"[n % 3]} THEN n := ${n + 1}; ELSIF abort THEN n := 0; END_IF`;
    const steps = Array.from({ length: 45 }, (_, n) => step(n)).join("\n");
    const source = program(
      "a, b, c, abort, stop : BOOL; n : INT;",
      `CASE n OF ${steps} END_CASE IF stop THEN n := 0; END_IF`,
    );
    expect((await violation(source, "n < 45")).example?.cycles).toBeGreaterThanOrEqual(45);
  });

  test("a word of alarms is the code's own, although it has spare bits", async () => {
    const body =
      "IF hot THEN w.0 := TRUE; END_IF IF wet THEN w := w OR 4; END_IF IF ack THEN w := w AND 16#FFFA; END_IF";
    expect(await verdictOf(program("hot, wet, ack, q : BOOL; w : WORD;", `${body} q := w.2;`), "w <= 5")).toBe(
      "proved",
    );
  });

  test.each([
    "IF TRUE AND a THEN JMP inside; END_IF IF b THEN n := 1; inside: out := TRUE; END_IF",
    "IF b THEN n := 1; ELSIF TRUE AND a THEN n := 2; ELSE RETURN; END_IF out := TRUE;",
    "IF TRUE AND a THEN n := 2; ELSIF NOT b THEN RETURN; END_IF out := TRUE;",
  ])("a condition that starts with TRUE does not always hold: %s", async (body) => {
    await violation(program("a, b, out : BOOL; n : INT;", `out := FALSE; ${body}`), "out");
  });

  test("an LTIME that is divided by a negative number keeps the sign of the divisor", { tags: "slow" }, async () => {
    const source = program("t, u : LTIME; d : DINT;", "u := LTIME#10ns; t := u / (d OR 2);");
    const dividing = (value) => ({ assume: [`d = ${value}`] });
    expect((await proofOf(source, "t = LTIME#0ns", dividing(-2))).verdict).toBe("violated");
    expect((await proofOf(source, "t + LTIME#5ns = LTIME#0ns", dividing(-2))).verdict).toBe("proved");
    expect((await proofOf(source, "t = LTIME#5ns", dividing(2))).verdict).toBe("proved");
  });

  test("a computed pointer or a MOD by zero leaves runtime errors undecided, unless it cannot happen", async () => {
    const source = (body) => program("n, m : INT; list : ARRAY[0..3] OF INT; p : POINTER TO INT;", body);
    expect(await verdictOf(source("p := ADR(list); p[n AND 7] := 1;"), undefined)).toBe("undecided");
    expect(await verdictOf(source("p := ADR(m); p^ := n;"), undefined)).toBe("proved");
    expect(await verdictOf(source("m := 100 MOD n;"), undefined)).toBe("undecided");
    expect(await verdictOf(source("IF n > 0 THEN m := 100 MOD n; END_IF m := m MOD 7;"), undefined)).toBe("proved");
  });

  test("a block or a function runs alone, with any inputs", async () => {
    const source = `FUNCTION F_Twice : INT VAR_INPUT n : INT; END_VAR F_Twice := 2 * n; END_FUNCTION
      FUNCTION_BLOCK FB_Top VAR_IN_OUT top : INT; END_VAR VAR_INPUT n : INT; END_VAR top := MAX(top, n); END_FUNCTION_BLOCK`;
    expect(await verdictOf(source, "top >= n", { block: "FB_Top" })).toBe("proved");
    await violation(source, "F_Twice >= n OR n < 0", { block: "F_Twice" });
  });

  test.each([
    ["x := y", "assigns a value"],
    ["Main.nope", "has an error"],
    ["n + 1", "is not TRUE or FALSE"],
    ["HELD(x)", "wrong number of arguments"],
    ["xTypo OR TRUE", "xTypo"],
  ])("%s is refused", (always, message) =>
    expect(proofOf(program("x, y : BOOL; n : INT;", "x := y;"), always)).rejects.toThrow(message),
  );
});

describe("what is not modelled is never proved", { timeout: 60_000 }, () => {
  test.each([
    ["an output of an unseen block", "drive : Vendor.Drive; x : BOOL;", "drive(); x := drive.Ready;", "library code"],
    ["an argument of an unseen function", "x : BOOL;", "x := FALSE; Vendor.Touch(x);", "library code"],
    [
      "an address that is handed on",
      "x : BOOL; p : POINTER TO BOOL;",
      "x := FALSE; p := ADR(x); Vendor.Touch(p + 0);",
      "library code",
    ],
    ["code with an error", "x : BOOL;", "x := FALSE; x := 1 + TRUE;", "cannot run"],
  ])("%s", async (_, variables, body, reason) => {
    expect(await proofOf(program(variables, body), "NOT x", {}, 1000)).toMatchObject({
      verdict: "undecided",
      reason: expect.stringContaining(reason),
    });
  });

  test("a write through a computed pointer, or late in a long loop, is found", async () => {
    await violation(
      program("n : USINT; a : ARRAY[0..3] OF BYTE; p : POINTER TO BYTE;", "p := ADR(a) + (n AND 3); p^ := 1;"),
      "a[3] = 0",
    );
    await violation(program("n, i : INT; x : BOOL;", "FOR i := 1 TO MIN(n, 900) DO x S= i = 500; END_FOR"), "NOT x");
  });

  test("a violation that does not rest on the unseen code beside it is reported", async () => {
    expect(
      await verdictOf(program("drive : Vendor.Drive; a, x : BOOL;", "drive(); x := a OR drive.Ready;"), "NOT x"),
    ).toBe("violated");
  });

  test("another task may write between two reads", async () => {
    const tasks = (calls: string[][]) =>
      calls.map((one, index) => ({
        name: `T${index}`,
        kind: "task",
        task: { kind: "cyclic", intervalMs: 10, priority: index, calls: one },
      }));
    const source = (calls: string[][]) => {
      const files = {
        "G.st": "VAR_GLOBAL n, a, b : INT; END_VAR",
        "P.st": "PROGRAM P n := n + 1; END_PROGRAM PROGRAM Q a := n; b := n; END_PROGRAM",
      };
      return {
        ...files,
        "ctrlx.json": JSON.stringify({
          format: 1,
          name: "x",
          objects: [{ name: "Tasks", kind: "task_configuration", children: tasks(calls) }],
        }),
      };
    };
    expect(await verdictOf(source([["P", "Q"]]), "a = b")).toBe("proved");
    expect(await proofOf(source([["P"], ["Q"]]), "a = b", {}, 1000)).toMatchObject({
      verdict: "undecided",
      reason: expect.stringContaining("another task"),
    });
  });
});
