import { describe, expect, test } from "vitest";
import { readSource } from "../../server/common/source.ts";
import { statementOf } from "../../server/tools/proofs/text.ts";
import { comparisonOf, proofOf } from "./support.ts";

const machine = (io, variables, body) => ({
  "IO.st": `VAR_GLOBAL ${io} END_VAR`,
  "Main.st": `PROGRAM Main VAR ${variables} END_VAR ${body} END_PROGRAM`,
});
const changed = (files, from, to) =>
  Object.fromEntries(Object.entries<string>(files).map(([file, text]) => [file, text.replace(from, to)]));

describe("differences that plain random inputs do not show", { timeout: 60_000, tags: "slow" }, () => {
  const tank = machine(
    "flow AT %ID0 : LREAL; high AT %QX0.0 : BOOL;",
    "level : LREAL; once : BOOL;",
    "IF NOT once THEN level := 0.5; once := TRUE; END_IF level := level + SIN(0.0) + flow / 977.0; high := level > 12345.0;",
  );

  test("a tiny difference in a real shows at a limit far away", async () => {
    const { lists } = await comparisonOf(tank, changed(tank, "0.5", "0.500001"));
    expect(lists).toEqual({ same: [], differs: ["IO.high"], undecided: [] });
  });

  test("another command to an axis is one difference, told by the input of its block", async () => {
    const { files } = await readSource("examples/demo-line");
    const comparison = await comparisonOf(files, changed(files, "xRaise AND xReady", "xRaise OR xReady"));
    expect(comparison.lists.undecided).toEqual([]);
    expect(statementOf(comparison)).toMatch(
      /^Changes PRG_Washer\.fbLift\.stAxis: for example .*fbUp\.Execute on .*The other 5 outputs behave as before\.$/,
    );
    expect(comparison.assumptions.join(" ")).toContain("our model of CXA_PLCopen");
  });

  test("another preset of a counter differs, and the diagram marks what it leaves out", async () => {
    const old = machine(
      "part AT %IX0.0 : BOOL; full AT %QX0.0 : BOOL;",
      "c : CTU;",
      "c(CU := part, PV := 150); full := c.Q;",
    );
    const { differs } = await comparisonOf(old, changed(old, "150", "160"));
    expect(differs).toMatchObject([{ name: "IO.full", example: { cycles: 299 } }]);
    expect(differs[0].example.diagram.filter((line) => !line.includes("…"))).toEqual([]);
  });

  test("an assumption is judged on the new version, and the statement says so", async () => {
    const old = machine(
      "n AT %IW0 : INT; run AT %QX0.0 : BOOL;",
      "fault : BOOL;",
      "fault := n > 100; run := NOT fault;",
    );
    expect(statementOf(await comparisonOf(old, changed(old, "100", "50"), { assume: ["NOT Main.fault"] }))).toBe(
      "IO.run behaves as before, as long as NOT Main.fault holds in the new version.",
    );
  });

  test("a layout that passes the deadline ends as undecided", async () => {
    const { lists, undecided } = await comparisonOf(tank, tank, { ms: -5000 });
    expect(lists).toEqual({ same: [], differs: [], undecided: ["the application"] });
    expect(undecided[0].reason).toContain("Raise timeout_s");
    expect((await proofOf(tank, "NOT high", {}, -5000)).verdict).toBe("undecided");
  });

  test("a new stop is a verdict, also where no output is left to be the same", async () => {
    const old = machine("n AT %IW0 : INT; out AT %QW0 : INT;", "", "out := n;");
    const { lists } = await comparisonOf(old, changed(old, "out := n", "out := 100 / n"));
    expect(lists).toEqual({ same: [], differs: ["IO.out", "the application"], undecided: [] });
  });
});

describe("changes that other outputs are shielded from", { timeout: 60_000, tags: "slow" }, () => {
  // A ring of steps reports once that it is ready, and a second drive waits for that.
  const STEPS = Array.from({ length: 12 }, (_, index) => index);
  const ring = STEPS.toReversed().map(
    (index) =>
      `IF s${index} AND go = ${index % 2 === 0} THEN s${index} := FALSE; n${index === 11 ? 3 : index + 1} := TRUE; END_IF`,
  );
  const handshake = machine(
    "go AT %IX0.0 : BOOL; skip AT %IX0.1 : BOOL; first AT %QX0.0 : BOOL; second AT %QX0.1 : BOOL;",
    `s0 : BOOL := TRUE; ready, ${STEPS.slice(1).map((index) => `s${index}`)} : BOOL;`,
    `${ring.join(" ").replaceAll(/\bn(\d)/g, "s$1")} IF s0 THEN ready := FALSE; END_IF IF s3 THEN ready := TRUE; END_IF
     first := s8; second := ready;`,
  );

  test("a change late in a sequence leaves alone what only waits for its start", async () => {
    const { lists } = await comparisonOf(handshake, changed(handshake, "IF s7 AND go", "IF s7 AND skip"), {
      isOnline: true,
    });
    expect(lists).toEqual({ same: ["IO.second"], differs: ["IO.first"], undecided: [] });
  });

  test("but not one that leads back to before that start", async () => {
    const { lists } = await comparisonOf(handshake, changed(handshake, "s11 := FALSE; s3 :=", "s11 := FALSE; s0 :="));
    expect(lists.differs).toEqual(["IO.first", "IO.second"]);
  });

  test("the same arithmetic on a value that is chosen in other words is the same, and other arithmetic is not", async () => {
    const scaled = (choice, factor) =>
      machine(
        "n AT %IW0 : INT; a AT %IL1 : LREAL; b AT %IL2 : LREAL; out AT %QL0 : LREAL;",
        "x : LREAL;",
        `IF ${choice} THEN x := a; ELSE x := b; END_IF out := (x * ${factor} + a) / 7.3 * x;`,
      );
    expect((await comparisonOf(scaled("n > 3", "b"), scaled("n >= 4", "b"), { ms: 30_000 })).lists.same).toEqual([
      "IO.out",
    ]);
    expect((await comparisonOf(scaled("n > 3", "b"), scaled("n >= 4", "a"))).lists.differs).toEqual(["IO.out"]);
  });

  test("a division that is guarded by a limit cannot stop, unless the limit lets a tiny divisor through", async () => {
    const rate = (least) =>
      machine(
        "run AT %IX0.0 : BOOL; step AT %ID4 : REAL; rate AT %QD4 : REAL; lamp AT %QX0.0 : BOOL;",
        "seconds : REAL;",
        `IF run THEN seconds := step; END_IF IF seconds > ${least} THEN rate := 1.0 / (seconds / 3600.0); END_IF lamp := run;`,
      );
    const compared = async (least) =>
      (await comparisonOf(rate(least), changed(rate(least), "IF run", "IF NOT run"))).lists;
    expect(await compared("1.0")).toEqual({ same: ["IO.lamp"], differs: ["IO.rate"], undecided: [] });
    expect((await compared("0.0")).differs).toContain("the application");
  });
});
