import { sameName } from "../../common/names.ts";
import type { Item, ItemKind } from "./item.ts";
import { renamed } from "./templates.ts";

/* What an import does with an object that the project has already. */

/** An import looks inside these when they exist already, whatever they are called. */
export const SINGLE: ItemKind[] = ["plc_logic", "task_configuration", "library_manager"];

/** Gives the object the first name that is free there, as the IDE does for a copy. */
export function renameCopy(parent: Item, item: Item): Item {
  let count = 1;
  while (parent.rival(`${item.name}_${count}`, item.kind)) count++;
  item.name += `_${count}`;
  item.content.declaration &&= renamed(item.content.declaration, item.name);
  return item;
}

/** A library manager merges, and never removes. */
export function mergeLibraries({ content }: Item, incoming: Item): void {
  const known = content.libraries ?? [];
  const added = incoming.content.libraries?.filter(({ name }) => !known.some((other) => sameName(other.name, name)));
  content.libraries = [...known, ...(added ?? [])];
}

/** The object that a newcomer to `parent` meets. */
export function counterpartIn(parent: Item, { name, kind }: Item): Item | undefined {
  const single = SINGLE.includes(kind) ? parent.scope.members().find((other) => other.kind === kind) : undefined;
  return single ?? parent.rival(name, kind);
}

/** The object keeps its GUID and place, and so do its members. */
export function overwrite(existing: Item, incoming: Item, dropMembers: boolean): Item {
  const parent = existing.parent as Item;
  if (existing.kind !== incoming.kind) {
    parent.add(incoming, parent.children.indexOf(existing));
    existing.detach();
    return incoming;
  }
  existing.content = incoming.content;
  existing.name = incoming.name;
  if (existing.kind === "task") for (const call of [...existing.children]) call.detach();
  const omitted = new Set(existing.members().filter(({ kind }) => kind !== "folder"));
  const merge = (target: Item, source: Item): void => {
    for (const member of [...source.children]) {
      const old = member.kind === "task_call" ? undefined : target.rival(member.name, member.kind);
      if (!old) target.add(member);
      else if (member.kind === "folder") merge(old, member);
      else if (omitted.delete(old)) overwrite(old, member, dropMembers);
    }
  };
  merge(existing, incoming);
  if (dropMembers) for (const member of omitted) member.detach();
  return existing;
}
