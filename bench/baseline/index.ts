import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../server/common/free-port.ts";
import { IdeClient } from "../../server/ide/client.ts";
import { packagePath } from "../../server/package.ts";
import { setup } from "../../server/setup/setup.ts";
import { stopHub } from "../../server/tunnel/hub-socket.ts";
import { makeKeyPair } from "../../server/tunnel/keys.ts";
import { readPairing } from "../../server/tunnel/pairing.ts";
import { startVirtualIde } from "../../server/virtual/index.ts";
import type { VirtualIde, VirtualOptions } from "../../server/virtual/types.ts";
import { type Baseline, keptClient, oldClient } from "./old-client.ts";
import { keepSshUp, launchSsh, startSshd } from "./openssh.ts";

/** One virtual IDE, reached our way and the old way, each through the real OpenSSH client. */
export interface Comparison {
  virtual: VirtualIde;
  /** Gives a session or the command our way in: through the hub. */
  env: Record<string, string>;
  ide: IdeClient;
  /** The old design through `ssh -N -R` to a real sshd. */
  baseline: Baseline;
  /** The same through a tunnel that runs a remote command, which spares it sshd's 40 ms stall. */
  stallFree: Baseline;
  /** No peer, but a limit: the old bridge on a kept connection through that tunnel. It has no queue and no hub. */
  floor: Baseline;
  stop(): Promise<void>;
}

/** Needs openssh-client and openssh-server. */
export async function startComparison(options: VirtualOptions = {}): Promise<Comparison> {
  const root = await mkdtemp(join(tmpdir(), "ctrlx-bench-"));
  const undo: (() => unknown)[] = [() => rmSync(root, { recursive: true, force: true })];
  async function stop(): Promise<void> {
    process.off("exit", abandon);
    for (const step of undo.splice(0).reverse()) await step();
  }
  // A benchmark that crashes must not leave an sshd behind.
  function abandon(): void {
    for (const step of undo.reverse()) step();
  }
  process.on("exit", abandon);

  try {
    const env = { CTRLX_MCP_HOME: join(root, "state"), CTRLX_MCP_PORT: String(await freePort()) };
    const { port, windowsDir } = await setup({ windowsDir: join(root, "windows"), sshPort: await freePort() }, env);
    const token = readPairing(env)?.token ?? "";
    const virtual = await startVirtualIde({ ...options, port, env: { ...options.env, CTRLX_MCP_TOKEN: token } });
    const ide = new IdeClient(env);
    undo.push(
      () => virtual.stop(),
      () => stopHub(env),
      keepSshUp(() => launchSsh(windowsDir)),
      () => ide.close(),
    );
    await whenUp(() => ide.call("ping", {}));

    const oldPort = await freePort();
    await virtual.runScript(packagePath("bench/baseline/old_bridge.py"), { BASELINE_PORT: String(oldPort) });
    const key = makeKeyPair();
    await mkdir(join(root, ".ssh"));
    await writeFile(join(root, ".ssh/authorized_keys"), key.public);
    await writeFile(join(root, "key"), key.private, { mode: 0o600 });
    const sshd = await startSshd(root);
    undo.push(sshd.stop);

    async function oldTunnel(...session: string[]): Promise<number> {
      const near = await freePort();
      const line = `-F none -i key -p ${sshd.port} -o StrictHostKeyChecking=accept-new -o UserKnownHostsFile=known_hosts`;
      const words = [...line.split(" "), "-R", `127.0.0.1:${near}:127.0.0.1:${oldPort}`, "-l", userInfo().username];
      undo.push(
        keepSshUp(() => spawn("ssh", [...words, ...session], { cwd: root, stdio: ["pipe", "ignore", "ignore"] })),
      );
      await whenUp(() => oldClient(near, token).call("status.project"));
      return near;
    }
    const baseline = oldClient(await oldTunnel("-N", "127.0.0.1"), token);
    const smooth = await oldTunnel("-T", "127.0.0.1", "cat");
    const floor = keptClient(smooth, token);
    await floor.call("status.project"); // Until a connection has spoken, the old bridge serves nobody else.
    return { virtual, env, ide, baseline, stallFree: oldClient(smooth, token), floor, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function whenUp(call: () => Promise<unknown>): Promise<unknown> {
  for (const deadline = Date.now() + 30_000; ; await sleep(50)) {
    try {
      return await call();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
