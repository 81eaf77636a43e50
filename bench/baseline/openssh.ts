import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../server/common/free-port.ts";
import { launcherSettings } from "../../server/setup/windows-folder.ts";
import { makeKeyPair } from "../../server/tunnel/keys.ts";

const SSHD = "/usr/sbin/sshd";

/** A real sshd on loopback for the account whose home is `home`. Its host key is in that folder too. */
export async function startSshd(home: string): Promise<{ port: number; stop(): void }> {
  const port = await freePort();
  const key = makeKeyPair();
  const keyFile = join(home, "ssh_host_ed25519_key");
  await writeFile(keyFile, key.private, { mode: 0o600 });
  await writeFile(`${keyFile}.pub`, key.public);
  if (process.getuid?.() === 0) await mkdir("/run/sshd", { recursive: true });
  const settings = [
    `ListenAddress=127.0.0.1:${port}`,
    `HostKey=${keyFile}`,
    `AuthorizedKeysFile=${join(home, ".ssh/authorized_keys")}`,
    "AuthenticationMethods=publickey",
    "StrictModes=no", // The home is under /tmp.
    "PidFile=none",
  ];
  const sshd = spawn(SSHD, ["-D", "-e", "-f", "/dev/null", ...settings.map((setting) => `-o${setting}`)]);
  const [said] = await Promise.race([once(sshd.stderr, "data"), once(sshd, "exit")]);
  if (!String(said).includes("listening")) throw new Error(`sshd did not start: ${said}`);
  return { port, stop: () => sshd.kill() };
}

/** Runs the real `ssh` once, with the launcher's own command line, in the folder that `setup` wrote. */
export async function launchSsh(folder: string): Promise<ChildProcess> {
  const settings = await launcherSettings(folder);
  const [, line = ""] =
    /^"%SSH_EXE%" (%SSH_ARGS%.*) >nul/m.exec(await readFile(join(folder, "start_bridge.bat"), "utf8")) ?? [];
  const words = line.replace(/%(\w+)%/g, (_, name) => settings[name] ?? "").split(" ");
  return spawn("ssh", words, { cwd: folder, stdio: ["pipe", "ignore", "ignore"] });
}

/** The launcher's loop. Returns a function that ends it. */
export function keepSshUp(launch: () => ChildProcess | Promise<ChildProcess>): () => void {
  let ssh: ChildProcess | undefined;
  let stopped = false;
  async function loop(): Promise<void> {
    while (!stopped) {
      ssh = await launch();
      if (stopped) ssh.kill("SIGKILL");
      await once(ssh, "exit");
      await sleep(100);
    }
  }
  loop();
  return () => {
    stopped = true;
    ssh?.kill("SIGKILL");
  };
}
