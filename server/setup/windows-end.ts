import { readFile } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import ssh2 from "ssh2";
import { isKey } from "../tunnel/keys.ts";
import { LOOPBACK } from "../tunnel/pairing.ts";
import { splice } from "../tunnel/splice.ts";
import { FILES, launcherSettings } from "./windows-folder.ts";

export interface WindowsEnd {
  /** What the bridge has to listen on, and with. */
  port: number;
  token: string;
  close(): void;
}

const RETRY_MS = 50;

/** Does what the launcher's `ssh` loop does, from the same files, for the demo and the tests. */
export async function openWindowsEnd(folder: string): Promise<WindowsEnd> {
  const read = (name: string) => readFile(join(folder, name), "utf8");
  const config = await read(FILES.sshConfig);
  const option = (name: string) => new RegExp(`^ +${name} (.+)$`, "m").exec(config)?.[1] ?? "";
  const privateKey = await read(option("IdentityFile"));
  const pinned = (await read(option("UserKnownHostsFile"))).replaceAll(`${option("HostKeyAlias")} `, "").split("\n");
  const settings = await launcherSettings(folder);
  const port = Number(settings.CTRLX_MCP_PORT);
  const token = (await read(FILES.token)).trim();

  let closed = false;
  let retry: NodeJS.Timeout | undefined;
  let socket: Socket;
  function dial(): void {
    socket = connect({ host: option("HostName"), port: Number(option("Port")), noDelay: true });
    socket.on("close", () => (retry = closed ? undefined : setTimeout(dial, RETRY_MS)));
    socket.on("error", () => {}); // "close" follows.
    socket.on("connect", () => logIn(socket));
  }
  function logIn(sock: Socket): void {
    const client = new ssh2.Client();
    client.on("error", () => sock.destroy());
    client.on("ready", () =>
      client.forwardIn(LOOPBACK, Number(settings.PAIRED_PORT), (error) => error && sock.destroy()),
    );
    client.on("tcp connection", (_from, accept, reject) => {
      const bridge = connect({ host: LOOPBACK, port, noDelay: true });
      bridge.once("error", reject).on("connect", () => {
        bridge.off("error", reject);
        if (sock.destroyed) bridge.destroy();
        else splice(bridge, accept());
      });
    });
    const hostVerifier = (key: Buffer) => pinned.some((line) => isKey(key, line));
    client.connect({ sock, username: option("User"), privateKey, hostVerifier });
  }
  dial();

  function close(): void {
    closed = true;
    clearTimeout(retry);
    socket.destroy();
  }
  return { port, token, close };
}
