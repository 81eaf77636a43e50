import { readFileSync, writeFileSync } from "node:fs";
import { sameName } from "../../common/names.ts";
import { readPlcopen, type WriteOptions, writePlcopen } from "../../iec/plcopen/index.ts";
import { Callback, ScriptError, textOf } from "../link/values.ts";
import { serialiseBoxes } from "../state/drawings.ts";
import type { Item, ItemKind } from "../state/item.ts";
import { toItem, toObjects } from "../state/model.ts";
import { renamed } from "../state/templates.ts";
import type { Subject } from "./context.ts";
import { isEnum, type Member, memberOf } from "./enums.ts";

const NOT_EXPORTED: ItemKind[] = [
  "trace",
  "symbol_configuration",
  "project_info",
  "visualization",
  "alarm",
  "recipe",
  "other",
];
/** An import looks inside these when they exist already, whatever they are called. */
const SINGLE: ItemKind[] = ["plc_logic", "task_configuration", "library_manager"];

export function exportXml(
  { ide, project }: Subject,
  items: Item[],
  path: unknown,
  options: WriteOptions,
): string | undefined {
  const objects = toObjects(items, ({ kind, content }) => !NOT_EXPORTED.includes(kind) && !content.broken);
  const xml = writePlcopen(objects, { name: `${project.name}.project`, ...options });
  if (path === null) return xml;
  writeFileSync(ide.disk(textOf(path)), `\uFEFF${xml.replaceAll("\n", "\r\n")}`);
  return undefined;
}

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

export function singleIn(parent: Item, { kind }: Item): Item | undefined {
  return SINGLE.includes(kind) ? parent.scope.members().find((other) => other.kind === kind) : undefined;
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
      else omitted.delete(old) && overwrite(old, member, dropMembers);
    }
  };
  merge(existing, incoming);
  if (dropMembers) for (const member of omitted) member.detach();
  return existing;
}

/** Takes `(reporter, xml)`, `(conflict, xml)` or `(xml)`, each with an optional flag for the folders. */
export async function importXml({ ide, wrap, project, item }: Subject, args: unknown[]): Promise<void> {
  const [first, data, folders = false] = typeof args[0] === "string" ? [null, ...args] : args;
  const reporter = first instanceof Callback ? first : undefined;
  ide.allowChange(item, "add");
  const xml = textOf(data).includes("<")
    ? textOf(data)
    : new TextDecoder().decode(readFileSync(ide.disk(textOf(data))));
  const incoming = readPlcopen(xml).objects.map((object) => toItem(object, false));
  if (ide.quirks.importSerialisesBoxes)
    for (const each of incoming.flatMap((top) => [top, ...top.descendants()]))
      each.content = serialiseBoxes(each.content);

  const resolve = async (existing: Item): Promise<Member<"ConflictResolve">> => {
    const answer = reporter ? await reporter.method("resolve_conflict", wrap(existing)) : first;
    // Without a way to resolve it, a duplicate appears.
    return isEnum("ConflictResolve", answer) ? memberOf("ConflictResolve", answer) : "Copy";
  };
  const place = async (parent: Item, newcomer: Item): Promise<void> => {
    const { kind, name } = newcomer;
    const existing = singleIn(parent, newcomer) ?? parent.rival(name, kind);
    const isHolder =
      kind === "folder" || (existing?.kind === kind && ["device", "application", ...SINGLE].includes(kind));
    const isTaskList = kind === "task_configuration" && parent.kind === kind;
    if (isHolder || isTaskList) {
      const children = [...newcomer.children];
      for (const child of children) child.detach();
      if (kind === "library_manager" && existing) mergeLibraries(existing, newcomer);
      const holder = isTaskList || (kind === "folder" && !folders) ? parent : (existing ?? parent.add(newcomer));
      for (const child of children) await place(holder, child);
      return;
    }
    if (
      ["method", "property", "action", "transition"].includes(kind) !==
      (parent.scope.content.declaration !== undefined)
    ) {
      const message = `'${name}' cannot be imported here.`;
      if (!reporter) throw new ScriptError(message);
      return void (await reporter.method("error", message));
    }
    const how = existing && (await resolve(existing));
    if (how === "Skip") return void (await reporter?.method("skipped", name));
    const placed =
      existing && how === "Replace"
        ? overwrite(existing, newcomer, ide.quirks.importDropsMembers)
        : parent.add(how ? renameCopy(parent, newcomer) : newcomer);
    await reporter?.method(how === "Replace" ? "replaced" : "added", wrap(placed));
  };
  try {
    for (const newcomer of incoming) await place(item, newcomer);
  } finally {
    project.touch();
  }
}
