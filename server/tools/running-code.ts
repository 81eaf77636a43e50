import { Failure } from "../common/failure.ts";
import type { RunState } from "../ide/operations/online.ts";
import type { Project } from "../iec/model.ts";
import type { Application } from "../iec/semantics/analysis.ts";
import { analysisOf } from "../project/findings.ts";
import { openReader } from "../project/snapshot.ts";
import { lastTransferred } from "../project/transfers.ts";
import type { Context } from "./context.ts";

export interface RunningCode {
  state: RunState;
  project: Project;
  application: Application;
  /** Set unless the open project is known to be what runs. */
  note?: string;
}

/** The code on the controller, as far as it is known. `all` also checks the I/O mappings. */
export async function runningCode(
  context: Context,
  app: string | undefined,
  scan: "code" | "all",
): Promise<RunningCode> {
  const state = await context.ide.call("online.state", { app });
  if (!state.logged_in) throw new Failure("not_logged_in", `The IDE is not logged in to ${state.app}.`, "Call login.");
  const last = state.project_matches === false ? await lastTransferred(context, state.app) : undefined;
  const project = last?.project ?? (await (await openReader(context)).all(scan)).project;
  const application = analysisOf(context, project).applications.find(({ path }) => path === state.app);
  if (!application)
    throw new Failure("no_application", `The code of ${state.app} is not known.`, "Transfer the project first.");
  if (state.project_matches) return { state, project, application };
  const note = last
    ? `The project differs from the controller, so this follows the source of the last transfer (${last.time.toISOString().slice(0, 16).replace("T", " ")} UTC).`
    : state.project_matches === false
      ? "The project differs from the controller, whose source is not known. This follows the open project, and may be wrong where they differ."
      : "Whether the controller runs this very project is not known.";
  return { state, project, application, note };
}
