import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";

export interface Crossing {
  /** The operations asked for. Those that were sent while another was out have a `+`. */
  requests: string[];
  /** Requests that were sent with none out. Overlapping ones cost one wait together. */
  roundTrips: number;
  /** For how long the bridge had a request to answer. */
  bridgeMs: number;
  bytes: number;
}

export interface Meter {
  port: number;
  /** What has crossed since the previous call of this. */
  read(): Crossing;
  close(): void;
}

const nothing = (): Crossing => ({ requests: [], roundTrips: 0, bridgeMs: 0, bytes: 0 });

/** A tunnel to the bridge that counts what crosses, and holds each line from the bridge for `delayMs`. */
export async function startMeter(bridgePort: number, delayMs: number): Promise<Meter> {
  let crossed = nothing();
  const server = createServer({ noDelay: true }, (client) => {
    const bridge = connect({ host: "127.0.0.1", port: bridgePort, noDelay: true });
    const out = new Set<string>();
    let busySince = 0;
    let greeted = false;
    function relay(from: Socket, to: Socket, delay: number, note: (message: Record<string, string>) => void): void {
      const later = (step: () => unknown): unknown => (delay > 0 ? setTimeout(step, delay) : step());
      from.on("close", () => later(() => to.end()));
      const lines = createInterface({ input: from }).on("error", () => {});
      from.on("error", () => {});
      lines.on("line", (line) => {
        crossed.bytes += Buffer.byteLength(line) + 1;
        if (line.startsWith("{")) note(JSON.parse(line));
        later(() => to.write(`${line}\n`));
      });
    }
    relay(client, bridge, 0, ({ id = "", op }) => {
      // A connection opens with a ping, for which nothing waits.
      if (!greeted) {
        greeted = true;
        return;
      }
      crossed.requests.push(`${out.size > 0 ? "+" : ""}${op}`);
      if (out.size === 0) {
        crossed.roundTrips++;
        busySince = performance.now();
      }
      out.add(id);
    });
    relay(bridge, client, delayMs, ({ id = "", progress }) => {
      if (progress === undefined && out.delete(id) && out.size === 0) crossed.bridgeMs += performance.now() - busySince;
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    read() {
      const last = crossed;
      crossed = nothing();
      return last;
    },
    close: () => server.close(),
  };
}
