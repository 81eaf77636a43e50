import { Failure } from "../../common/failure.ts";
import type { RunState } from "../../ide/operations/online.ts";
import type { Project } from "../../iec/model.ts";
import type { Application } from "../../iec/semantics/analysis.ts";
import { analysisOf } from "../../project/code/findings.ts";
import { openReader } from "../../project/snapshot.ts";
import { transferredBy } from "../../project/transfer/transfers.ts";
import type { Context } from "../context.ts";

export interface RunningCode {
  state: RunState;
  project: Project;
  application: Application;
  /** Set unless the open project is known to be what runs. */
  note?: string;
}

/** What runs changes only by a transfer, so it is kept for as long as the IDE's record of the last one stays the same. */
const memory = (): { key?: string; scan?: "code" | "all"; code?: Pick<RunningCode, "project" | "application"> } => ({});

/** The code on the controller, as far as it is known. `all` also checks the I/O mappings. */
export async function runningCode(
  context: Context,
  app: string | undefined,
  scan: "code" | "all",
): Promise<RunningCode> {
  const state = await context.ide.call("online.state", { app });
  if (!state.logged_in) throw new Failure("not_logged_in", `The IDE is not logged in to ${state.app}.`, "Call login.");
  const { project: file, records } = await context.ide.call("transfer.records", { app: state.app });
  const [record] = records;
  const key = record?.real && record.stamp ? `${file} ${record.app} ${record.stamp}` : undefined;
  const kept = context.state(memory);
  const isKept =
    key !== undefined && kept.key === key && state.project_matches !== null && (kept.scan === "all" || scan === "code");
  const differs = state.project_matches === false;
  const following = "The project differs from the controller, so this follows the source of the last transfer.";
  if (isKept && kept.code) return { state, ...kept.code, note: differs ? following : undefined };

  // The source of the last transfer also spares reading a project that still equals it.
  const last = record && key && state.project_matches !== null ? await transferredBy(context, file, record) : undefined;
  const project = last?.project ?? (await (await openReader(context)).all(scan)).project;
  const application = analysisOf(context, project).applications.find(({ path }) => path === state.app);
  if (!application)
    throw new Failure("no_application", `The code of ${state.app} is not known.`, "Transfer the project first.");
  const code = { project, application };
  if (record?.real === false) return { state, ...code, note: "This is a simulation, and follows the open project." };
  // Reading a large project takes long enough for the engineer to edit it.
  const matches = !last && state.project_matches && (await context.ide.call("online.state", { app })).project_matches;
  if (last || matches) {
    Object.assign(kept, { key, scan, code });
    return { state, ...code, note: differs ? following : undefined };
  }
  const note =
    matches === false
      ? "The project differs from the controller, whose source is not known. This follows the open project, and may be wrong where they differ."
      : "Whether the controller runs this very project is not known.";
  return { state, ...code, note };
}
