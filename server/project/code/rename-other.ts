import { Failure } from "../../common/failure.ts";
import { sameName } from "../../common/names.ts";
import { listed } from "../../common/wording.ts";
import { allObjects } from "../../iec/model.ts";
import { checkIdentifier } from "../../iec/semantics/identifier.ts";
import type { ProjectAnalysis } from "../../iec/semantics/index.ts";
import type { Draft } from "../edit/draft.ts";
import type { IdeObject, View } from "../view.ts";
import { checkFolderName } from "./object-names.ts";

/** Folders, tasks, traces and devices declare nothing that we could follow, but code can still name them. */
export function checkOtherObject(view: View, analysis: ProjectAnalysis, object: IdeObject, to: string): void {
  if (!["folder", "task", "trace", "device"].includes(object.kind)) {
    const message = `Things outside the code depend on the name of ${object.path}.`;
    throw new Failure("cannot_rewrite", message, "Rename it in the IDE.");
  }
  if (object.kind === "folder") checkFolderName(to);
  else checkIdentifier(to);
  const siblings = view.parentOf(object)?.children ?? view.project.objects;
  const rival = (object.kind === "folder" ? siblings : view.named(to)).find(
    (other) => other.id !== object.id && sameName(other.name, to),
  );
  if (rival) throw new Failure("name_taken", `'${to}' is taken by ${rival.path}.`, "Choose another name.");
  const findings = object.kind === "folder" ? [] : analysis.applications.flatMap((application) => application.findings);
  const users = findings
    .filter(({ unknown }) => unknown.some((name) => sameName(name, object.name)))
    .map(({ path }) => path);
  if (users.length > 0) {
    const message = `The code of ${listed([...new Set(users)])} names the ${object.kind} ${object.name}.`;
    throw new Failure("cannot_rewrite", message, "Rename it in the IDE, which refactors those uses.");
  }
}

export function renameOtherObject(draft: Draft, object: IdeObject, to: string): void {
  const application = object.kind === "task" ? draft.view.applicationOf(object) : undefined;
  draft.rename(object, to);
  for (const { id, trace } of allObjects(application?.children ?? [])) {
    if (id && trace && sameName(trace.task, object.name)) draft.update(id, { trace: { ...trace, task: to } });
  }
}
