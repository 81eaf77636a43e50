import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../support/temporary.ts";
import { openRawClient, startMachine } from "./support.ts";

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

  writeFileSync(join(folder, "config.bat"), "\uFEFFset CTRLX_MCP_ACCESS=read", "utf16le");
  await expect(rig.virtual.runScript()).rejects.toThrow("saved as UTF-16");
  writeFileSync(join(folder, "config.bat"), "set CTRLX_MCP_ACCESS=readonly");
  await expect(rig.virtual.runScript()).rejects.toThrow(/CTRLX_MCP_ACCESS is .*readonly.*read or edit or full/);
  expect((await rig.call("ping", {})).isError).toBe(true);
});

test("a line of config.bat behind a condition allows nothing", async () => {
  const folder = folderWith({ "config.bat": 'if "%COMPUTERNAME%"=="BENCH" set CTRLX_MCP_ALLOW_EXEC=1\r\n' });
  const rig = await startMachine({ env: { CTRLX_MCP_DIR: folder } });
  expect((await rig.ide.call("ping", {})).allow_exec).toBe(false);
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
