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

/** What is built is the engineer's choice, so a push excludes only what it adds. */
export function checkExclusions(sending: readonly Difference[]): void {
  for (const { ide, folder } of sending) {
    if (!ide || !folder) continue;
    const isCode = isTopLevelCode(folder.object);
    const [old, now] = [ide, folder].map(({ object }) => marksOf(object, isCode)) as [Mark[], Mark[]];
    const has = (marks: Mark[], key: string, on: boolean) => marks.some((mark) => mark.key === key && mark.on === on);
    const changed = now.find(({ key, on }) => !has(old, key, on) && has(old, key, !on) && !has(now, key, !on));
    if (!changed) continue;
    const [file, mark] = isCode ? [folder.files.at(-1)?.file, "//@ excluded"] : [MANIFEST, '"excluded": true'];
    const fault = changed.on
      ? "is excluded from the build here, but not in the IDE"
      : "is excluded from the build in the IDE, but not here";
    const remedy = `${changed.on ? "Remove" : "Put back"} its ${mark}, or change the object's build properties in the IDE.`;
    throw new Failure("bad_source", `${file}: ${changed.path} ${fault}. Nothing was changed.`, remedy);
  }
}

interface Mark {
  key: string;
  path: string;
  on: boolean;
}

/** Whether the object and each of its members is marked as excluded. A folder of members hands its mark on to them. */
function marksOf(object: ProjectObject, withMembers: boolean, owner?: string, handedOn = false): Mark[] {
  const on = handedOn || object.excluded === "itself";
  const members = withMembers ? object.children : [];
  if (owner !== undefined && object.kind === "folder") return members.flatMap((one) => marksOf(one, true, owner, on));
  const key = `${owner ?? ""}/${object.name.toLowerCase()}`;
  return [{ key, path: object.path, on }, ...members.flatMap((one) => marksOf(one, true, key))];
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
  for (const { name, kind, excluded } of objects) if (kind === "pou" && !excluded) deleted.delete(name.toLowerCase());
  return objects.flatMap(({ path, task }) =>
    (task?.calls ?? [])
      .filter((call) => deleted.has(call.toLowerCase()))
      .map((call) => `${path} still calls ${call}: remove that call in ${MANIFEST}, and push again.`),
  );
}
