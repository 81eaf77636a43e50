import { mkdir, readdir, readFile } from "node:fs/promises";
import { homedir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { Failure } from "../common/failure.ts";
import type { Environment } from "../common/home.ts";
import { writeWhole } from "../common/write-whole.ts";
import { bareKey } from "../tunnel/keys.ts";
import { LOOPBACK, type Pairing } from "../tunnel/pairing.ts";
import { readIfPresent } from "./files.ts";

/** The public keys of this machine's sshd, which the Windows side pins. */
export async function sshdHostKeys(env: Environment): Promise<string[]> {
  const folder = env.CTRLX_MCP_SSHD_KEYS || "/etc/ssh";
  const names = (await readdir(folder).catch(() => [])).filter((name) => /^ssh_host_\w+_key\.pub$/.test(name));
  if (names.length === 0) {
    throw new Failure(
      "no_sshd",
      `${folder} holds no ssh_host_*_key.pub.`,
      "Name the folder of your sshd's host keys in CTRLX_MCP_SSHD_KEYS, or use the hub with --host, which needs no sshd.",
    );
  }
  return Promise.all(names.map((name) => readFile(join(folder, name), "utf8")));
}

/** The key may forward the bridge's port and run `cat`. Without a command, sshd stalls replies by 40 ms. */
export function authorizedKeyLine({ port, clientKey }: Pairing): string {
  const address = `"${LOOPBACK}:${port}"`;
  const limits = `restrict,port-forwarding,permitlisten=${address},permitopen=${address},command="cat"`;
  return `${limits} ${bareKey(clientKey.public)} ctrlx-mcp-${port}`;
}

function usesOwnAccount(pairing: Pairing | undefined): pairing is Pairing {
  return pairing?.route.kind === "sshd" && pairing.route.user === userInfo().username;
}

/** Puts the pairing's key in the place of the previous one. Returns the file, if it now holds the key. */
export async function updateAuthorizedKeys(
  pairing: Pairing,
  previous: Pairing | undefined,
  env: Environment,
): Promise<string | undefined> {
  const keys = [pairing, previous].filter(usesOwnAccount).map(({ clientKey }) => bareKey(clientKey.public));
  if (keys.length === 0) return undefined;
  const file = join(env.HOME || homedir(), ".ssh", "authorized_keys");
  // Latin-1 carries every byte of the other lines through unchanged.
  const lines = (await readIfPresent(file))?.toString("latin1").split(/(?<=\n)/) ?? [];
  let text = lines.filter((line) => !keys.some((key) => line.includes(key))).join("");
  const wanted = usesOwnAccount(pairing);
  if (wanted) text += `${text === "" || text.endsWith("\n") ? "" : "\n"}${authorizedKeyLine(pairing)}\n`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeWhole(file, Buffer.from(text, "latin1"), { mode: 0o600 });
  return wanted ? file : undefined;
}
