import { type ChildProcess, execFile } from "node:child_process";
import { appendFile, readFile, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { keepSshUp, launchSsh, startSshd } from "../../../bench/baseline/openssh.ts";
import { freePort } from "../../../server/common/free-port.ts";
import { setup } from "../../../server/setup/setup.ts";
import { makeKeyPair } from "../../../server/tunnel/keys.ts";
import { SETPOINT, startIdeFrom } from "../../link/ide.ts";
import { echo, listen, startPeer, tokenIn } from "../../link/peer.ts";
import { clientFor, freshAccount } from "../../support/paired.ts";
import { eventually } from "../../support/waiting.ts";

async function pairThrough(route: "hub" | "sshd") {
  const { root, env, windowsDir, port: pairedPort } = await freshAccount();
  if (route === "hub") await setup({ windowsDir, sshPort: await freePort() }, env);
  else {
    const sshd = await startSshd(root);
    onTestFinished(() => void sshd.stop());
    const login = `${userInfo().username}@127.0.0.1`;
    await setup({ windowsDir, sshd: login, sshPort: sshd.port }, { ...env, CTRLX_MCP_SSHD_KEYS: root });
  }
  // Both ends are on this one machine, so they cannot share a port.
  const port = await freePort();
  await appendFile(join(windowsDir, "config.bat"), `set "CTRLX_MCP_PORT=${port}"\r\n`);

  let current: ChildProcess;
  const launch = () => onTestFinished(keepSshUp(async () => (current = await launchSsh(windowsDir))));
  /** One run of ssh with the paired files. Resolves with how it ended. */
  function ssh(...words: string[]) {
    const run = promisify(execFile)("ssh", ["-F", "ssh_config", ...words], { cwd: windowsDir });
    run.child.stdin!.end();
    return run.catch((error) => error);
  }
  const token = await tokenIn(windowsDir);
  return { env, windowsDir, port, pairedPort, token, launch, ssh, signal: (name: any) => current.kill(name) };
}

const failsWith = (call: () => Promise<unknown>, code: string) =>
  eventually(() => expect(call()).rejects.toMatchObject({ code }));

describe.each(["hub", "sshd"] as const)("OpenSSH to the %s", (route) => {
  test("each state is named, and a write whose ssh is killed happens once", async () => {
    const { env, windowsDir, port, token, launch, signal } = await pairThrough(route);
    const ide = clientFor(env, { recoveryMs: 60_000 });
    await failsWith(() => ide.call("ping", {}), "no_tunnel");
    launch();
    await failsWith(() => ide.call("ping", {}), "no_bridge");

    const virtual = await startIdeFrom(windowsDir, port, token);
    const project = (await ide.call("status.project", {})).project!;
    virtual.intercept("write_prepared_values", () => signal("SIGKILL"));
    const progress: string[] = [];
    const onProgress = (text: string) => progress.push(text);
    const { after } = await ide.call("online.write", { values: { [SETPOINT]: "55.0" } }, { project, onProgress });
    expect(after[SETPOINT]).toContain("55");
    expect(progress.at(-1)).toContain("Reconnecting");
    expect(virtual.controller.events.filter((event) => event.startsWith("write"))).toEqual([`write ${SETPOINT}`]);
  });

  test("large text gets through, a frozen ssh is named, and calls go on after it", async () => {
    const { env, port, token, launch, signal } = await pairThrough(route);
    await startPeer(port, token);
    launch();
    const ide = clientFor(env, { heartbeatMs: 200, silenceMs: 3000 });
    const large = { text: "Größe 温度 🙂".repeat(500_000) };
    expect((await eventually(() => echo(ide, large))).text === large.text).toBe(true);

    signal("SIGSTOP");
    await expect(ide.call("ping", {})).rejects.toMatchObject({ code: "tunnel_frozen" });
    signal("SIGCONT");
    await eventually(() => echo(ide));
  });

  test("the paired key gets no command of its choice and no other forward, and another key gets nothing", async () => {
    const { env, windowsDir, pairedPort, ssh } = await pairThrough(route);
    await failsWith(() => echo(clientFor(env)), "no_tunnel"); // This starts the hub.
    const bystander = await listen(0, () => {});
    const nearby = `127.0.0.1:${bystander.port}`;

    const refused = (stderr: string) => ({ code: 255, stderr: expect.stringContaining(stderr) });
    expect((await ssh("-T", "ctrlx-mcp", "echo", "got in")).stdout).toBe("");
    if (route === "hub") expect(await ssh("-T", "ctrlx-mcp")).toMatchObject(refused("open failed"));
    expect(await ssh("-W", nearby, "ctrlx-mcp")).toMatchObject(refused("open failed"));
    expect(await ssh("-N", "-R", `127.0.0.1:${await freePort()}:${nearby}`, "ctrlx-mcp")).toMatchObject(
      refused("remote port forwarding failed"),
    );
    expect(bystander.sockets).toEqual([]);

    const tunnel = ["-N", "-R", `127.0.0.1:${pairedPort}:${nearby}`, "ctrlx-mcp"];
    const key = await readFile(join(windowsDir, "tunnel_key"));
    await writeFile(join(windowsDir, "tunnel_key"), makeKeyPair().private);
    expect(await ssh(...tunnel)).toMatchObject(refused("Permission denied"));
    await writeFile(join(windowsDir, "tunnel_key"), key);
    await writeFile(join(windowsDir, "known_hosts"), `ctrlx-mcp ${makeKeyPair().public}\n`);
    expect(await ssh(...tunnel)).toMatchObject(refused("Host key verification failed"));
    if (route === "hub") await failsWith(() => echo(clientFor(env)), "key_refused");
  });
});
