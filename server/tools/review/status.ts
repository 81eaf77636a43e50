import { hasCode, messageOf } from "../../common/failure.ts";
import type { Context } from "../context.ts";
import type { Calls, Status } from "./api.ts";

const PATIENCE = { timeoutMs: 400 };
const MAX_AUDIT_ENTRIES = 500;

const isBusy = (error: unknown) => hasCode(error, "ide_busy", "dialog_open", "queue_full");

/** Answers even during a build, since only `ide` needs the IDE's UI thread. */
export async function status({ cursor, brief = false }: Calls["status"]["args"], context: Context): Promise<Status> {
  const [bridge, audit] = await Promise.all([context.ide.call("ping", {}), auditSince(cursor, context)]);
  if (Math.max(bridge.running?.ms ?? 0, bridge.waiting_ms) > PATIENCE.timeoutMs) return { bridge, audit };
  try {
    return { bridge, audit, ide: await (brief ? projectAlone(context) : ideStatus(context)) };
  } catch (error) {
    if (isBusy(error)) return { bridge, audit };
    throw error;
  }
}

/** A page that has fallen far behind catches up over its next calls. */
async function auditSince(cursor: number | undefined, { ide }: Context): Promise<Status["audit"]> {
  const page = await ide.call("audit.read", { cursor });
  return { entries: page.entries.slice(-MAX_AUDIT_ENTRIES), cursor: page.cursor };
}

async function projectAlone({ ide }: Context): Promise<Status["ide"]> {
  return { project: (await ide.call("status.project", {}, PATIENCE)).project, controllers: [] };
}

async function ideStatus({ ide }: Context): Promise<Status["ide"]> {
  const { project, dirty, applications } = await ide.call("status.applications", {}, PATIENCE);
  const states = applications.map(({ path: app }) =>
    ide.call("online.state", { app }, PATIENCE).catch((error) => {
      if (isBusy(error)) throw error;
      return { app, problem: messageOf(error) };
    }),
  );
  return { project, dirty, controllers: await Promise.all(states) };
}
