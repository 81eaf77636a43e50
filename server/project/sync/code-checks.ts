import { Failure } from "../../common/failure.ts";
import { MANIFEST } from "../../iec/folder/write.ts";
import { allObjects, isTopLevelCode, type ProjectObject } from "../../iec/model.ts";
import type { Difference } from "./compare.ts";
import type { Side } from "./side.ts";

const hasMarkers = (text = ""): boolean => /^<{7} /m.test(text) && /^>{7} /m.test(text);

export function checkMerged(sending: readonly Difference[]): void {
  const unmerged = sending.find(({ ide, folder }) => hasMarkers(folder?.text) && !hasMarkers(ide?.text));
  if (!unmerged) return;
  const message = `${unmerged.folder?.files.at(-1)?.file} still holds the markers of a git merge. Nothing was changed.`;
  throw new Failure("bad_source", message, "Finish the merge in that file.");
}

/** The members that an object has in the IDE and lacks in its file. One that moved to another folder is still there. */
export function droppedMembers({ ide, folder }: Difference): ProjectObject[] {
  return ide && folder && isTopLevelCode(ide.object) ? lacking(ide.object, folder.object) : [];
}

function lacking(old: ProjectObject, now: ProjectObject): ProjectObject[] {
  const kept = new Map(membersOf(now).map((member) => [member.name.toLowerCase(), member]));
  return membersOf(old).flatMap((member) => {
    const same = kept.get(member.name.toLowerCase());
    return same ? lacking(member, same) : member;
  });
}

function membersOf({ children }: ProjectObject): ProjectObject[] {
  return children.flatMap((child) => (child.kind === "folder" ? membersOf(child) : child));
}

/** Notes on the task calls whose program the push deletes. */
export function danglingCalls(sending: readonly Difference[], { project }: Side): string[] {
  const objects = allObjects(project.objects);
  const deleted = new Set(sending.flatMap(({ ide, folder }) => (ide && !folder ? ide.object.name.toLowerCase() : [])));
  for (const { name, kind } of objects) if (kind === "pou") deleted.delete(name.toLowerCase());
  return objects.flatMap(({ path, task }) =>
    (task?.calls ?? [])
      .filter((call) => deleted.has(call.toLowerCase()))
      .map((call) => `${path} still calls ${call}: remove that call in ${MANIFEST}, and push again.`),
  );
}
