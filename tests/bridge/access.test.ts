import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../support/temporary.ts";
import { eventually } from "../support/waiting.ts";
import { auditOf, openRawClient, startMachine } from "./support.ts";

const ACTUATIONS = {
  write_var: { values: { "GVL.bEnable": true } },
  plc_stop: {},
  plc_start: {},
  exec_script: { code: "1" },
};

test.each(["read", "edit"])(
  "with access %s nothing actuates, and the engineer's login still serves",
  async (access) => {
    const rig = await startMachine({ env: { CTRLX_MCP_ACCESS: access, CTRLX_MCP_ALLOW_EXEC: "1" } });
    expect((await rig.call("login", {})).isError).toBe(false);
    for (const [tool, args] of Object.entries(ACTUATIONS)) {
      expect(await rig.text(tool, args)).toContain("(access_denied)");
    }
    expect((await rig.call("logout", {})).isError).toBe(access === "read");

    rig.engineer.logout();
    expect(await rig.text("login")).toContain("(access_denied)");
    expect([rig.controller.events, rig.operator.windows]).toEqual([[], []]);
  },
);

test("the ceiling in config.bat holds whatever the environment says, however the file was saved", async () => {
  const folder = folderWith();
  const rig = await startMachine({ env: { CTRLX_MCP_DIR: folder, CTRLX_MCP_ACCESS: "full" } });
  const files = {
    '\uFEFFset "CTRLX_MCP_ACCESS=read"\r\n': "read",
    "@SET ctrlx_mcp_access=Edit \r\nrem set CTRLX_MCP_ACCESS=read\r\n:: set CTRLX_MCP_ACCESS=read": "edit",
    'if "%COMPUTERNAME%"=="LINE4" set CTRLX_MCP_ACCESS=read\nset CTRLX_MCP_ACCESS=full\n': "read",
    "rem Jürgen's settings\r\n": "full",
  };
  for (const [text, access] of Object.entries(files)) {
    writeFileSync(join(folder, "config.bat"), text);
    await rig.virtual.runScript();
    expect((await rig.ide.call("ping", {})).access).toBe(access);
  }

  writeFileSync(join(folder, "config.bat"), "set CTRLX_MCP_ACCESS=readonly");
  await expect(rig.virtual.runScript()).rejects.toThrow(/CTRLX_MCP_ACCESS is .*readonly.*read or edit or full/);
  expect((await rig.call("ping", {})).isError).toBe(true);
});

test("a line of config.bat behind a condition allows nothing", async () => {
  const folder = folderWith({ "config.bat": 'if "%COMPUTERNAME%"=="BENCH" set CTRLX_MCP_ALLOW_EXEC=1\r\n' });
  const rig = await startMachine({ env: { CTRLX_MCP_DIR: folder } });
  expect((await rig.ide.call("ping", {})).allow_exec).toBe(false);
});

test("CTRLX_MCP_PROJECT opens a project at the start, under any ceiling, and a wrong path stops nothing", async () => {
  const rig = await startMachine({ loggedIn: false });
  const path = rig.projectPath as string;
  await rig.data("close_project");

  await rig.virtual.runScript(undefined, { CTRLX_MCP_PROJECT: `${path}.missing`, CTRLX_MCP_ACCESS: "read" });
  expect(rig.virtual.scriptMessages().join()).toContain("CTRLX_MCP_PROJECT was not opened");
  expect(await rig.text("ping")).toContain("No project is open");
  for (const _run of ["opens it", "finds it open"]) {
    await rig.virtual.runScript(undefined, { CTRLX_MCP_PROJECT: path });
    expect(await rig.text("ping")).toContain(`Project: ${path}`);
  }
});

test("a change must name the project that is open", async () => {
  const rig = await startMachine();
  const raw = await openRawClient(rig);
  for (const [id, project] of Object.entries({ other: "C:\\Other.project", none: null })) {
    expect((await raw.ask(id, "online.stop", {}, { project })).error.code).toBe("wrong_project");
    expect((await raw.ask(`${id} edit`, "online.logout", {}, { project })).error.code).toBe("wrong_project");
  }
  const project = rig.projectPath.toUpperCase();
  expect((await raw.ask("right", "online.logout", {}, { project })).result.changed).toBe(true);
  expect(rig.controller.state).toBe("run");
});

test("Pause refuses every client's changes, closes the open window and outlasts a restart", async () => {
  const rig = await startMachine({ operator: "absent", env: { CTRLX_MCP_DIR: folderWith() } });
  const stop = rig.call("plc_stop", {});
  const window = await rig.operator.nextWindow();
  await (await openRawClient(rig)).ask("p", "bridge.pause", { paused: true });

  expect((await stop).text).toContain("(paused)");
  await window.closed;
  await rig.virtual.runScript();
  expect(await rig.text("ping")).toContain("Paused");
  expect(await rig.text("logout")).toContain("(paused)");
  expect((await rig.call("read_var", { names: ["GVL.nSpeed"] })).isError).toBe(false);

  await rig.ide.call("bridge.pause", { paused: false });
  expect((await rig.call("logout", {})).isError).toBe(false);
});

test("the audit log is read from a cursor, survives a torn line, and must be writable before anything actuates", async () => {
  const folder = folderWith();
  const rig = await startMachine({ env: { CTRLX_MCP_DIR: folder } });
  const file = join(folder, `audit_${rig.virtual.port}.jsonl`);
  mkdirSync(file);
  expect(await rig.text("plc_stop")).toContain("(audit_failed)");
  expect(rig.controller.state).toBe("run");
  rmSync(file, { recursive: true });

  await rig.call("write_var", { values: { "GVL.wsName": '"Größe Ã¼ 温度 🙂"' } });
  const { cursor, entries } = await rig.ide.call("audit.read", {});
  expect(entries[0]).toMatchObject({ op: "online.stop", outcome: "refused", code: "audit_failed" });
  expect(entries[1]?.lines?.[0]).toContain("Größe Ã¼ 温度 🙂");
  appendFileSync(file, '{"version":1,"op":"onl');
  await rig.call("logout", {});
  expect(await rig.ide.call("audit.read", { cursor })).toMatchObject({
    entries: [{ op: "online.logout" }],
    damaged: 1,
  });
  expect(await auditOf(rig)).toHaveLength(4);
});

test("running the script again replaces the bridge and drops what was waiting; detaching stops it", async () => {
  const rig = await startMachine({ operator: "absent" });
  const before = await rig.ide.call("ping", {});
  const stop = rig.call("plc_stop", {});
  const window = await rig.operator.nextWindow();
  await rig.virtual.runScript();

  expect((await stop).text).toContain("(bridge_stopped)");
  await window.closed;
  expect((await rig.ide.call("ping", {})).instance).not.toBe(before.instance);
  expect(await rig.text("read_var", { names: ["GVL.nSpeed"] })).toContain("= 10");

  const bridge = JSON.stringify(join(process.cwd(), "bridge", "bridge.py"));
  const detach = `CTRLX_MCP_STOP = True\nexec(compile(open(${bridge}).read(), ${bridge}, "exec"))\n`;
  await rig.virtual.runScript(join(folderWith({ "detach.py": detach }), "detach.py"));
  await eventually(async () => expect((await rig.call("ping", {})).isError).toBe(true));
  expect(rig.controller.events).toEqual([]);
});

test("a second IDE on a taken port says who holds it", async () => {
  const [first, second] = await Promise.all([startMachine(), startMachine()]);
  const { pid } = await first.ide.call("ping", {});
  const env = { CTRLX_MCP_PORT: String(first.virtual.port), CTRLX_MCP_TOKEN: first.virtual.token };

  await expect(second.virtual.runScript(undefined, env)).rejects.toThrow(`held by the bridge in process ${pid}`);
  expect(second.virtual.scriptMessages().at(-1)).toContain(first.projectPath);
  await expect(second.virtual.runScript(undefined, { CTRLX_MCP_TOKEN: "another" })).rejects.toThrow("another token");
});

test("a headless IDE serves reads, and refuses what needs a window", async () => {
  const rig = await startMachine({
    env: { CTRLX_MCP_BLOCK: "1" },
    quirks: { hiddenScriptStack: true, noNestedRun: true },
  });

  expect(await rig.text("read_var", { names: ["GVL.nSpeed"] })).toContain("= 10");
  expect(await rig.text("plc_stop")).toContain("(no_window)");
  expect(rig.controller.state).toBe("run");
});

test("without a project, the online tools say so", async () => {
  const rig = await startMachine({ files: undefined, project: null, loggedIn: false });

  expect(await rig.text("ping")).toContain("No project is open");
  expect(await rig.text("run_state")).toContain("(no_project)");
  expect(await rig.text("plc_stop")).toContain("(no_project)");
});

test("exec_script is off by default", async () => {
  const rig = await startMachine();
  expect(await rig.text("exec_script", { code: "result = 1" })).toContain("(exec_disabled)");
  expect(rig.operator.windows).toEqual([]);
});

test("exec_script shows its code, returns result and output, and keeps secrets", async () => {
  const rig = await startMachine({ env: { CTRLX_MCP_ALLOW_EXEC: "1", CTRLX_MCP_PLC_PASSWORD: "hunter22" } });
  const run = (code: string) => rig.text("exec_script", { code });

  const text = await run(
    "print(u'Größe')\r\nresult = [u'Ã¼ 温度 🙂', online.create_online_application().is_logged_in]\n# \u202e",
  );
  expect(text).toContain('result = ["Ã¼ 温度 🙂",true]\nOutput:\nGröße');
  expect(rig.operator.windows[0]?.text).toContain("print(u'Größe')\nresult = [u'Ã¼ 温度 🙂'");
  expect(rig.operator.windows[0]?.text).toContain("# <U+202E>");
  expect(await run("x = 1\nraise ValueError(u'zu groß')")).toContain("ValueError in line 2: zu groß");
  expect(await run("import os\nresult = os.environ['CTRLX_MCP_PLC_PASSWORD']")).toContain('result = "***"');
  expect(await run("raise SystemExit")).toContain("(script_error)");
  expect(await run("result = float('nan')")).toContain('result = "nan"');
  expect(await run("def (")).toContain("SyntaxError");
  expect(rig.operator.windows).toHaveLength(5);
});
