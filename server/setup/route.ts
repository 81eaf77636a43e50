import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer } from "node:net";
import { Failure, hasCode, messageOf } from "../common/failure.ts";
import { LOOPBACK, parsePort, type Route } from "../tunnel/pairing.ts";

export interface RouteOptions {
  /** The address at which Windows reaches this machine's hub. */
  host?: string;
  sshPort?: string | number;
  direct?: boolean;
  /** `USER@HOST` of this machine's own sshd. */
  sshd?: string;
}

// Both go into an ssh configuration file, so nothing else may pass.
const HOST = /^[a-z\d_:][\w.:-]*$/i;
const USER = /^\w[\w.@-]*$/;
const SSH_PORT_OFFSET = 10_000;

function usage(message: string, remedy: string): Failure {
  return new Failure("invalid_arguments", message, remedy);
}

/** The route that the options ask for. What they leave open stays as it was. */
export function chooseRoute(options: RouteOptions, port: number, previous: Route | undefined): Route {
  const { host, direct, sshd } = options;
  if ([host !== undefined, direct, sshd !== undefined].filter(Boolean).length > 1) {
    throw usage("--host, --direct and --sshd each choose a different route.", "Give one of them.");
  }
  const sshPort = options.sshPort === undefined ? undefined : parsePort(options.sshPort, "--ssh-port");
  const hubPort = port + SSH_PORT_OFFSET > 65_535 ? port - SSH_PORT_OFFSET : port + SSH_PORT_OFFSET;
  const keptPort = (kind: "hub" | "sshd") => (previous?.kind === kind ? previous.sshPort : undefined);

  let route: Route;
  if (direct) route = { kind: "direct" };
  else if (sshd !== undefined) route = { kind: "sshd", ...parseLogin(sshd), sshPort: keptPort("sshd") ?? 22 };
  else if (host !== undefined) route = { kind: "hub", host: parseHost(host), sshPort: keptPort("hub") ?? hubPort };
  else if (previous) route = previous;
  else route = process.platform === "win32" ? { kind: "direct" } : { kind: "hub", host: LOOPBACK, sshPort: hubPort };

  if (sshPort === undefined) return route;
  if (route.kind === "direct") throw usage("A direct route has no SSH port.", "Leave out --ssh-port.");
  if (sshPort === port) throw usage(`The bridge itself uses port ${port}.`, "Give another --ssh-port.");
  return { ...route, sshPort };
}

function parseHost(host: string): string {
  if (!HOST.test(host) || host === "0.0.0.0" || host === "::") {
    throw usage(`Windows cannot dial "${host}".`, "Give this machine's IP address or name, without a port.");
  }
  // WSL forwards 127.0.0.1 from Windows, but not ::1.
  return host.toLowerCase() === "localhost" ? LOOPBACK : host;
}

function parseLogin(login: string): { user: string; host: string } {
  const at = login.lastIndexOf("@");
  const user = login.slice(0, Math.max(at, 0));
  if (!USER.test(user) || /^[^:]*:\d+$/.test(login)) {
    throw usage(
      `--sshd is "${login}", not USER@HOST.`,
      "Write it like anna@192.168.1.20; the port goes in --ssh-port.",
    );
  }
  return { user, host: parseHost(login.slice(at + 1)) };
}

/** Fails now, and with the reason, if the hub could not listen later. */
export async function checkHubAddress(host: string, sshPort: number): Promise<void> {
  const probe = createServer();
  try {
    const { address } = await lookup(host);
    if (address !== host && /^(127\.|::1$)/.test(address)) throw new Error(`here it stands for ${address}`);
    await once(probe.listen(sshPort, host), "listening");
    await once(probe.close(), "close");
  } catch (error) {
    throw new Failure(
      "hub_failed",
      `The hub cannot listen on ${host}, port ${sshPort}: ${messageOf(error)}`,
      hasCode(error, "EADDRINUSE", "EACCES")
        ? "Give a free port above 1023 with --ssh-port."
        : "Give --host the IP address at which Windows reaches this machine.",
    );
  }
}

export function describeRoute(route: Route): string {
  if (route.kind === "direct") return "with no tunnel of ours";
  const end = route.kind === "hub" ? `the hub at ${route.host}` : `your sshd as ${route.user}@${route.host}`;
  return `through ${end}, SSH port ${route.sshPort}`;
}
