import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { allObjects } from "../../server/iec/model.ts";
import { corpus, corpusPath } from "../support/corpus.ts";
import { startScripted } from "./scripted.ts";

const BUILD = `
def build():
    category = System.Guid("97f48d64-a2a3-4856-b640-75c046e37ea9")
    system.clear_messages(category)
    app.build()
    return [[m.object.get_name(), m.position_text, m.position_offset] for m in system.get_message_objects(category, Severity.Error)]
`;

test("a build skips code that no task reaches, unless it is linked always", async () => {
  const { ide, run } = await startScripted();
  ide.engineer.edit("FB_Spare/Clear", { implementation: ";\nn := nope;" });
  const builds = await run(
    `${BUILD}before = build()\none("FB_Spare").build_properties.link_always = True\nreturn [before, build()]`,
  );
  expect(builds).toEqual([[], [["Clear", "Line 2, Column 1 (Impl)", 5]]]);
});

test("a deleted program leaves its call behind, which breaks the build", async () => {
  const { run } = await startScripted();
  const errors = await run(
    `${BUILD}[p for p in project.find("PRG_Main", True) if p.has_textual_declaration][0].remove()\nreturn build()`,
  );
  expect(errors.map(([object]: string[]) => object)).toEqual(["MainTask"]);
});

test("every kind of object can be created, and the result builds", async () => {
  const { ide, run } = await startScripted();
  const errors = await run(`${BUILD}
app.create_folder("New")
new = one("New")
block = new.create_pou("FB_A")
block.create_method("Run", "BOOL"); block.create_property("Size", "INT"); block.create_action("Act")
made = [block, new.create_pou("F_A", PouType.Function, return_type="INT"), new.create_interface("I_A", "")]
made += [new.create_dut("E_A", DutType.Enumeration), new.create_dut("T_A", DutType.Alias, "INT"), new.create_gvl("G_A")]
made += [new.create_pou("P_LD", PouType.Program, language=ImplementationLanguages.ladder)]
for each in made: each.build_properties.link_always = True
return [build(), one("P_LD").has_textual_implementation, fails(app.create_gvl, "fb_a"), fails(app.create_gvl, "1x")]`);
  expect(errors).toEqual([[], false, expect.stringMatching(/already exists/), expect.stringMatching(/not a valid/)]);
  expect(allObjects(ide.project().objects).map(({ path }) => path)).toContain(
    "Device/Plc Logic/Application/New/FB_A/Size/Get",
  );
});

test("nothing can be added while logged in, but text can be edited", async () => {
  const { run } = await startScripted({ loggedIn: true });
  const outcome = await run(
    'return [fails(app.create_gvl, "G"), fails(one("FB_Spare").textual_implementation.append, ";"), app.is_uptodate]',
  );
  expect(outcome).toEqual([expect.stringMatching(/currently logged into/), null, false]);
});

test("a project is saved, locked, closed and opened again; closing discards what was not saved", async () => {
  const { ide, run } = await startScripted();
  const outcome = await run(`
    path, guid = project.path, app.create_gvl("Saved").guid
    project.save(); app.create_gvl("Lost")
    second = fails(projects.open, path)
    project.close()
    again = projects.open(path)
    return [second, fails(app.get_name) is not None, again.find("Saved", True)[0].guid == guid, len(again.find("Lost", True)), again.dirty]`);
  expect(outcome).toEqual(["A primary project is already open.", true, true, 0, false]);
  expect(existsSync(join(ide.folder, "line.~u"))).toBe(true);
});

test("PLCopenXML comes back by Replace, Copy or Skip, and a reporter hears which", async () => {
  const { run } = await startScripted();
  const outcome = await run(`
    heard = []
    class Reporter(ImportReporter):
        def resolve_conflict(self, existing): return choices.pop(0)
        def added(self, new): heard.append("added " + new.get_name())
        def replaced(self, new): heard.append("replaced " + new.textual_implementation.text.strip())
        def skipped(self, name): heard.append("skipped " + name)
    choices = [ConflictResolve.Skip, ConflictResolve.Replace, ConflictResolve.Copy]
    xml = project.export_xml([one("FB_Spare")], None, True, False, True)
    one("FB_Spare").textual_implementation.replace("n := 2;")
    for _ in range(3): app.import_xml(Reporter(), xml)
    return heard`);
  expect(outcome).toEqual(["skipped FB_Spare", "replaced n := 1;", "added FB_Spare_1"]);
});

test.each([
  [[], ["Clear"]],
  [["importDropsMembers"], []],
])("replacing by a file that omits a member, with quirks %j", async (quirks, left) => {
  const { run } = await startScripted({ quirks: quirks as never });
  const members = await run(`
    app.import_xml(ConflictResolve.Replace, project.export_xml([one("FB_Spare")], None, False), False)
    return names(one("FB_Spare").get_children())`);
  expect(members).toEqual(left);
});

test("a native export brings a deleted object back with its members and GUID", async () => {
  const { run } = await startScripted();
  const outcome = await run(`
    guid = one("Clear").guid
    one("FB_Spare").export_native("spare.export", True)
    one("FB_Spare").remove()
    return [str(app.import_native("spare.export")), one("Clear").guid == guid, one("Clear").textual_implementation.text.strip()]`);
  expect(outcome).toEqual(["ok", true, "n := 0;"]);
});

test("a native import over an object asks the person at the screen, unless a script has suppressed prompts", async () => {
  const { ide, run } = await startScripted();
  const outcome = await run(`
    one("GVL").export_native("gvl.export")
    asked = str(app.import_native("gvl.export"))
    system.script_prompt_handling = ScriptPromptHandling.SuppressPrompts
    return [asked, fails(app.import_native, "gvl.export")]`);
  expect(outcome).toEqual(["ok", expect.stringMatching(/PromptImportConflict/)]);
  expect(ide.operator.windows).toMatchObject([{ modal: true, text: "Overwrite GVL?", answer: "OK" }]);
});

test("a task's list of calls can show a change that the project lacks", async () => {
  const { run } = await startScripted({ quirks: ["taskAddDoesNothing"] });
  const lists = await run(`
    calls = one("MainTask").pous
    calls.add("PRG_Other", ""); calls.remove("PRG_Main")
    return [list(calls), list(one("MainTask").pous)]`);
  expect(lists).toEqual([["PRG_Other"], ["PRG_Main"]]);
});

test("a library that is not installed is accepted, and a bare title resolves to nothing", async () => {
  const { run } = await startScripted();
  const outcome = await run(`
    manager = app.get_library_manager()
    for name in ("Util, * (System)", "Nope, 1.0.0.0 (System)", "SysMem"): manager.add_library(name)
    _, util, nope, bare = list(manager.references)
    return [util.managed_library.displayname, util.qualified_only, fails(lambda: nope.managed_library), bare.name, bare.effective_resolution]`);
  expect(outcome).toEqual([
    "Util, 3.5.19.0 (System)",
    true,
    expect.stringMatching(/not been installed/),
    "#SysMem",
    null,
  ]);
});

test("a card's channels are parameters of its connector, and a mapping needs the application's name", async () => {
  const { ide, run } = await startScripted();
  const outcome = await run(`
    def newest(name): return [d.device_id for d in device_repository.get_all_devices(name)][-1]
    one("Device").add("Master", newest("EtherCAT Master"))
    one("Master").add("Inputs", newest("DI16"))
    channel = [p for p in one("Inputs").connectors[0].host_parameters if p.has_sub_elements][9][0]
    refused = fails(setattr, channel.io_mapping, "variable", "GVL.xGo")
    channel.io_mapping.variable = "Application.GVL.xGo"
    return [refused, channel.io_mapping.manual_iec_address, app.is_online_change_possible]`);
  expect(outcome).toEqual(["Invalid application <GVL> in mapping", "%IX1.1", false]);
  const card = allObjects(ide.project().objects).find(({ name }) => name === "Inputs");
  expect(card?.device?.channels[9]).toMatchObject({ name: "Channel_10.Value", variable: "Application.GVL.xGo" });
});

test("the symbol configuration lists nothing until the application is built", async () => {
  const { run } = await startScripted();
  const outcome = await run(`
    config = app.create_symbol_config(False, True, System.Guid.Empty)
    before = len(config.get_all_signatures(False))
    config.get_all_signatures(True).find("GVL").variables[1].configured_access = SymbolAccess.Read
    return [before, [[v.name, str(v.effective_access)] for s in config.get_only_configured_signatures() for v in s.variables]]`);
  expect(outcome).toEqual([0, [["nSet", "Read"]]]);
});

test("a German IDE has German names, and a broken object raises on every read", async () => {
  const { ide, run } = await startScripted({ quirks: ["german"] });
  ide.engineer.breakObject("FB_Spare");
  const children = await run("return [fails(lambda: each.type) or each.get_name() for each in app.get_children()]");
  expect(children).toEqual(expect.arrayContaining(["Taskkonfiguration", "GVL", expect.stringMatching(/plug-in/)]));
});

describe.skipIf(!corpus)("real exports", () => {
  test.each([
    "app_ctrlx_libraries",
    "library_sp16_unitest",
    "project_sp18_tasks_ld_fbd_cfc",
    "project_sp21_home_automation",
  ])("%s opens, exports and is left as it was", async (name) => {
    const file = corpusPath("plcopen", `${name}.xml`);
    const original = readFileSync(file, "utf8");
    const { ide, run } = await startScripted({ project: file });
    const outcome = await run(
      'project.save(); return [app.is_uptodate, "<pou " in project.export_xml(project.get_children(), None, True)]',
    );
    expect(outcome).toEqual([true, true]);
    expect(ide.controller.state === "run" || !!ide.controller.problem).toBe(true);
    expect(readFileSync(file, "utf8")).toBe(original);
  });

  test("the calls of a real native task export are read", async () => {
    const { run } = await startScripted({ project: null });
    const file = JSON.stringify(corpusPath("native", "ctrlx_application_with_task.export"));
    const calls = await run(`
      made = projects.create("new.project", True)
      made.import_native(${file})
      return [list(each.pous) for each in made.get_children(True) if each.is_task]`);
    expect(calls).toEqual([["PLC_PRG"]]);
  });
});

test("a bad mapping shows only when code is generated, and a removed library only in a rebuild", async () => {
  const { ide, run } = await startScripted();
  ide.engineer.edit("PRG_Main", { declaration: "PROGRAM PRG_Main\nVAR\n  t : TON;\nEND_VAR" });
  const counts = await run(`${BUILD}
def errors(step):
    build(); step()
    return len(system.get_message_objects(System.Guid("97f48d64-a2a3-4856-b640-75c046e37ea9"), Severity.Error)) > 0
one("Device").add("Master", 64, "0000 0001", "4.8.0.0"); one("Master").add("Inputs", 65, "V100 0016", "1.1.0.0")
one("Inputs").connectors[0].host_parameters["Channel_1"][0].io_mapping.variable = "Application.GVL.nope"
seen = [errors(app.build), errors(app.generate_code)]
one("Master").remove(); build()
app.get_library_manager().remove_library(app.get_library_manager().get_libraries()[0])
return seen + [errors(app.build), errors(app.rebuild)]`);
  expect(counts).toEqual([false, true, false, true]);
});

test("a file that the virtual IDE has not saved itself is never overwritten", async () => {
  const { ide, run } = await startScripted();
  const file = join(ide.folder, "real.project");
  writeFileSync(file, "a year of work");
  const errors = await run('return [fails(save, "real.project") for save in (project.save_as, project.save_archive)]');
  expect(errors).toEqual(Array(2).fill(expect.stringMatching(/will not overwrite/)));
  expect(readFileSync(file, "utf8")).toBe("a year of work");
});
