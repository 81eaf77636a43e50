import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { nanoid } from "nanoid";
import { packagePath } from "../package.ts";
import { Desk, sameSecret } from "../tools/review/desk.ts";
import type { Session } from "../tools/session.ts";

const MAX_REQUEST_BYTES = 4 * 2 ** 20;

export interface Panel {
  /** For looking and pausing. */
  address: string;
  /** With the reviewer's key, for the engineer alone. */
  unlockedAddress: string;
  close(): void;
}

function safetyHeaders(page: string): Record<string, string> {
  const script = page.slice(page.indexOf("<script>") + "<script>".length, page.lastIndexOf("</script>"));
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    // The editor writes style elements of its own.
    "style-src 'unsafe-inline'",
    "img-src data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ];
  return {
    "content-security-policy": policy.join("; "),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
}

/** Serves the page on 127.0.0.1. `onUse` runs for each request that knew the secret. */
export async function startPanel(session: Session, { port = 0, onUse = () => {} } = {}): Promise<Panel> {
  const page = await readFile(packagePath("dist/panel.html"), "utf8");
  const headers = safetyHeaders(page);
  const secret = nanoid(24);
  const desk = new Desk(session);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const send = (status: number, body: string, type = "text/plain") =>
      response.writeHead(status, { ...headers, "content-type": `${type}; charset=utf-8` }).end(body);
    const { host = "", origin, "content-length": length } = request.headers;
    // Any port, so that a forwarded one works. A name that merely resolves to this machine does not.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host)) return send(403, "Open the panel as 127.0.0.1 or localhost.");
    const isOwn = origin === `http://${host}` || (origin === undefined && request.method === "GET");
    if (!isOwn) return send(403, "Only the panel's own page may call it.");
    const [, given, rest = ""] = (request.url ?? "").replace(/\?.*/, "").split("/");
    if (!sameSecret(given, secret))
      return send(403, "This address is incomplete or out of date. Open the panel again.");
    onUse();

    if (request.method === "GET" && rest === "") return send(200, page, "text/html");
    if (request.method !== "POST" || rest !== "call") return send(404, "There is no such page.");
    if (!(Number(length) <= MAX_REQUEST_BYTES)) return send(413, "A request states its length, of at most 4 MiB.");
    const body = await json(request).catch(() => undefined);
    const gone = new AbortController();
    response.once("close", () => gone.abort());
    return send(200, JSON.stringify(await desk.answer(body, gone.signal)), "application/json");
  }

  const server = createServer(handle).listen(port, "127.0.0.1");
  await once(server, "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/`;
  return {
    address,
    unlockedAddress: `${address}#${desk.key}`,
    close() {
      server.close().closeAllConnections();
    },
  };
}
