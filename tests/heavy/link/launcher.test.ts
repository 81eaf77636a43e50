import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../../server/package.ts";
import type { SetupOptions } from "../../../server/setup/setup.ts";
import { paired } from "../../support/paired.ts";
import { eventually, until } from "../../support/waiting.ts";

// A smoke test: Wine's cmd.exe is not Microsoft's, and its `start` moves the quotes of an argument.
const prefix = mkdtempSync(join(tmpdir(), "ctrlx-wine-"));
const env = { ...process.env, WINEPREFIX: prefix, WINEDEBUG: "-all", LC_ALL: "C.UTF-8" };
const onC = (path: string) => join(prefix, "drive_c", path.replaceAll("\\", "/"));
const FOLDER = "Anna Meier (x86)\\ctrlx-mcp";
const RUNSCRIPT = `--runscript=C:\\${FOLDER}\\bridge\\bridge.py`;
const PLE = "Program Files\\ctrlX WORKS\\ctrlX PLC Engineering\\4.6.2\\Studio\\Common\\ctrlX-PLC-Engineering.exe";
const CODESYS = "Program Files\\CODESYS 3.5.21.0\\CODESYS";
const OLD_CODESYS = "Program Files (x86)\\3S CODESYS\\CODESYS";
const OLD_PLE = "ctrlXWORKS\\ctrlXPLCEngineering\\PLE_V_0206\\StudioPlc";
const EXPERT = "Program Files\\Schneider Electric\\EcoStruxure Machine Expert\\V2.3\\LogicBuilder.exe";

beforeAll(() => {
  execFileSync("x86_64-w64-mingw32-gcc", [
    packagePath("tests/heavy/link/recorder.c"),
    "-o",
    join(prefix, "recorder.exe"),
  ]);
  execFileSync("wineboot", ["-i"], { env, stdio: "ignore" });
}, 300_000);

beforeEach(() => rmSync(onC("started.tsv"), { force: true }));

afterAll(async () => {
  await once(spawn("wineserver", ["-k"], { env }), "exit");
  rmSync(prefix, { recursive: true, force: true, maxRetries: 5 });
});

function install(...paths: string[]) {
  for (const path of paths) {
    const created = mkdirSync(dirname(onC(path)), { recursive: true });
    cpSync(join(prefix, "recorder.exe"), onC(path));
    onTestFinished(() => rmSync(created ?? onC(path), { recursive: true, force: true }));
  }
}

async function prepare(config: string[], options: SetupOptions = { direct: true }) {
  rmSync(onC(FOLDER), { recursive: true, force: true });
  await paired({ ...options, windowsDir: onC(FOLDER) });
  writeFileSync(onC(`${FOLDER}\\config.bat`), config.map((line) => `set "${line}"\r\n`).join(""), { flag: "a" });
}

function doubleClick() {
  const cmd = spawn("wine", ["cmd", "/c", ".\\start_bridge.bat"], { env, cwd: onC(FOLDER) });
  onTestFinished(() => void cmd.kill("SIGKILL"));
  let output = "";
  cmd.stdout.on("data", (text) => (output += text));
  cmd.stdin.end("\n");
  return { output: () => output, exit: once(cmd, "exit").then(([code]) => code) };
}

async function started(count = 1) {
  const read = () => (existsSync(onC("started.tsv")) ? readFileSync(onC("started.tsv"), "utf8") : "").split("\n");
  await until(() => read().length > count);
  return read()
    .slice(0, -1)
    .map((line) => line.replaceAll('"', "").replace(/ +/g, " ").split("\t"));
}

test.each([
  ["ctrlX PLC Engineering before the others", [PLE, `${CODESYS}\\Common\\CODESYS.exe`, EXPERT], ""],
  [
    "ctrlX PLC Engineering 2.6",
    [`${OLD_PLE}\\Common\\ctrlX-PLC-Engineering.exe`, `${OLD_PLE}\\Profiles\\ctrlX PLC 2.6.8.profile.xml`],
    "--profile=ctrlX PLC 2.6.8 ",
  ],
  [
    "CODESYS with its profile and add-on folder",
    [
      `${CODESYS}\\Common\\CODESYS.exe`,
      `${CODESYS}\\AdditionalFolders\\Default\\Profiles\\CODESYS V3.5 SP21.profile.xml`,
    ],
    `--profile=CODESYS V3.5 SP21 --additionalfolder=C:\\${CODESYS}\\AdditionalFolders\\Default `,
  ],
  [
    "an older CODESYS under (x86)",
    [`${OLD_CODESYS}\\Common\\CODESYS.exe`, `${OLD_CODESYS}\\Profiles\\CODESYS V3.5 SP16 Patch 4.profile.xml`],
    "--profile=CODESYS V3.5 SP16 Patch 4 ",
  ],
  ["Machine Expert", [EXPERT], ""],
  ["the newest version by number", ["4.10.0", "4.6.2", "4.9", "3.20.11"].map((to) => PLE.replace("4.6.2", to)), ""],
  [
    "the newest CODESYS and its newest profile",
    [
      `${CODESYS}\\Common\\CODESYS.exe`,
      `${CODESYS.replace("21", "9")}\\Common\\CODESYS.exe`,
      ...["", " Patch 4", " Patch 10"].map((patch) => `${CODESYS}\\Profiles\\CODESYS V3.5 SP21${patch}.profile.xml`),
    ],
    "--profile=CODESYS V3.5 SP21 Patch 10 ",
  ],
])("the launcher finds %s", async (_name, files, args) => {
  install(...files);
  await prepare(["CTRLX_MCP_ACCESS=read"]);
  expect(await doubleClick().exit).toBe(0);
  expect(await started()).toEqual([[`C:\\${files[0]} ${args}${RUNSCRIPT}`, `C:\\${FOLDER}`, "read", ""]]);
});

test("config.bat names the IDE and its profile", async () => {
  install(PLE, "My Tools (2)\\ide.exe");
  await prepare(["IDE_EXE=C:\\My Tools (2)\\ide.exe", "IDE_ARGS=--noUI"]);
  writeFileSync(onC(`${FOLDER}\\config.bat`), 'SET ide_profile="Own (1)"\r\n', { flag: "a" });
  await doubleClick().exit;
  expect((await started())[0]![0]).toBe(`C:\\My Tools (2)\\ide.exe --noUI --profile=Own (1) ${RUNSCRIPT}`);
});

test("with no IDE, or no ssh, it says what to set", async () => {
  for (const [config, advice] of [
    [[], "Set IDE_EXE in config.bat"],
    [["AUTORUN=0", "TUNNEL=1", "SSH_EXE=C:\\none.exe"], "set SSH_EXE in config.bat"],
  ] as const) {
    await prepare([...config]);
    const launcher = doubleClick();
    expect(await launcher.exit).toBe(1);
    await eventually(() => expect(launcher.output()).toContain(advice));
  }
});

test("AUTORUN=0 starts no IDE, and writes scripts that know their folder", async () => {
  install(PLE);
  await prepare(["AUTORUN=0"]);
  const launcher = doubleClick();
  await launcher.exit;
  await eventually(() => expect(launcher.output()).toContain(`C:\\${FOLDER}\\attach.py`));
  expect(existsSync(onC("started.tsv"))).toBe(false);

  // Linux reads "C:/..." as a relative path.
  const cwd = join(prefix, "elsewhere");
  const folder = `C:/${FOLDER.replaceAll("\\", "/")}`;
  mkdirSync(join(cwd, folder, "bridge"), { recursive: true });
  writeFileSync(join(cwd, folder, "bridge/bridge.py"), 'print(CTRLX_MCP_STOP, os.environ["CTRLX_MCP_DIR"])');
  const run = (name: string) => execFileSync("python3", [onC(`${FOLDER}\\${name}`)], { cwd, encoding: "utf8" });
  expect([run("attach.py"), run("detach.py")]).toEqual([`False ${folder}\n`, `True ${folder}\n`]);
});

test("ssh is started again whenever it ends, and a second launcher adds no second loop", async () => {
  install("windows\\ssh.exe");
  await prepare(["AUTORUN=0"], {});
  doubleClick();
  for (const [line] of await started(3))
    expect(line).toMatch(/ssh(\.exe)? -F ssh_config -N -R (127\.0\.0\.1:\d+):\2 ctrlx-mcp ?$/);
  expect(readFileSync(onC(`${FOLDER}\\tunnel.log`), "utf8")).toContain("Connection refused");
  expect(await doubleClick().exit).toBe(0);
});
