import { EventEmitter, once } from "node:events";
import { createServer, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import ssh2, { type AuthContext, type Connection, type ServerConfig } from "ssh2";
import type { HubRefusal } from "./hub-socket.ts";
import { isKey } from "./keys.ts";
import { LOOPBACK, type Pairing } from "./pairing.ts";

export interface TunnelTiming {
  /** How long a missing tunnel is waited for after the start or a loss: two of the launcher's retries. */
  arrivalMs: number;
  /** How long Windows may take to open a channel. It needs 2 s to find a port closed. */
  openMs: number;
  keepaliveMs: number;
}

interface Tunnel {
  client: Connection;
  socket: Socket;
}

/** OpenSSH would choose ChaCha20, for which ssh2 sets up three ciphers for each packet instead of one. */
const CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com"];
const LOGIN_LIMIT_MS = 20_000;
const MAX_CONNECTIONS = 64;
/** For this long, the last fault explains why there is no tunnel. */
const FAULT_MEMORY_MS = 30_000;

/** An SSH server that accepts the paired key and the forward of the bridge's port, and nothing else. */
export class TunnelServer {
  private readonly listener = createServer({ noDelay: true }, (socket) => this.admit(socket));
  private readonly sockets = new Set<Socket>();
  /** The newest is used. Older ones stay: two launchers that evicted each other would never stop. */
  private tunnels: Tunnel[] = [];
  private readonly arrivals = new EventEmitter().setMaxListeners(0);
  private missingSince = Date.now();
  private fault: { refusal: HubRefusal; at: number } | undefined;

  constructor(
    private readonly pairing: Pairing,
    private readonly timing: TunnelTiming,
  ) {
    this.listener.maxConnections = MAX_CONNECTIONS;
  }

  async listen(host: string, port: number): Promise<void> {
    await once(this.listener.listen(port, host), "listening");
  }

  close(): void {
    this.listener.close();
    for (const socket of this.sockets) socket.destroy();
  }

  /** A channel to the bridge, or the reason why there is none. */
  async open(): Promise<Duplex | HubRefusal> {
    const patience = this.missingSince + this.timing.arrivalMs - Date.now();
    if (this.tunnels.length === 0 && patience > 0) {
      await once(this.arrivals, "tunnel", { signal: AbortSignal.timeout(patience) }).catch(() => {});
    }
    const tunnel = this.tunnels.at(-1);
    if (!tunnel) return this.fault && Date.now() - this.fault.at < FAULT_MEMORY_MS ? this.fault.refusal : "no_tunnel";

    const channel = await new Promise<Duplex | undefined>((resolve) => {
      const timer = setTimeout(() => {
        this.drop(tunnel, "tunnel_frozen");
        resolve(undefined);
      }, this.timing.openMs);
      tunnel.client.forwardOut(LOOPBACK, this.pairing.port, LOOPBACK, 1, (error, opened) => {
        clearTimeout(timer);
        // Only a refusal from the other end carries a reason.
        if (error && !(error as { reason?: unknown }).reason) this.drop(tunnel);
        resolve(error ? undefined : opened);
      });
    });
    if (channel) return channel;
    if (this.tunnels.includes(tunnel)) return "no_bridge";
    return this.tunnels.length === 0 && this.fault?.refusal === "tunnel_frozen" ? "tunnel_frozen" : this.open();
  }

  /** We own each socket, because ssh2 only ends a frozen one politely, which never completes. */
  private admit(socket: Socket): void {
    const loginLimit = setTimeout(() => socket.destroy(), LOGIN_LIMIT_MS);
    this.sockets.add(socket);
    socket.on("close", () => {
      clearTimeout(loginLimit);
      this.sockets.delete(socket);
    });
    const config = {
      algorithms: { cipher: CIPHERS },
      hostKeys: [this.pairing.hostKey.private],
      // In ssh2's source but not its manual; without it a frozen tunnel would only be noticed later.
      keepaliveInterval: this.timing.keepaliveMs,
    };
    const server = new ssh2.Server(config as ServerConfig, (client) =>
      this.serve({ client, socket }, () => clearTimeout(loginLimit)),
    );
    server.injectSocket(socket);
  }

  // ssh2 refuses sessions and local forwards, since nothing listens for them.
  private serve(tunnel: Tunnel, onForward: () => void): void {
    const { client, socket } = tunnel;
    let loggedIn = false;
    client.on("authentication", (context) => (this.admits(context) ? context.accept() : context.reject(["publickey"])));
    client.on("ready", () => (loggedIn = true));
    client.on("request", (accept, reject, name, { bindAddr, bindPort }) => {
      const wanted = name === "tcpip-forward" && bindAddr === LOOPBACK && bindPort === this.pairing.port;
      if (!wanted || this.tunnels.includes(tunnel)) return reject?.();
      accept?.();
      onForward();
      this.fault = undefined;
      this.tunnels.push(tunnel);
      this.arrivals.emit("tunnel");
    });
    client.on("error", (error) => this.drop(tunnel, /keepalive/i.test(error.message) ? "tunnel_frozen" : undefined));
    // A client that distrusts our host key leaves before logging in, too.
    socket.on("close", () => this.drop(tunnel, loggedIn ? undefined : "key_refused"));
  }

  private admits(context: AuthContext): boolean {
    const paired = this.pairing.clientKey.public;
    if (context.method !== "publickey" || !isKey(context.key.data, paired)) return false;
    // Without a signature the client only asks whether this key would do, and accepting logs nobody in.
    if (!context.signature) return true;
    const key = ssh2.utils.parseKey(paired);
    return !(key instanceof Error) && key.verify(context.blob as Buffer, context.signature, context.hashAlgo) === true;
  }

  private drop(tunnel: Tunnel, refusal?: HubRefusal): void {
    if (refusal) this.fault = { refusal, at: Date.now() };
    if (this.tunnels.includes(tunnel)) this.missingSince = Date.now();
    this.tunnels = this.tunnels.filter((other) => other !== tunnel);
    tunnel.socket.destroy();
  }
}
