import { addTo } from "../common/groups.ts";
import { labelOf, type ProjectObject } from "../iec/model.ts";
import { below, byParent, type Entries, type Entry } from "./entry.ts";
import { contentOf } from "./view.ts";

/** A tree in flat form, parents first. An object without an id goes by its path. */
export function entriesOf(objects: readonly ProjectObject[], parent = "", entries = new Map<string, Entry>()) {
  for (const object of objects) {
    const { id = `path:${labelOf(object)}`, path: _, children, ...content } = object;
    entries.set(id, { id, parent, content: contentOf(object) ?? content });
    entriesOf(children, id, entries);
  }
  return entries;
}

/** For each id in `from`, that of the same object in `to`: by GUID, or else by place, since imports change GUIDs. */
export function pair(from: Entries, to: Entries): Map<string, string> {
  const placeOf = (parent: string, { content }: Entry) => `${parent}/${content.kind}/${content.name.toLowerCase()}`;
  const free = new Map<string, Entry[]>();
  for (const entry of to.values()) if (!from.has(entry.id)) addTo(free, placeOf(entry.parent, entry), entry);

  const pairs = new Map([["", ""]]);
  for (const entry of below("", byParent(from))) {
    const parent = pairs.get(entry.parent);
    if (to.has(entry.id)) pairs.set(entry.id, entry.id);
    else if (parent !== undefined) {
      // Twins share a place.
      const rivals = free.get(placeOf(parent, entry)) ?? [];
      const alike = rivals.findIndex(({ content }) => !content.excluded === !entry.content.excluded);
      const [other] = rivals.splice(Math.max(alike, 0), 1);
      if (other) pairs.set(entry.id, other.id);
    }
  }
  return pairs;
}
