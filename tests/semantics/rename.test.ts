import { describe, expect, test } from "vitest";
import { Random } from "../../bench/generate.ts";
import { loadSource } from "../../server/iec/load.ts";
import { allSymbols, findSubject } from "../../server/iec/semantics/catalog.ts";
import { analyze } from "../../server/iec/semantics/index.ts";
import { planRename } from "../../server/iec/semantics/rename.ts";
import { corpus, readExport } from "../support/corpus.ts";
import { check, objectIn, program, projectOf } from "./support.ts";

function renamed(analysis, name: string, to: string) {
  const { changes, warnings } = planRename(analysis, findSubject(analysis, name), to);
  const texts = changes.map(({ object, declaration, implementation, name }) => [
    object.path.split("/").slice(3).join("."),
    [name && `name ${name}`, declaration, implementation].filter(Boolean).join(" | ").replace(/\s+/g, " ").trim(),
  ]);
  return { texts: Object.fromEntries(texts), changes, warnings };
}

const DRIVES = {
  I_Drive: "INTERFACE I_Drive METHOD Start : BOOL VAR_INPUT rSpeed : REAL; END_VAR END_METHOD END_INTERFACE",
  FB_Base:
    "FUNCTION_BLOCK FB_Base VAR nCount : INT; END_VAR METHOD Start : BOOL VAR_INPUT rSpeed : REAL; END_VAR Start := rSpeed > 0; END_METHOD END_FUNCTION_BLOCK",
  FB_Motor:
    "FUNCTION_BLOCK FB_Motor EXTENDS FB_Base IMPLEMENTS I_Drive METHOD Halt END_METHOD PROPERTY Speed : REAL GET Speed := 1; END_GET END_PROPERTY END_FUNCTION_BLOCK",
  FB_Other: "FUNCTION_BLOCK FB_Other METHOD Start END_METHOD END_FUNCTION_BLOCK",
  Main: program("it : I_Drive; m : FB_Motor; o : FB_Other;", "it.Start(rSpeed := m.Speed); m.Start(2); o.Start();"),
};

test("every use changes in any letter case, and namesakes, strings and comments do not", () => {
  const analysis = check({
    GVL: "VAR_GLOBAL xRun : BOOL; // xRun\nEND_VAR",
    A: program("s1 : STRING; xCopy : BOOL := xrun;", "XRUN := gvl.xRun; s1 := 'xRun'; (* xRun *)", "A"),
    B: program("xRun : BOOL;", "xRun := GVL.XRun;", "B"),
  });
  expect(renamed(analysis, "GVL.xRun", "xOn").texts).toEqual({
    GVL: "VAR_GLOBAL xOn : BOOL; // xRun END_VAR",
    A: "PROGRAM A VAR s1 : STRING; xCopy : BOOL := xOn; END_VAR | xOn := gvl.xOn; s1 := 'xRun'; (* xRun *)",
    B: "xRun := GVL.xOn;",
  });
  expect(() => findSubject(analysis, "xRun")).toThrow(/B.xRun, GVL.xRun/);
});

test("a method takes along its interface and whatever implements that, but not a stranger of the same name", () => {
  const { texts } = renamed(check(DRIVES), "I_Drive.Start", "Go");
  expect(Object.keys(texts).sort()).toEqual(["FB_Base.Start", "I_Drive.Start", "Main"]);
  expect(texts["FB_Base.Start"]).toMatch(/^name Go \| METHOD Go : BOOL .* Go := rSpeed > 0;$/);
  expect(texts.Main).toBe("it.Go(rSpeed := m.Speed); m.Go(2); o.Start();");
});

test("a method's pin changes in all its overrides, and a positional argument stays", () => {
  const { texts } = renamed(check(DRIVES), "FB_Base.Start.rSpeed", "rSet");
  expect(texts["I_Drive.Start"]).toContain("rSet : REAL");
  expect(texts.Main).toBe("it.Start(rSet := m.Speed); m.Start(2); o.Start();");
});

test("a property changes in its accessors, and can be named through an instance", () => {
  expect(renamed(check(DRIVES), "Main.m.Speed", "Pace").texts).toMatchObject({
    "FB_Motor.Speed": "name Pace | PROPERTY Pace : REAL",
    "FB_Motor.Speed.Get": "Pace := 1;",
  });
});

test("an input of FB_Init changes in declarations and in __NEW", () => {
  const analysis = check({
    FB: "FUNCTION_BLOCK FB METHOD FB_Init VAR_INPUT a, b : BOOL; nId : INT; END_VAR END_METHOD END_FUNCTION_BLOCK",
    Main: program("one : FB(nId := 1); p : POINTER TO FB;", "p := __NEW(FB(nId := 2));"),
  });
  expect(renamed(analysis, "nId", "nNo").texts.Main).toMatch(/FB\(nNo := 1\).*__NEW\(FB\(nNo := 2/);
});

test("task calls and I/O mappings follow", () => {
  const project = projectOf({ GVL: "VAR_GLOBAL xIn : BOOL; END_VAR", Main: program("", "GVL.xIn := xAuto;") });
  const channels = ["Application.GVL.xIn", "xAuto"].map((variable) => ({
    name: variable,
    direction: "input" as const,
    type: "BIT",
    variable,
  }));
  objectIn(project, "Device").device = { type: 1, id: "1", version: "1", enabled: true, channels };
  const mapped = (name, to) =>
    renamed(analyze(project), name, to).changes.flatMap(
      ({ device }) => device?.channels.map(({ variable }) => variable) ?? [],
    );
  expect(mapped("GVL", "IO")).toEqual(["Application.IO.xIn", "xAuto"]);
  expect(mapped("xAuto", "xSensor")).toEqual(["Application.GVL.xIn", "xSensor"]);
  expect(renamed(analyze(project), "Main", "Line").changes.flatMap(({ task }) => task?.calls ?? [])).toEqual(["Line"]);
});

test.each([
  ["GVL.nA", "nB", "name_taken"],
  ["GVL.nA", "nLocal", "name_taken"],
  ["Main.nLocal", "nA", "name_taken"],
  ["Main.nLocal", "LIB_LIMIT", "name_taken"],
  ["FB_Other", "ton", "name_taken"],
  ["FB_Motor.Halt", "Start", "name_taken"],
  ["FB_Base.nCount", "Halt", "name_taken"],
  ["GVL.nA", "END_IF", "bad_name"],
  ["GVL.nA", "limit", "bad_name"],
  ["GVL.nA", "n; x", "bad_name"],
  ["FB_Motor.Halt", "FB_Exit", "bad_name"],
  ["TON.PT", "Preset", "cannot_rewrite"],
])("%s cannot become %s", (name, to, code) => {
  const sources = {
    ...DRIVES,
    GVL: "VAR_GLOBAL nA, nB : INT; END_VAR",
    Main: program("nLocal : INT;", "nLocal := nA + LIB_LIMIT;"),
  };
  expect(() => renamed(check(sources, [{ name: "Unseen" }]), name, to)).toThrow(expect.objectContaining({ code }));
});

test("a use in code that is not compiled refuses the rename and names the place", () => {
  const Main = program("n : INT;", "n := 1;\n{IF defined(DEBUG)}\nnA := 2;\n{END_IF}");
  const analysis = check({ GVL: "VAR_GLOBAL nA, nB : INT; END_VAR", Main });
  expect(() => renamed(analysis, "nA", "nC")).toThrow(/Main:3 \(a branch of conditional compilation/);
  expect(renamed(analysis, "nB", "nC").texts.GVL).toContain("nC");
});

test("it warns of a retained value that would be lost, and of a published symbol", () => {
  const analysis = check({
    ST: "TYPE ST_Recipe : STRUCT rMass : REAL; END_STRUCT END_TYPE",
    GVL: "VAR_GLOBAL PERSISTENT RETAIN stRecipe : ST_Recipe; END_VAR VAR_GLOBAL n : INT; {attribute 'symbol' := 'read'} nShown : INT; END_VAR",
    FB: "FUNCTION_BLOCK FB_Hours VAR RETAIN nHours : INT; END_VAR END_FUNCTION_BLOCK",
    Main: program("fbHours : FB_Hours;", ""),
  });
  for (const name of ["stRecipe", "rMass", "GVL", "fbHours"])
    expect(renamed(analysis, name, "Other").warnings[0]).toContain("retained");
  expect(renamed(analysis, "nShown", "Other").warnings).toEqual([expect.stringContaining("HMI")]);
  expect(renamed(analysis, "GVL.n", "Other").warnings).toEqual([]);
});

describe.skipIf(!corpus)("real projects", () => {
  test.each(["project_sp21_home_automation.xml", "project_sp18_tasks_ld_fbd_cfc.xml"])(
    "any name in %s can be renamed with every meaning kept",
    (file) => {
      const analysis = analyze(readExport(file));
      const symbols = analysis.applications
        .flatMap(allSymbols)
        .filter(
          (symbol) =>
            !symbol.library &&
            symbol.span &&
            !/^fb_(init|exit|reinit)$/i.test(symbol.name) &&
            !("section" in symbol && symbol.section === "RESULT"),
        );
      const random = new Random(5);
      for (let round = 0; round < 60; round++) {
        const { path, name, kind } = random.pick(symbols);
        const full = kind === "variable" || kind === "enum_value" ? `${path}.${name}` : path;
        expect(renamed(analysis, full, "Brand_New").changes.length, full).toBeGreaterThan(0);
      }
    },
    120_000,
  );
});

test("a global that shared code uses is renamed in every application, and a mere namesake is not", () => {
  const application = (name: string) => ({ name, kind: "application" });
  const list = "VAR_GLOBAL nSize : INT; nOwn : INT; END_VAR";
  const files = {
    "ctrlx.json": JSON.stringify({ format: 1, name: "line", objects: [application("A"), application("B")] }),
    "F_Size.st": "FUNCTION F_Size : INT F_Size := GVL.nSize; END_FUNCTION",
    "A/GVL.st": list,
    "B/GVL.st": list,
  };
  const analysis = analyze(loadSource({ name: "line", files }).project);
  const touched = (name: string) => renamed(analysis, name, "nNew").changes.map(({ object }) => object.path);
  expect(touched("A/GVL.nSize").sort()).toEqual(["A/GVL", "B/GVL", "F_Size"]);
  expect(touched("A/GVL.nOwn")).toEqual(["A/GVL"]);
});

test("a rename is no clash just because a structure's members are bound in another order", () => {
  const analysis = check({
    A_First: program("node : ST_Node; n : T_Size := node.nRight;", ";", "A_First"),
    ST_Node: "TYPE ST_Node : STRUCT value : T_Value; nLeft : T_Size; nRight : T_Other; END_STRUCT END_TYPE",
    T_Other: "TYPE T_Other : INT; END_TYPE",
    T_Size: "TYPE T_Size : INT; END_TYPE",
    T_Value: "TYPE T_Value : INT; END_TYPE",
  });
  expect(Object.keys(renamed(analysis, "T_Value", "T_Item").texts).sort()).toEqual(["ST_Node", "T_Value"]);
});
