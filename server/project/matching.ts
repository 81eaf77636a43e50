import type { ProjectObject } from "../iec/model.ts";
import { below, byParent, type Entries, type Entry } from "./entry.ts";
import { contentOf } from "./view.ts";

/** A tree in flat form, parents first. An object without an id goes by its path. */
export function entriesOf(objects: readonly ProjectObject[], parent = "", entries = new Map<string, Entry>()) {
  for (const object of objects) {
    const { id = `path:${object.path}`, path: _, children, ...content } = object;
    entries.set(id, { id, parent, content: contentOf(object) ?? content });
    entriesOf(children, id, entries);
  }
  return entries;
}

/** For each id in `from`, that of the same object in `to`: by GUID, or else by place, since imports change GUIDs. */
export function pair(from: Entries, to: Entries): Map<string, string> {
  const placeOf = (parent: string, { content }: Entry) => `${parent}/${content.kind}/${content.name.toLowerCase()}`;
  const free = new Map<string, string>();
  for (const entry of to.values()) if (!from.has(entry.id)) free.set(placeOf(entry.parent, entry), entry.id);

  const pairs = new Map([["", ""]]);
  for (const entry of below("", byParent(from))) {
    const parent = pairs.get(entry.parent);
    const id = to.has(entry.id) ? entry.id : parent === undefined ? undefined : free.get(placeOf(parent, entry));
    if (id === undefined) continue;
    pairs.set(entry.id, id);
    if (parent !== undefined && id !== entry.id) free.delete(placeOf(parent, entry));
  }
  return pairs;
}
