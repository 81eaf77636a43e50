import { describe, expect, test } from "vitest";
import { readSource } from "../../server/common/source.ts";
import { statementOf } from "../../server/tools/proofs/text.ts";
import { listing } from "../libraries/support.ts";
import { program } from "../sim/support.ts";
import { comparisonOf } from "./support.ts";

const IO = "start AT %IX0.0, stop AT %IX0.1, door AT %IX0.2 : BOOL; motor AT %QX0.0, lamp AT %QX0.1 : BOOL;".replaceAll(
  ",",
  " : BOOL;",
);
const plant = (body: string, variables = "", io = IO) => ({
  "IO.st": `VAR_GLOBAL ${io} END_VAR`,
  "Main.st": `PROGRAM Main VAR running : BOOL; ${variables} END_VAR ${body} END_PROGRAM`,
});
const BASE = "running := (start OR running) AND NOT stop; motor := running; lamp := stop;";
const ALL_SAME = { same: ["IO.lamp", "IO.motor"], differs: [], undecided: [] };
const MOTOR_DIFFERS = { same: ["IO.lamp"], differs: ["IO.motor"], undecided: [] };
const listsOf = async (...args: Parameters<typeof comparisonOf>) => (await comparisonOf(...args)).lists;

describe("compare", { timeout: 60_000 }, () => {
  test("a new interlock changes one output, and nothing while it is satisfied", { tags: "slow" }, async () => {
    const locked = plant(BASE.replace("motor := running", "motor := running AND NOT door"));
    const comparison = await comparisonOf(plant(BASE), locked);
    expect(comparison.lists).toEqual(MOTOR_DIFFERS);
    expect(statementOf(comparison)).toBe("Changes IO.motor: for example off while IO.door. IO.lamp behaves as before.");
    expect(await listsOf(plant(BASE), locked, { assume: ["NOT door"] })).toEqual(ALL_SAME);
  });

  test("a bypass is told by the contact that no longer stops the motor", { tags: "slow" }, async () => {
    const chain = (contacts) =>
      plant(
        `timer(IN := ${contacts}, PT := delay); motor := timer.Q; lamp := stop;`,
        "timer : TON; delay : TIME := T#1S;",
        IO.replace("%IX0.0 : BOOL", "%IX0.0 : BOOL := TRUE"),
      );
    const { differs } = await comparisonOf(chain("start AND door"), chain("start OR door"));
    expect(differs).toHaveLength(1);
    expect(differs[0].summary).toMatch(/^on at T#1s\w* after .*, while NOT IO\.(door|start)$/);
    expect(JSON.stringify(differs[0].example.events)).not.toContain("delay");
  });

  test("an input that the difference does not depend on is no condition", { tags: "slow" }, async () => {
    const settings = "timer : TON; gain : REAL := 2.0; level AT %IW2 : INT;";
    const driven = (value) => plant(`timer(IN := start AND gain > 1.0, PT := T#1S); motor := ${value};`, settings);
    const summary = async (old, now) => (await comparisonOf(driven(old), driven(now))).differs[0].summary;
    expect(await summary("timer.Q", "TRUE")).not.toMatch(/gain = |while/);
    expect(await summary("TRUE", "level > 10")).toMatch(/^off while Main\.level = /);
  });

  test("a changed watchdog is a difference, and code with an error gives its reason", { tags: "slow" }, async () => {
    const demo = async (from = "", to = "") => {
      const { files } = await readSource("examples/demo-line");
      return Object.fromEntries(Object.entries(files).map(([file, text]) => [file, text.replace(from, to)]));
    };
    const statement = async (from, to) =>
      statementOf(await comparisonOf(await demo(), await demo(from, to), { ms: 5000 }));
    expect(await statement('"timeMs": 100', '"timeMs": 900')).toBe(
      "Changes MainTask: its watchdog goes from 100 ms with sensitivity 1 to 900 ms with sensitivity 1. The other 6 outputs behave as before.",
    );
    expect(await statement("GVL_IO.xGuardClosed ->", "GVL_IO.xGuardClosd ->")).toMatch(
      /^Not decided: .*\(network 1\).*xGuardClosd/,
    );
  });

  test("the same logic in other words is the same", { tags: "slow" }, async () => {
    const rewritten = plant(
      "IF stop THEN running := FALSE; ELSIF start THEN running := TRUE; END_IF motor := running; lamp := NOT NOT stop;",
    );
    expect(await listsOf(plant(BASE), rewritten, { isOnline: true })).toEqual(ALL_SAME);
  });

  test("a new latch is the same from a cold start, but not in an online change", { tags: "slow" }, async () => {
    const moved = plant("latch(SET := start, RESET1 := stop); motor := latch.Q1; lamp := stop;", "latch : RS;");
    expect(await listsOf(plant(BASE), moved)).toEqual(ALL_SAME);
    const online = await comparisonOf(plant(BASE), moved, { isOnline: true });
    expect(online.differs).toMatchObject([
      { name: "IO.motor", summary: "off after the online change, while NOT IO.start" },
    ]);
  });

  test("renames are followed, and an online change loses the renamed state", { tags: "slow" }, async () => {
    const renamed = Object.fromEntries(
      Object.entries(plant(BASE)).map(([file, text]) => [
        file,
        text.replaceAll("running", "on").replaceAll("lamp", "light"),
      ]),
    );
    const { lists, renamed: found } = await comparisonOf(plant(BASE), renamed);
    expect(lists.same).toEqual(["IO.light", "IO.motor"]);
    expect(found).toContainEqual({ from: "IO.lamp", to: "IO.light" });
    expect((await listsOf(plant(BASE), renamed, { isOnline: true })).differs).toEqual(["IO.motor"]);
  });

  test("a longer delay differs, also where it is the initial value of a setting", { tags: "slow" }, async () => {
    const delayed = (time) =>
      plant(
        "timer(IN := start, PT := delay); motor := timer.Q; lamp := stop;",
        `timer : TON; delay : TIME := ${time};`,
      );
    expect(await listsOf(delayed("T#1H"), delayed("T#1H1S"))).toEqual(MOTOR_DIFFERS);
    const fixed = (time) => plant(`timer(IN := start, PT := ${time}); motor := timer.Q; lamp := stop;`, "timer : TON;");
    expect(await listsOf(fixed("T#1H"), fixed("T#1H1S"))).toEqual(MOTOR_DIFFERS);
  });

  test.for([
    ["a command that the code only clears", "go : BOOL;", "IF go THEN running := TRUE; go := FALSE; END_IF"],
    ["a command that is cleared in every cycle", "go : BOOL;", "running := go; go := FALSE;"],
    ["a command number", "go : INT;", "CASE go OF 3: running := TRUE; END_CASE go := 0;"],
    ["a command bit", "go : WORD;", "IF go.2 THEN running := TRUE; go.2 := FALSE; END_IF"],
    ["a word with a mask that clears a bit", "go : WORD;", "running := go.1; go := go AND 16#FFFE;"],
    ["a word with a status bit", "go : WORD;", "running := go.1; go.15 := stop;"],
    ["a copy of such a word", "go, copy : WORD;", "copy := go; running := (copy AND 6) = 2; go := go OR 16#100;"],
    ["a command that is cleared by a condition", "go : BOOL;", "running := go; go := go AND NOT stop;"],
    ["a count that only runs down", "go : INT;", "running := go > 0; IF go > 0 THEN go := go - 1; END_IF"],
    ["a step that only an HMI can begin", "go : INT;", "IF go = 10 THEN go := 20; END_IF running := go = 20;"],
    ["a setting that the code only limits", "sp : INT;", "sp := LIMIT(1, sp, 9); running := sp = 7;"],
    [
      "a setting that the code corrects",
      "sp : INT := 2;",
      "IF sp < 1 OR sp > 9 THEN sp := 5; END_IF running := sp = 7;",
    ],
  ])("code behind %s is compared, since an HMI must write it", { tags: "slow" }, async ([, variables, code]) => {
    const [old, fresh] = ["running", "running AND door"].map((motor) =>
      plant(`${code} motor := ${motor}; lamp := stop;`, variables),
    );
    expect(await listsOf(old, fresh)).toEqual(MOTOR_DIFFERS);
  });

  test("where the same rests on a variable that an HMI could write, it says so", { tags: "slow" }, async () => {
    const defaults = "IF stop THEN speed := 50; END_IF IF start THEN count := count + 1; END_IF";
    const guarded = (motor, lamp) => plant(`${defaults} motor := ${motor}; lamp := ${lamp};`, "speed, count : INT;");
    const old = guarded("door AND speed <= 100", "count > 3");
    const comparison = await comparisonOf(old, guarded("door", "count >= 4"));
    expect(comparison.lists).toEqual(ALL_SAME);
    expect(statementOf(comparison)).toBe(
      "All 2 outputs behave as before. That is sure only if no HMI writes Main.speed.",
    );
    const reworded = await comparisonOf(old, guarded("speed < 101 AND door", "count >= 4"));
    expect(statementOf(reworded)).toBe("All 2 outputs behave as before.");
  });

  test("an input that has moved is named with its addresses, and shown as the old version got it", async () => {
    const moved = plant("motor := door; lamp := stop;", "", IO.replace("%IX0.2", "%IX5.0"));
    const comparison = await comparisonOf(plant("motor := door; lamp := stop;"), moved);
    expect(statementOf(comparison)).toContain("because IO.door moves from %IX0.2 to %IX5.0");
    const { differs } = await comparisonOf(
      plant("motor := door; lamp := stop;"),
      plant("motor := FALSE; lamp := stop;"),
    );
    expect(differs[0].example.values["IO.door"]).toBe("TRUE");
  });

  test("swapped inputs and a moved output differ", async () => {
    expect((await listsOf(plant(BASE), plant(BASE, "", IO.replace("%QX0.0", "%QX0.5")))).differs).toEqual(["IO.motor"]);
    const swapped = IO.replace("%IX0.0", "%IX0.9").replace("%IX0.2", "%IX0.0").replace("%IX0.9", "%IX0.2");
    expect(await listsOf(plant(BASE), plant(BASE, "", swapped))).toEqual(MOTOR_DIFFERS);
  });

  test("nothing is the same once the new version can stop", async () => {
    const lists = await listsOf(plant(BASE, "a, b : INT;"), plant(`${BASE} a := 10 / (b - 5);`, "a, b : INT;"));
    expect(lists).toEqual({ same: [], differs: ["the application"], undecided: ["IO.lamp", "IO.motor"] });
  });

  test("an unseen block answers alike only while it is called alike", { tags: "slow" }, async () => {
    const driven = (enable) =>
      plant(`drive(Enable := ${enable}); motor := drive.Ready; lamp := stop;`, "drive : Vendor.Drive;");
    expect(await listsOf(driven("start AND door"), driven("NOT (NOT start OR NOT door)"))).toEqual(ALL_SAME);
    expect(await listsOf(driven("start AND door"), driven("start OR door"), { ms: 1000 })).toEqual({
      same: ["IO.lamp"],
      differs: [],
      undecided: ["IO.motor", "Main.drive"],
    });
  });

  test.each([
    ["another pin", "drive : Vendor.Drive;", "drive(Execute := start);"],
    ["another setting", "drive : Vendor.Drive := (Velocity := 6);", "drive(Enable := start);"],
  ])("an unseen block with %s is not the same", async (_, variables, call) => {
    const driven = (declared, statement) => plant(`${statement} motor := drive.Ready; lamp := stop;`, declared);
    const old = driven(variables.replace("6", "5"), "drive(Enable := start);");
    expect((await listsOf(old, driven(variables, call), { ms: 1000 })).same).toEqual(["IO.lamp"]);
    expect(await listsOf(old, old)).toEqual(ALL_SAME);
  });

  test.each([
    ["another property", "drive.Speed := 1;", "drive.Torque := 1;"],
    ["an input that now has its default", "drive.Go(Fast := FALSE);", "drive.Go();"],
    ["a function of another library", "drive.Go(Lib.Ready());", "drive.Go(Other.Ready());"],
  ])("a declared block of a library with %s is not the same", async (_, ...calls) => {
    const object = (name, kind, declaration, children = []) => ({
      name,
      path: `Lib/${name}`,
      kind,
      declaration,
      children,
    });
    const property = (name) => object(name, "property", `PROPERTY ${name} : INT`, [object("Set", "accessor", "")]);
    const go = object("Go", "method", "METHOD Go VAR_INPUT Fast : BOOL := TRUE; END_VAR");
    const ready = object("Ready", "pou", "FUNCTION Ready : BOOL");
    const api = [object("Drive", "pou", "FUNCTION_BLOCK Drive", [property("Speed"), property("Torque"), go]), ready];
    const libraries = [
      { name: "Lib", api },
      { name: "Other", api: [ready] },
    ];
    const [old, fresh] = calls.map((call) => listing(libraries, program("drive : Drive;", call)));
    expect((await listsOf(old, old)).undecided).toEqual([]);
    expect((await listsOf(old, fresh, { ms: 1000 })).undecided).toContain("Main.drive");
  });

  test("a large table with another entry is not the same", async () => {
    const table = (first) =>
      plant("motor := list[TO_INT(start)] > 0; lamp := stop;", `list : ARRAY[0..4999] OF INT := [${first}, 1];`);
    expect(await listsOf(table(0), table(1))).toEqual(MOTOR_DIFFERS);
    expect(await listsOf(table(0), table(0))).toEqual(ALL_SAME);
  });

  test("nothing is the same when the task gets another interval", async () => {
    const timed = (intervalMs) => {
      const task = { name: "T", kind: "task", task: { kind: "cyclic", intervalMs, priority: 1, calls: ["Main"] } };
      const objects = [{ name: "Tasks", kind: "task_configuration", children: [task] }];
      return { ...plant(BASE), "ctrlx.json": JSON.stringify({ format: 1, name: "x", objects }) };
    };
    expect((await listsOf(timed(10), timed(20))).undecided).toEqual(ALL_SAME.same);
  });
});
