import { describe, expect, test } from "vitest";
import { generateProject } from "../../bench/generate.ts";
import { mutantsOf } from "../../bench/mutants.ts";
import { LIMITS } from "../../server/iec/proof/focus.ts";
import { comparisonOf, SEAL_ALL, sealedIn } from "./support.ts";

const IO = `VAR_GLOBAL a AT %IX0.0 : BOOL; b AT %IX0.1 : BOOL; motor AT %QX0.0 : BOOL; lamp AT %QX0.1 : BOOL;
  permit : BOOL; table : ARRAY[0..1] OF BOOL; END_VAR`;
const latch = (body = "held := held OR x; y := held;", variables = "") =>
  `FUNCTION_BLOCK Latch VAR_INPUT x : BOOL; END_VAR VAR_OUTPUT y : BOOL; END_VAR VAR held : BOOL; END_VAR ${variables}
  ${body}\nEND_FUNCTION_BLOCK`;
const plant = (body: string, block = latch(), variables = "one, two : Latch;", more = {}) => ({
  "IO.st": IO,
  "Latch.st": block,
  "Main.st": `PROGRAM Main VAR ${variables} END_VAR\n${body}\nEND_PROGRAM`,
  ...more,
});
const BOTH = "one(x := a, y => motor); two(x := b, y => lamp);";
const MOTOR_DIFFERS = { same: ["IO.lamp"], differs: ["IO.motor"], undecided: [] };
const listsOf = async (old, fresh) => (await comparisonOf(old, fresh, { limits: SEAL_ALL })).lists;

describe("what is sealed", () => {
  test("an unchanged block that both versions call alike, and no other", () => {
    expect(sealedIn(plant(BOTH), plant(`${BOTH} ;`))).toEqual(["Main.one", "Main.two"]);
    expect(sealedIn(plant(BOTH), plant(BOTH.replace("x := a", "x := NOT a")))).toEqual(["Main.two"]);
    expect(sealedIn(plant(BOTH), plant(BOTH, latch("y := x;")))).toEqual([]);
  });

  test.each([
    ["writes a global", "permit := x;", ""],
    ["writes an element of a global", "table[BOOL_TO_INT(x)] := x;", ""],
    ["sets a global", "permit S= x;", ""],
    ["hands a global to an in-out", "Flip(permit);", ""],
    ["takes an output into a global", "t(IN := x, Q => permit);", "VAR t : TON; END_VAR"],
    ["calls a function that writes a global", "Permits();", ""],
    ["calls a program", "Other();", ""],
    ["calls a global instance", "Shared.t(IN := x);", ""],
    ["has a static variable", "n := n + 1;", "VAR_STAT n : INT; END_VAR"],
    ["has a pointer", "p := ADR(held); y := p^;", "VAR p : POINTER TO BOOL; END_VAR"],
    ["has an address", "q := x;", "VAR q AT %Q* : BOOL; END_VAR"],
    ["writes an address", "%QX5.0 := x;", ""],
    ["clears its input", "x := FALSE;", ""],
    ["clears its input through THIS", "THIS^.x := FALSE;", ""],
    ["calls a library without code", "y := Lib.Unseen(x);", ""],
    ["has an error", "y := := x;", ""],
    ["publishes a variable", "n := 1;", "VAR {attribute 'symbol' := 'read'} n : INT; END_VAR"],
    ["starts a temporary from a global", "y := t;", "VAR_TEMP t : BOOL := permit; END_VAR"],
  ])("not a block that %s", (_, body, variables) => {
    const more = {
      "Flip.st": "FUNCTION Flip VAR_IN_OUT v : BOOL; END_VAR v := NOT v; END_FUNCTION",
      "Permits.st": "FUNCTION Permits VAR END_VAR permit := TRUE; END_FUNCTION",
      "Other.st": "PROGRAM Other VAR n : INT; END_VAR n := n + 1; END_PROGRAM",
      "Shared.st": "VAR_GLOBAL t : TON; END_VAR",
    };
    const [old, fresh] = [BOTH, `${BOTH} ;`].map((main) => plant(main, latch(body, variables), undefined, more));
    expect(sealedIn(old, fresh)).not.toContain("Main.one");
  });

  test("nothing in a small project, and nearly all in a large one", { tags: "slow" }, () => {
    const sealedAt = (objects) => {
      const project = generateProject({ objects });
      return sealedIn(project, [...mutantsOf(project, 1)][0].project, LIMITS).length;
    };
    expect(sealedAt(100)).toBe(0);
    expect(sealedAt(1000)).toBeGreaterThan(90);
  });
});

describe("a difference that arises inside an unchanged block", { timeout: 60_000 }, () => {
  test("from another input, through a chain of them", async () => {
    const chain = (input) =>
      plant(
        `one(x := ${input}); two(x := one.y); three(x := two.y, y => motor); lamp := b;`,
        latch(),
        "one, two, three : Latch;",
      );
    expect(await listsOf(chain("a"), chain("a AND b"))).toEqual(MOTOR_DIFFERS);
  });

  test("through a chain that is longer than there are rounds", async () => {
    const calls = Array.from({ length: 9 }, (_, at) => `all[${at + 1}](x := all[${at}].y);`).join(" ");
    const chain = (input) =>
      plant(`all[0](x := ${input}); ${calls} motor := all[9].y; lamp := b;`, latch(), "all : ARRAY[0..9] OF Latch;");
    expect(await listsOf(chain("a"), chain("a AND b"))).toEqual(MOTOR_DIFFERS);
  });

  test.each([
    ["permit", "y := x AND permit;"],
    ["table[1]", "y := x AND table[BOOL_TO_INT(x)];"],
    ["permit", "y := x AND Permitted();"],
  ])("from the global %s, which it reads in %s", async (global, body) => {
    const more = { "Permitted.st": "FUNCTION Permitted : BOOL VAR END_VAR Permitted := permit; END_FUNCTION" };
    const [old, fresh] = ["b", "NOT b"].map((value) =>
      plant(`${global} := ${value}; one(x := a, y => motor); lamp := b;`, latch(body), undefined, more),
    );
    expect(await listsOf(old, fresh)).toEqual(MOTOR_DIFFERS);
  });

  test("from a call that is left out in some cycles", async () => {
    const fresh = plant("IF b THEN one(x := a); END_IF motor := one.y; lamp := b;");
    expect(await listsOf(plant("one(x := a); motor := one.y; lamp := b;"), fresh)).toEqual(MOTOR_DIFFERS);
  });

  test("from another initial value", async () => {
    const fresh = plant(BOTH, latch(), "one : Latch := (held := TRUE); two : Latch;");
    expect(await listsOf(plant(BOTH, latch(), "one : Latch; two : Latch;"), fresh)).toEqual(MOTOR_DIFFERS);
  });

  test("from a write into it through a pointer", async () => {
    const [old, fresh] = ["", "IF b THEN p := ADR(one.held); p^ := FALSE; END_IF"].map((line) =>
      plant(`${line} ${BOTH}`, latch(), "one, two : Latch; p : POINTER TO BOOL;"),
    );
    expect(await listsOf(old, fresh)).toEqual(MOTOR_DIFFERS);
  });

  test("from a variable inside it that other code reads", async () => {
    const reading = (value) => plant(`one(x := a); motor := ${value}; lamp := b;`);
    expect(await listsOf(reading("one.held"), reading("FALSE"))).toEqual(MOTOR_DIFFERS);
  });

  const METHODS = `${latch("y := held;")}
    METHOD Put VAR_INPUT v : BOOL := TRUE; END_VAR held := v; END_METHOD
    METHOD Flip VAR_INPUT v : BOOL; END_VAR held := NOT v; END_METHOD
    PROPERTY Plain : BOOL SET held := Plain; END_SET END_PROPERTY
    PROPERTY Negated : BOOL SET held := NOT Negated; END_SET END_PROPERTY`;
  test.each([
    ["another method", "one.Put(a);", "one.Flip(a);"],
    ["another order of methods", "one.Put(a); one.Flip(a);", "one.Flip(a); one.Put(a);"],
    ["another property", "one.Plain := a;", "one.Negated := a;"],
    ["an input that now has its default", "one.Put(v := FALSE);", "one.Put();"],
  ])("from %s", async (_, ...calls) => {
    const [old, fresh] = calls.map((call) => plant(`${call} one(y => motor); lamp := b;`, METHODS));
    expect(sealedIn(old, old)).toEqual(["Main.one"]);
    expect(await listsOf(old, fresh)).toEqual(MOTOR_DIFFERS);
  });

  test("as a stop, although no output depends on the block", async () => {
    const divider = latch("n := 10 / BOOL_TO_INT(x);", "VAR n : INT; END_VAR");
    const [old, fresh] = ["TRUE", "a"].map((input) => plant(`one(x := ${input}); motor := a; lamp := b;`, divider));
    expect(await listsOf(old, fresh)).toMatchObject({ same: [], differs: ["the application"] });
  });

  test("from a changed CheckBounds", async () => {
    const picker = latch(
      "y := flags[BOOL_TO_INT(x) * 5];",
      "VAR flags : ARRAY[0..1] OF BOOL := [FALSE, TRUE]; END_VAR",
    );
    const [old, fresh] = ["LIMIT(lower, index, upper)", "lower"].map((value) =>
      plant("one(x := a, y => motor); lamp := b;", picker, undefined, {
        "CheckBounds.st": `FUNCTION CheckBounds : DINT VAR_INPUT index, lower, upper : DINT; END_VAR CheckBounds := ${value}; END_FUNCTION`,
      }),
    );
    expect(await listsOf(old, fresh)).toEqual(MOTOR_DIFFERS);
  });
});

describe("an example beside sealed blocks", { timeout: 60_000, tags: "slow" }, () => {
  const gated = (block, gate) =>
    ["a", "b"].map((input) => plant(`one(x := TRUE); motor := ${gate} AND ${input}; lamp := b;`, block));

  test("does not count if their code prevents it", async () => {
    const [old, fresh] = gated(latch(), "NOT one.y");
    expect(sealedIn(old, fresh)).toEqual(["Main.one"]);
    expect((await comparisonOf(old, fresh, { limits: SEAL_ALL, ms: 1500 })).lists.differs).toEqual([]);
  });

  test("says that it ran without them where it does not depend on them", async () => {
    const { lists, assumptions } = await comparisonOf(...gated(latch(), "TRUE"), {
      limits: SEAL_ALL,
    });
    expect(lists).toEqual(MOTOR_DIFFERS);
    expect(assumptions.join(" ")).toContain("ran without the code");
  });

  test("is found although it needs their code", async () => {
    expect(await listsOf(...gated(latch(), "one.y"))).toEqual(MOTOR_DIFFERS);
  });

  test("gives way to a proof that needs their code", async () => {
    expect((await listsOf(...gated(latch(), "NOT one.y"))).same).toEqual(["IO.lamp", "IO.motor"]);
  });
});

describe("an example that runs only a part of the programs", { timeout: 60_000, tags: "slow" }, () => {
  const programs = (bodies: Record<string, string>, more = {}) =>
    plant(
      `two(x := b, y => lamp); ${Object.keys(bodies)
        .map((name) => `${name}();`)
        .join(" ")}`,
      latch(),
      undefined,
      {
        ...Object.fromEntries(
          Object.entries(bodies).map(([name, body]) => [
            `${name}.st`,
            `PROGRAM ${name} VAR_INPUT n : INT; END_VAR VAR_OUTPUT q AT %Q* : BOOL; END_VAR\n${body}\nEND_PROGRAM`,
          ]),
        ),
        ...more,
      },
    );

  test("has those without which the others would stop", async () => {
    const [old, fresh] = ["a", "NOT a"].map((value) =>
      programs({ Setup: "Drive.n := 5;", Drive: `n := 10 / n; motor := ${value};` }),
    );
    expect((await listsOf(old, fresh)).differs).toEqual(["IO.motor"]);
  });

  test.each([
    ["an index", "Drive.n := 1;", "table[0] := VALUE; table[1] := b; motor := table[n];"],
    [
      "a condition in a loop",
      "Drive.n := 1;",
      "motor := b; FOR i := 0 TO 1 DO IF n = 0 THEN motor := VALUE; END_IF END_FOR",
    ],
  ])("has the one that sets %s to a constant", async (_, setup, body) => {
    const more = { "Count.st": "VAR_GLOBAL i : INT; END_VAR" };
    const [old, fresh] = ["a", "NOT a"].map((value, version) => {
      const drive = `${body.replace("VALUE", value)} motor := motor ${version ? "AND (a OR NOT (a AND b))" : ""};`;
      return programs({ Setup: setup, Drive: drive }, more);
    });
    const { same, differs } = await listsOf(old, fresh);
    expect([same.includes("IO.motor"), differs.includes("IO.motor")]).toEqual([true, false]);
  });

  test("has a variable that only one version writes", async () => {
    const [old, fresh] = [";", "Other.q := a AND b AND NOT (a OR b);"].map((body) =>
      programs({ Drive: body, Other: ";" }),
    );
    expect((await listsOf(old, fresh)).differs).toEqual([]);
  });

  test("has the initial values that come from another list, or from an FB_init", async () => {
    const more = {
      "First.st": "VAR_GLOBAL base : BOOL := TRUE; END_VAR",
      "Second.st": "VAR_GLOBAL copied : BOOL := base; signed : BOOL; END_VAR",
      "Signer.st": `FUNCTION_BLOCK Signer\nMETHOD FB_init : BOOL VAR_INPUT bInitRetains, bInCopyCode : BOOL; END_VAR
        signed := TRUE; END_METHOD\nEND_FUNCTION_BLOCK`,
      "Idle.st": "PROGRAM Idle VAR s1 : Signer; END_VAR ; END_PROGRAM",
    };
    const [old, fresh] = ["a", "NOT a"].map((value) =>
      programs(
        {
          Drive: `Idle(); copied S= a AND b AND q; signed S= a AND b AND q; q := FALSE; motor := copied AND signed AND ${value};`,
        },
        more,
      ),
    );
    expect((await listsOf(old, fresh)).differs).toEqual(["IO.motor"]);
  });

  test("is repeated with the far ones that it depends on", async () => {
    const counters = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`P${at}`, "Sum.n := Sum.n + 1;"]));
    const [old, fresh] = ["a", "NOT a"].map((value) =>
      programs({ Clear: "Sum.n := 0;", ...counters, Sum: `motor := ${value}; q := n < 60 AND ${value};` }),
    );
    const { differs } = await listsOf(old, fresh);
    expect(differs).toEqual(["IO.motor"]);
  });
});
