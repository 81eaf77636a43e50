import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../../server/common/free-port.ts";
import { packagePath } from "../../server/package.ts";
import { confirmsInClient } from "../../server/setup/link.ts";
import { setup } from "../../server/setup/setup.ts";
import { makeKeyPair } from "../../server/tunnel/keys.ts";
import { pairingFile, readPairing } from "../../server/tunnel/pairing.ts";
import { freshAccount, paired } from "../support/paired.ts";
import { listen, tokenIn } from "./peer.ts";

const text = (...parts: string[]) => readFile(join(...parts), "utf8");

test("setup writes one ready folder, keeps the secrets private and prints none", async () => {
  const { env, windowsDir, result } = await paired();
  expect((await readdir(windowsDir)).sort().join(" ")).toBe(
    ".ctrlx_token bridge config.bat config.example.bat known_hosts paired.bat ssh_config start_bridge.bat tunnel_key",
  );
  expect(await text(windowsDir, "bridge/bridge.py")).toBe(await text(packagePath("bridge/bridge.py")));
  for (const file of [pairingFile(env), join(windowsDir, ".ctrlx_token"), join(windowsDir, "tunnel_key")]) {
    expect((await stat(file)).mode & 0o777).toBe(0o600);
  }
  expect(JSON.stringify(result)).not.toMatch(new RegExp(`${await tokenIn(windowsDir)}|PRIVATE`));
});

test("running it again updates the files, and keeps the secrets, the choices and the user's files", async () => {
  const { env, windowsDir } = await paired({ confirm: "Client" });
  const before = readPairing(env);
  await writeFile(join(windowsDir, "config.bat"), "mine");
  await writeFile(join(windowsDir, "audit.jsonl"), "history");
  await writeFile(join(windowsDir, "bridge/bridge.py"), "old");
  await writeFile(join(windowsDir, "bridge/ctrlx_bridge/ops/retired.py"), "old");

  const again = await setup({}, env);
  expect(again.written).toEqual(["bridge/bridge.py"]);
  expect(again.text).toContain("approval window is OFF");
  expect(readPairing(env)).toEqual(before);
  expect([await text(windowsDir, "config.bat"), await text(windowsDir, "audit.jsonl")]).toEqual(["mine", "history"]);
  expect(existsSync(join(windowsDir, "bridge/ctrlx_bridge/ops/retired.py"))).toBe(false);
  expect((await setup({ rotate: true }, env)).written.sort()).toEqual([".ctrlx_token", "known_hosts", "tunnel_key"]);
});

test("--confirm reaches both sides, and can be taken back", async () => {
  const { env, windowsDir } = await paired();
  for (const confirm of ["client", "window"]) {
    await setup({ confirm }, env);
    expect(confirmsInClient(env)).toBe(confirm === "client");
    expect(await text(windowsDir, "paired.bat")).toContain(`set "CTRLX_MCP_CONFIRM=${confirm}"\r\n`);
  }
});

test("--direct opens no tunnel and leaves no key", async () => {
  const { env, windowsDir } = await paired();
  await setup({ direct: true }, env);
  expect(await text(windowsDir, "paired.bat")).toContain('set "TUNNEL=0"');
  expect(existsSync(join(windowsDir, "tunnel_key"))).toBe(false);
});

test("a second IDE gets its own folder and secrets", async () => {
  const { env, root, windowsDir } = await paired();
  const second = { port: await freePort(), sshPort: await freePort() };
  await expect(setup({ ...second, windowsDir }, env)).rejects.toThrow(`the IDE on port ${env.CTRLX_MCP_PORT}`);
  const result = await setup({ ...second, windowsDir: join(root, "second") }, env);
  expect(result.text).toContain(`-e CTRLX_MCP_PORT=${second.port}`);
  expect(await tokenIn(result.windowsDir)).not.toBe(await tokenIn(windowsDir));
  expect(readPairing(env)?.token).toBe(await tokenIn(windowsDir));
});

test("--sshd keeps exactly one limited key among the user's own", async () => {
  const { env, root, windowsDir } = await freshAccount();
  await mkdir(join(root, ".ssh"));
  await writeFile(join(root, ".ssh/authorized_keys"), "ssh-ed25519 AAAA jürgen");
  await writeFile(join(root, "ssh_host_ed25519_key.pub"), makeKeyPair().public);
  env.CTRLX_MCP_SSHD_KEYS = root;
  await setup({ windowsDir, sshd: `${userInfo().username}@localhost` }, env);
  await setup({ rotate: true }, env);
  const [own, ours, end] = (await text(root, ".ssh/authorized_keys")).split("\n");
  expect([own, end]).toEqual(["ssh-ed25519 AAAA jürgen", ""]);
  expect(ours).toMatch(/^restrict,.*command="cat" /);
  expect(ours).toContain(readPairing(env)!.clientKey.public.trim());

  const other = await setup({ sshd: "someone.else@localhost" }, env);
  expect(other.text).toContain("Add this line to ~someone.else/.ssh/authorized_keys");
  expect(await text(root, ".ssh/authorized_keys")).toBe("ssh-ed25519 AAAA jürgen\n");
});

test("on WSL the folder goes into the Windows profile", async () => {
  const { env, root, port } = await freshAccount();
  const script = (name: string, body: string) => writeFile(join(root, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  await script("powershell.exe", String.raw`printf '\357\273\277%s\r\n' 'C:\Users\Jürgen M'`);
  await script(
    "wslpath",
    String.raw`[ "$2" = 'C:\Users\Jürgen M' ] && echo "$HOME/c/Jürgen M" || printf %s 'C:\there'`,
  );
  const result = await setup({ direct: true }, { ...env, WSL_DISTRO_NAME: "Debian", PATH: root });
  expect(result.windowsDir).toBe(join(root, `c/Jürgen M/ctrlx-mcp-${port}`));
  expect(result.text).toContain("1. Double-click C:\\there\\start_bridge.bat");
});

test.each([
  [{ windowsDir: undefined }, /not WSL/],
  [{ windowsDir: "C:\\ctrlx" }, /Windows path/],
  [{ port: "70000" }, /--port is "70000"/],
  [{ confirm: "never" }, /--confirm is "never"/],
  [{ host: "a b\nProxyCommand x" }, /cannot dial/],
  [{ host: "0.0.0.0" }, /cannot dial/],
  [{ sshd: "nobody" }, /not USER@HOST/],
  [{ sshd: "anna@localhost:2222" }, /not USER@HOST/],
  [{ direct: true, host: "localhost" }, /different route/],
])("bad options change nothing: %j", async (options, message) => {
  const { env, root, windowsDir } = await freshAccount();
  await expect(setup({ windowsDir, ...options }, env)).rejects.toThrow(message);
  expect(await readdir(root)).toEqual([]);
});

test("a taken SSH port and a folder with other files are refused", async () => {
  const { env, root, windowsDir } = await freshAccount();
  const { port } = await listen(0, () => {});
  await expect(setup({ windowsDir, sshPort: port }, env)).rejects.toMatchObject({ code: "hub_failed" });
  await writeFile(join(root, "start_bridge.bat"), "mine");
  await expect(setup({ windowsDir: root, direct: true }, env)).rejects.toMatchObject({ code: "folder_in_use" });
  expect(await readdir(root)).toEqual(["start_bridge.bat"]);
});

test("a damaged pairing is named without quoting it, and --rotate mends it", async () => {
  const { env, windowsDir } = await paired({ direct: true });
  await writeFile(pairingFile(env), "secret-token");
  await expect(setup({}, env)).rejects.toThrow(/: it is not JSON\.$/);
  await setup({ rotate: true, direct: true, windowsDir }, env);
  expect(readPairing(env)?.token).toBe(await tokenIn(windowsDir));
});

test.each(["start_bridge.bat", "config.example.bat", "paired.bat"])("%s is ASCII with CRLF line ends", async (name) => {
  const { windowsDir } = await paired({ direct: true });
  expect(await readFile(join(windowsDir, name), "latin1")).toMatch(/^([ -~]*\r\n)+$/);
});

test("the launcher has every label that it jumps to, and no parenthesised block", async () => {
  const launcher = await text(packagePath("scripts/start_bridge.bat"));
  const targets = [...launcher.matchAll(/(?:goto |call :)(\w+)/g)].map(([, label]) => label);
  expect(new Set(targets)).toEqual(new Set(launcher.match(/(?<=^:)\w+/gm)));
  expect(launcher).not.toMatch(/\(\r$|^\)/m);
});

test("the example config names every setting that the bridge or the launcher reads", async () => {
  const example = await text(packagePath("scripts/config.example.bat"));
  const bridge = (await text(packagePath("bridge/ctrlx_bridge/config.py"))).match(/(?<=values\.get\(")\w+/g)!;
  const launcher = (await text(packagePath("scripts/start_bridge.bat"))).match(/IDE_\w+|SSH_EXE|AUTORUN|TUNNEL/g)!;
  const fromSetup = ["DIR", "TOKEN", "PORT", "CONFIRM"];
  const names = [...bridge.filter((name) => !fromSetup.includes(name)).map((name) => `CTRLX_MCP_${name}`), ...launcher];
  expect(names.filter((name) => !example.includes(name))).toEqual([]);
});
