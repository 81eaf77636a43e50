import { addTo } from "../common/groups.ts";
import type { Fields } from "../ide/operations/tree.ts";
import type { ObjectKind, ProjectObject } from "../iec/model.ts";
import { isTopLevelCode } from "../iec/model.ts";
import { digest } from "./store.ts";

/** All that an object holds itself. Never changed in place, so equal identity means equal content. */
export type Content = Omit<ProjectObject, "id" | "path" | "children">;

/** One object of a project in flat form, as snapshots, plans and checkpoints keep it. */
export interface Entry {
  id: string;
  /** Empty at the root. */
  parent: string;
  content: Content;
  /** The bridge's hash of the object as it was read. A planned object has none. */
  hash?: string;
  index?: number;
  xml?: string;
}

export type Entries = ReadonlyMap<string, Entry>;

/** The parts of an object that an `update` step writes, and so those that a revert can restore. */
export const FIELDS = [
  "declaration",
  "implementation",
  "task",
  "libraries",
  "device",
  "trace",
  "published",
] as const satisfies (keyof Fields)[];

const MEMBERS: ObjectKind[] = ["method", "property", "accessor", "action", "transition"];

export const isMember = ({ kind }: { kind: ObjectKind }): boolean => MEMBERS.includes(kind);
export const isCode = (object: { kind: ObjectKind }): boolean => isTopLevelCode(object) || isMember(object);
export const isGraphical = ({ language }: Partial<Content>): boolean => language !== undefined && language !== "st";

export const isUnreadable = ({ content }: Entry): boolean => content.kind === "other" && content.problem !== undefined;

export function byId(entries: Iterable<Entry>): Map<string, Entry> {
  return new Map(Array.from(entries, (entry) => [entry.id, entry]));
}

export function groupedBy(entries: Entries, keyOf: (entry: Entry) => string): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries.values()) addTo(groups, keyOf(entry), entry);
  return groups;
}

export const byParent = (entries: Entries): Map<string, Entry[]> => groupedBy(entries, ({ parent }) => parent);

/** The entries below `id`, parents first. */
export function below(id: string, children: ReadonlyMap<string, Entry[]>, found: Entry[] = []): Entry[] {
  for (const child of children.get(id) ?? []) {
    found.push(child);
    below(child.id, children, found);
  }
  return found;
}

/** The entry and those above it, the root last. */
export function lineage(id: string, entries: Entries): Entry[] {
  const line: Entry[] = [];
  for (let entry = entries.get(id); entry && !line.includes(entry); entry = entries.get(entry.parent)) line.push(entry);
  return line;
}

export function pathOf(id: string, entries: Entries): string {
  return lineage(id, entries)
    .map(({ content }) => content.name)
    .reverse()
    .join("/");
}

/** Changes with an object's code, and not with its place or with the ids inside a drawing. */
export function revisionOf({ declaration, implementation, drawing }: Partial<Content>): string {
  return digest(JSON.stringify([declaration, implementation ?? drawing]), 8);
}
