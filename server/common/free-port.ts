import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";

/**
 * A free loopback port that the system gives to nobody else for a minute. A connection that the listening side closed
 * first lingers on it that long (TIME_WAIT), which does not hinder a server that asks for the port by its number.
 */
export async function freePort(): Promise<number> {
  const probe = createServer((socket) => socket.resume().end()).listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(connect(port, "127.0.0.1").resume(), "close");
  await once(probe.close(), "close");
  return port;
}
