import { isDeepStrictEqual } from "node:util";
import { applyPatch, structuredPatch } from "diff";
import type { Device } from "../../iec/model.ts";
import { sameBody } from "../edit/converge.ts";
import { below, byId, byParent, type Content, type Entries, type Entry, FIELDS, isGraphical } from "../entry.ts";
import type { EditRecord } from "./history.ts";
import { settingsOf, undoInDevice } from "./undo-device.ts";

export interface Undone {
  entries: Map<string, Entry>;
  /** Objects in which our edit cannot be undone without undoing someone else's. */
  conflicts: Set<string>;
}

/** The project as it would be without the recorded edits, with everyone else's changes kept. */
export function withoutEdits(now: Entries, edits: readonly EditRecord[]): Undone {
  const entries = new Map(now);
  const conflicts = new Set<string>();
  for (const edit of edits.toReversed()) {
    const [before, after] = [byId(edit.before), byId(edit.after)];
    for (const id of new Set([...before.keys(), ...after.keys()])) {
      const [old, ours, current] = [before.get(id), after.get(id), entries.get(id)];
      if (!ours) {
        if (old && !current) entries.set(id, old);
      } else if (!old) {
        if (current && !sameContent(current.content, ours.content)) conflicts.add(id);
        entries.delete(id);
      } else if (current) {
        const undone = undoIn(current, old, ours);
        if (undone) entries.set(id, undone);
        else conflicts.add(id);
      }
    }
  }
  // Someone has put an object into one that we created, or deleted the place of one that we deleted.
  const reachable = new Set(below("", byParent(entries)));
  for (const entry of entries.values()) if (!reachable.has(entry)) conflicts.add(entry.id);
  return { entries, conflicts };
}

export function sameContent(a: Content, b: Content): boolean {
  const sameField = (field: (typeof FIELDS)[number]) =>
    field === "device"
      ? isDeepStrictEqual(settingsOf(a.device), settingsOf(b.device))
      : field === "implementation" || isDeepStrictEqual(a[field], b[field]);
  return a.name === b.name && sameBody(a, b) && FIELDS.every(sameField);
}

function undoIn(current: Entry, old: Entry, ours: Entry): Entry | undefined {
  const content = { ...current.content };
  const graphical = [current, old, ours].some((entry) => isGraphical(entry.content));
  if (graphical && !sameBody(old.content, ours.content) && !sameBody(old.content, content)) {
    if (!sameBody(ours.content, content)) return undefined;
    const { language, drawing, implementation } = old.content;
    Object.assign(content, { language, drawing, implementation });
  }
  for (const field of ["name", ...FIELDS] as const) {
    if (graphical && field === "implementation") continue;
    const [was, made, is] = [old.content[field], ours.content[field], content[field]];
    if (isDeepStrictEqual(was, made) || isDeepStrictEqual(was, is)) continue;
    const merged = () =>
      field === "device"
        ? undoInDevice(was as Device, made as Device, is as Device)
        : field !== "name" && undoLines(was, made, is);
    const undone = isDeepStrictEqual(made, is) ? was : merged();
    if (undone === false) return undefined;
    Object.assign(content, { [field]: undone });
  }
  const parent = current.parent === ours.parent ? old.parent : current.parent;
  return { id: current.id, parent, index: current.index, content };
}

/** Takes our lines out of a text that someone has since changed in another place. */
function undoLines(was: unknown, made: unknown, is: unknown): string | false {
  if (typeof was !== "string" || typeof made !== "string" || typeof is !== "string") return false;
  const undo = structuredPatch("", "", `${made}\n`, `${was}\n`, "", "", { context: 1 });
  const redo = structuredPatch("", "", `${made}\n`, `${is}\n`, "", "", { context: 1 });
  // Repeated lines can make a patch fit in the wrong place, but then the two orders disagree.
  const undone = applyPatch(`${is}\n`, undo);
  return undone !== false && undone === applyPatch(`${was}\n`, redo) && undone.slice(0, -1);
}
