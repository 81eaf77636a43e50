import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Failure, hasCode } from "../common/failure.ts";
import type { Environment } from "../common/home.ts";
import { writeWhole } from "../common/write-whole.ts";
import { packagePath } from "../package.ts";
import { bareKey } from "../tunnel/keys.ts";
import type { Pairing } from "../tunnel/pairing.ts";
import { readBatchSettings, readIfPresent } from "./files.ts";
import { sshdHostKeys } from "./sshd.ts";

export const FILES = {
  paired: "paired.bat",
  config: "config.bat",
  token: ".ctrlx_token",
  sshConfig: "ssh_config",
  key: "tunnel_key",
  knownHosts: "known_hosts",
  tunnelLog: "tunnel.log",
} as const;

const HOST_ALIAS = "ctrlx-mcp";

/** Every file that `setup` owns, by its path in the folder. */
export type FolderFiles = Map<string, Buffer>;

export async function folderFiles(pairing: Pairing, env: Environment): Promise<FolderFiles> {
  const files: FolderFiles = new Map();
  const add = (name: string, lines: string[], end = "\n") => files.set(name, Buffer.from(lines.join(end) + end));
  // First, because it marks the folder as ours, should the rest be interrupted.
  add(FILES.paired, pairedSettings(pairing), "\r\n");
  add(FILES.token, [pairing.token]);
  const { route } = pairing;
  if (route.kind !== "direct") {
    const hostKeys = route.kind === "sshd" ? await sshdHostKeys(env) : [pairing.hostKey.public];
    const pinned = hostKeys.map((key) => `${HOST_ALIAS} ${bareKey(key)}`);
    add(FILES.knownHosts, pinned);
    add(FILES.key, [pairing.clientKey.private.trimEnd()]);
    add(FILES.sshConfig, [
      "# Written by `ctrlx-mcp setup`. File names are relative, because ssh splits paths at spaces.",
      `Host ${HOST_ALIAS}`,
      `  HostName ${route.host}`,
      `  Port ${route.sshPort}`,
      `  User ${route.kind === "sshd" ? route.user : HOST_ALIAS}`,
      `  IdentityFile ${FILES.key}`,
      "  IdentitiesOnly yes",
      "  IdentityAgent none",
      `  HostKeyAlias ${HOST_ALIAS}`,
      `  UserKnownHostsFile ${FILES.knownHosts}`,
      "  StrictHostKeyChecking yes",
      "  CheckHostIP no",
      "  BatchMode yes",
      "  ExitOnForwardFailure yes",
      "  ConnectTimeout 5",
      "  ServerAliveInterval 5",
      "  ServerAliveCountMax 3",
    ]);
  }
  for (const name of ["start_bridge.bat", "config.example.bat"]) {
    files.set(name, await readFile(packagePath(`scripts/${name}`)));
  }
  for (const name of await pythonFiles(packagePath("bridge"))) {
    files.set(join("bridge", name), await readFile(join(packagePath("bridge"), name)));
  }
  return files;
}

function pairedSettings({ port, confirm, route }: Pairing): string[] {
  return [
    "@rem Written by `ctrlx-mcp setup`, which replaces it each time. Your own settings go in config.bat.",
    `set "PAIRED_PORT=${port}"`,
    `set "CTRLX_MCP_PORT=${port}"`,
    `set "CTRLX_MCP_CONFIRM=${confirm}"`,
    `set "TUNNEL=${route.kind === "direct" ? 0 : 1}"`,
    `set "SSH_ARGS=-F ${FILES.sshConfig} ${route.kind === "sshd" ? "-T" : "-N"}"`,
  ];
}

/** The variables as the launcher has them once it has read both files. */
export async function launcherSettings(folder: string): Promise<Environment> {
  const read = (name: string) => readBatchSettings(join(folder, name));
  return { ...(await read(FILES.paired)), ...(await read(FILES.config)) };
}

async function pythonFiles(folder: string): Promise<string[]> {
  return (await readdir(folder, { recursive: true })).filter((name) => name.endsWith(".py"));
}

/** Refuses a folder in which `setup` would overwrite someone else's files. */
export async function checkFolderIsOurs({ windowsDir, port }: Pairing): Promise<void> {
  const names = await readdir(windowsDir).catch((error): string[] => {
    if (hasCode(error, "ENOENT")) return [];
    throw error;
  });
  const pairedPort = (await readBatchSettings(join(windowsDir, FILES.paired))).PAIRED_PORT;
  if (pairedPort === String(port) || names.every((name) => name.toLowerCase() === FILES.config)) return;
  throw new Failure(
    "folder_in_use",
    `${windowsDir} ${pairedPort ? `belongs to the IDE on port ${pairedPort}` : "holds other files"}.`,
    "Name a new or empty folder with --windows-dir.",
  );
}

/** The names of the files that are missing or differ. */
export async function outdatedFiles(folder: string, files: FolderFiles): Promise<string[]> {
  const present = await Promise.all([...files.keys()].map((name) => readIfPresent(join(folder, name))));
  return [...files].filter(([, bytes], index) => !present[index]?.equals(bytes)).map(([name]) => name);
}

/** Writes only what differs: cmd.exe reads a running batch file as it goes. Returns the names written. */
export async function writeFolder(folder: string, files: FolderFiles): Promise<string[]> {
  const outdated = await outdatedFiles(folder, files);
  for (const name of outdated) {
    await mkdir(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    await writeWhole(join(folder, name), files.get(name) as Buffer, { mode: 0o600, fsync: false });
  }
  const modules = (await pythonFiles(join(folder, "bridge"))).map((name) => join("bridge", name));
  for (const name of [...modules, FILES.sshConfig, FILES.key, FILES.knownHosts]) {
    if (!files.has(name)) await rm(join(folder, name), { force: true });
  }
  if (!(await readIfPresent(join(folder, FILES.config)))) {
    await writeWhole(join(folder, FILES.config), files.get("config.example.bat") as Buffer, { mode: 0o600 });
  }
  return outdated;
}
