import type { Context } from "./context.ts";

const HEARTBEAT_MS = 5000;

/** The IDE says nothing while it works, and a silent call makes clients give up. */
export async function withHeartbeat<T>({ progress }: Context, doing: string, work: Promise<T>): Promise<T> {
  const start = Date.now();
  const timer = setInterval(() => progress(`${doing} (${Math.round((Date.now() - start) / 1000)} s)`), HEARTBEAT_MS);
  return work.finally(() => clearInterval(timer));
}
