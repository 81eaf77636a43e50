import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { APP, call, inIde, startLine, stateOf } from "./line.ts";

test("every kind of object is created with its code, and builds", async () => {
  const rig = await startLine();
  const { findings } = await rig.data("batch", {
    calls: [
      call("create_folder", { name: "Pumps 1.2" }),
      call("create_pou", { parent: "Pumps 1.2", name: "I_Pump", kind: "interface" }),
      call("create_pou", { parent: "I_Pump", name: "Go", kind: "Method", return_type: "BOOL" }),
      call("create_pou", { parent: "I_Pump", name: "On", kind: "Property", return_type: "BOOL", get: "" }),
      call("create_pou", {
        name: "FB_Pump",
        declaration: "FUNCTION_BLOCK FB_Pump IMPLEMENTS I_Pump\nVAR\n\tx : BOOL;\nEND_VAR",
      }),
      call("create_pou", {
        parent: "FB_Pump",
        name: "Go",
        kind: "method",
        return_type: "BOOL",
        implementation: "x := TRUE;",
      }),
      call("create_pou", { parent: "FB_Pump", name: "On", kind: "Property", return_type: "BOOL", get: "On := x;" }),
      call("create_pou", { parent: "FB_Pump", name: "Halt", kind: "Action", implementation: "x := FALSE;" }),
      call("create_pou", { parent: "FB_Pump", name: "Ready", kind: "Transition", implementation: "Ready := x;" }),
      call("create_pou", {
        name: "Twice",
        kind: "Function",
        return_type: "INT",
        declaration: "VAR_INPUT\n\tn : INT;\nEND_VAR",
        implementation: "Twice := 2 * n;",
      }),
      call("create_pou", { name: "PRG_Blocks", language: "FBD" }),
      call("create_pou", { name: "PRG_Rungs", language: "ld", implementation: "NETWORK\n  GVL.xStart -> S:GVL.xRun" }),
      call("create_dut", { name: "ST_Pump", declaration: "rFlow : REAL;" }),
      call("create_dut", { name: "E_Mode", kind: "enum", declaration: "Off, Auto", base_type: "UINT" }),
      call("create_dut", {
        name: "U_Word",
        declaration: "TYPE U_Word :\nUNION\n\tw : WORD;\n\tn : INT;\nEND_UNION\nEND_TYPE",
      }),
      call("create_dut", { name: "T_Name", kind: "Alias", base_type: "STRING(20)" }),
      call("create_gvl", { name: "GVL_Pump", declaration: "fbPump : FB_Pump;" }),
      call("create_gvl", { name: "Kept", persistent: true, declaration: "nHours : UDINT;" }),
    ],
  });
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(inIde(rig, "Pumps 1.2/I_Pump/Go")).toMatchObject({ kind: "method" });
  expect(inIde(rig, "FB_Pump/On").children).toMatchObject([{ name: "Get", implementation: "On := x;" }]);
  expect(inIde(rig, "Twice").declaration).toBe("FUNCTION Twice : INT\nVAR_INPUT\n\tn : INT;\nEND_VAR");
  expect(inIde(rig, "PRG_Blocks").language).toBe("fbd");
  expect(inIde(rig, "PRG_Rungs").drawing).toContain('storage="set"');
  expect(inIde(rig, "Kept").kind).toBe("persistent_gvl");
  expect(await rig.data("build", { uncalled: true })).toMatchObject({ verdict: "clean" });
});

test("a bad name, place or request is refused before anything changes", async () => {
  const rig = await startLine();
  const before = stateOf(rig);
  for (const [tool, args, code] of [
    ["create_pou", { name: "fb_motor" }, "name_taken"],
    ["create_gvl", { name: "Motor Data" }, "bad_name"],
    ["create_dut", { name: "Time" }, "bad_name"],
    ["create_pou", { name: "While" }, "bad_name"],
    ["create_pou", { name: "Sin" }, "bad_name"],
    ["create_folder", { name: "a/b" }, "bad_name"],
    ["create_folder", { name: "drives" }, "name_taken"],
    ["create_pou", { name: "M", kind: "Method" }, "bad_parent"],
    ["create_pou", { name: "M", kind: "Method", parent: "GVL" }, "bad_parent"],
    ["create_pou", { name: "P", parent: "FB_Motor" }, "bad_parent"],
    ["create_pou", { name: "F", kind: "Function" }, "invalid_arguments"],
    ["create_pou", { name: "P", declaration: "PROGRAM Q" }, "bad_header"],
    ["move_object", { path: "Drives", parent: "Drives" }, "bad_parent"],
    ["move_object", { path: "FB_Valve.Start", parent: "FB_Motor" }, "name_taken"],
    ["move_object", { path: "MainTask", parent: "Drives" }, "cannot_move"],
    ["set_pou", { path: "GVL", implementation: "x := 1;" }, "no_such_part"],
    ["set_pou", { path: "GVL" }, "invalid_arguments"],
    ["import_plcopen", { xml: "<project><types>" }, "bad_xml"],
  ]) {
    await expect(rig.data(tool, args), JSON.stringify(args)).rejects.toMatchObject({ code });
  }
  expect(stateOf(rig)).toEqual(before);
});

test("moving keeps the GUID", async () => {
  const rig = await startLine();
  const { id } = inIde(rig, "GVL");
  await rig.data("move_object", { path: "GVL", parent: "Drives" });
  expect(inIde(rig, "Drives/GVL").id).toBe(id);
});

test("deleting lists who still uses the object, and removes its task call", async () => {
  const rig = await startLine();
  expect((await rig.data("delete_object", { path: "FB_Valve.Start" })).users).toEqual([]);
  expect((await rig.data("delete_object", { path: "FB_Motor.Start" })).users).toEqual([`${APP}/PRG_Main:3`]);
  await rig.data("delete_object", { path: "PRG_Main" });
  expect(inIde(rig, "MainTask").task.calls).toEqual(["PRG_Lamp"]);
  expect(await rig.data("build")).toMatchObject({ verdict: "clean" });
});

test.each([false, true])(
  "an export imports again, the same whether the IDE drops members (%s) or not",
  async (importDropsMembers) => {
    const rig = await startLine({ quirks: { importDropsMembers } });
    const before = stateOf(rig, { ids: false });
    const { xml } = await rig.data("export_plcopen", { paths: ["FB_Motor", "PRG_Lamp"] });
    await writeFile(join(rig.cwd, "saved.xml"), `\uFEFF${xml.replace(/\r?\n/g, "\r\n")}`);
    await rig.data("set_pou", { path: "Stop", implementation: "// later" });
    await rig.data("create_pou", { parent: "FB_Motor", name: "Extra", kind: "Method" });

    expect(await rig.data("import_plcopen", { xml, conflict: "skip" })).toMatchObject({
      skipped: ["FB_Motor", "PRG_Lamp"],
    });
    expect(inIde(rig, "Stop").implementation).toBe("// later");
    expect((await rig.data("import_plcopen", { file: "saved.xml" })).dropped).toEqual([`${APP}/Drives/FB_Motor/Extra`]);
    expect(stateOf(rig, { ids: false })).toEqual(before);

    await rig.data("import_plcopen", { xml, conflict: "Copy" });
    expect(inIde(rig, "FB_Motor_1/Stop")).toBeDefined();
    await rig.data("revert");
    expect(stateOf(rig, { ids: false })).toEqual(before);
  },
);

test("of a whole application's export only the code is imported, in its folders", async () => {
  const rig = await startLine();
  const before = stateOf(rig, { ids: false });
  await rig.data("export_plcopen", { paths: ["Device"], file: "line.xml" });
  await rig.data("delete_object", { path: "Drives" });
  expect((await rig.data("import_plcopen", { file: "line.xml" })).ignored).toContain("MainTask");
  expect(stateOf(rig, { ids: false })).toEqual(before);
});

test("an export never overwrites a file", async () => {
  const rig = await startLine();
  await rig.data("export_plcopen", { paths: ["Application"], file: "line.xml" });
  await expect(rig.data("export_plcopen", { paths: ["GVL"], file: "line.xml" })).rejects.toMatchObject({
    code: "file_exists",
  });
});

test("a data type's fields or values may come with what encloses them", async () => {
  const rig = await startLine();
  const given = { A: "(Off, On);", B: "struct\n\ta : INT;\nend_struct", C: "UNION a : INT; b : WORD; END_UNION" };
  const plain = { E: "(* first *) a : INT; (* last *)" };
  for (const [name, declaration] of Object.entries({ ...given, ...plain })) {
    expect((await rig.data("create_dut", { name, declaration })).findings, name).toEqual([]);
  }
  expect(await rig.text("get_tree")).toMatch(/A \(enum\)\s+B \(struct\)\s+C \(union\)\s+E \(struct\)/);
});
