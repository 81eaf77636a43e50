import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { freePort } from "../../server/common/free-port.ts";
import { readBatchSettings } from "../../server/setup/files.ts";
import { makeKeyPair } from "../../server/tunnel/keys.ts";

export const SSHD = "/usr/sbin/sshd";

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

/** Runs the real `ssh` once, as the launcher does: in the folder that `setup` wrote, with its arguments. */
export async function launchSsh(folder: string): Promise<ChildProcess> {
  const { SSH_ARGS = "" } = await readBatchSettings(join(folder, "paired.bat"));
  return spawn("ssh", SSH_ARGS.split(" "), { cwd: folder, stdio: ["pipe", "ignore", "ignore"] });
}
