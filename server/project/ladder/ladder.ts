import { Failure } from "../../common/failure.ts";
import { sameName } from "../../common/names.ts";
import { writeObject } from "../../iec/folder/write-object.ts";
import { readLadder } from "../../iec/ladder/index.ts";
import type { Network } from "../../iec/ladder/model.ts";
import { allObjects, isTopLevelCode, type ProjectObject } from "../../iec/model.ts";
import { checkHeader } from "../code/header.ts";
import { addObject, findPlace } from "../code/objects.ts";
import type { NewObject } from "../edit/create.ts";
import type { Draft } from "../edit/draft.ts";
import { requireSeen } from "../edit/edit.ts";
import { type Conflict, setDrawings } from "../edit/imports.ts";
import { Seen } from "../edit/seen.ts";
import { isCode, isGraphical } from "../entry.ts";
import type { Reader } from "../snapshot.ts";
import type { IdeObject } from "../view.ts";
import { type Body, calleesFor } from "./drawings.ts";
import { hasNetworks, numberingsOf, renumbered } from "./numbering.ts";

export interface ImportedSources {
  added: string[];
  replaced: string[];
  skipped: string[];
  /** Members of replaced objects that the sources do not mention. */
  kept: string[];
}

interface Request {
  objects: readonly ProjectObject[];
  libs: readonly ProjectObject[];
  parent: string | undefined;
  conflict: Conflict;
}

const members = (object: ProjectObject): ProjectObject[] =>
  object.children.flatMap((child) => (child.kind === "folder" ? members(child) : child));

/** Plans objects read from text, ladder or not. An object's namesake is found in any folder, and changed in place. */
export async function importSources(
  draft: Draft,
  { objects, libs, parent, conflict }: Request,
): Promise<ImportedSources> {
  const view = await draft.all("code");
  const place = await findPlace(draft, parent);
  const scopeOf = (object: ProjectObject | undefined) => view.applicationOf(object)?.id;
  const namesake = (name: string) =>
    draft.view
      .named(name)
      .find((other) => isTopLevelCode(other) && (!view.get(other.id) || scopeOf(other) === scopeOf(place)));
  const report: ImportedSources = { added: [], replaced: [], skipped: [], kept: [] };
  const bodies = new Map<string, Body>();

  const update = async (existing: IdeObject, object: ProjectObject) => {
    const { declaration, language, implementation, drawing } = object;
    if (existing.kind !== object.kind && !(existing.kind.endsWith("gvl") && object.kind.endsWith("gvl"))) {
      throw new Failure(
        "name_taken",
        `${existing.path} exists already, as a ${existing.kind}.`,
        "Choose another name.",
      );
    }
    if (declaration !== undefined) checkHeader(existing, declaration);
    const drawn = implementation !== undefined && (isGraphical(object) || isGraphical(existing));
    draft.update(existing.id, { declaration, implementation: drawn ? undefined : implementation });
    // A body that can only be read comes back as ladder_export gave it.
    const isKept = language !== "ld" && language === existing.language && implementation === existing.implementation;
    if (drawn && !isKept) bodies.set(existing.id, { language, implementation, drawing });
    draft.known.add(existing.id);
    const old = members(existing) as IdeObject[];
    for (const member of members(object)) {
      const other = old.find(({ name }) => sameName(name, member.name));
      if (other) await update(other, member);
      else await add(existing.path, member);
    }
    for (const { name, path } of old)
      if (!members(object).some((member) => sameName(member.name, name))) report.kept.push(path);
  };

  const add = async (into: string | undefined, object: ProjectObject) => {
    const { path } = await addObject(draft, into, undrawn(object));
    const sources = allObjects([object]).filter(isGraphical);
    for (const { path: from, language, implementation, drawing } of sources) {
      const { id } = draft.view.resolve(path + from.slice(object.path.length));
      bodies.set(id, { language, implementation, drawing });
    }
    return path;
  };

  for (const object of objects) {
    const existing = namesake(object.name);
    if (existing && conflict === "Skip") report.skipped.push(existing.path);
    else if (existing && conflict === "Replace") {
      for (const part of allObjects([existing]).filter(isCode)) await requireSeen(draft, part as IdeObject);
      await update(existing, object);
      report.replaced.push(existing.path);
    } else {
      let copy = 1;
      while (existing && namesake(`${object.name}_${copy}`)) copy++;
      report.added.push(await add(parent, existing ? renamed(object, `${object.name}_${copy}`) : object));
    }
  }
  await setDrawings(draft, bodies, libs);
  return report;
}

/** Ladder is drawn last, when all that it calls is there. */
function undrawn(object: ProjectObject): NewObject {
  const bare = isGraphical(object) ? { ...object, implementation: undefined, drawing: undefined } : object;
  return { ...bare, children: object.children.map(undrawn) };
}

/** A function's name is also its result variable. */
function renamed(object: ProjectObject, name: string): ProjectObject {
  const word = new RegExp(`//.*|\\(\\*[^]*?\\*\\)|'.*?'|(?<![\\w.])${object.name}\\b`, "gi");
  const rename = (text: string | undefined) =>
    text?.replace(word, (found) => (sameName(found, object.name) ? name : found));
  return { ...object, name, declaration: rename(object.declaration), implementation: rename(object.implementation) };
}

/** No file with the drawing goes along, so only a body without text names one, and cannot be imported. */
function asText(object: ProjectObject): ProjectObject {
  const bare = object.implementation === undefined ? object : { ...object, drawing: undefined, problem: undefined };
  return { ...bare, children: object.children.map(asText) };
}

export interface ExportedPou {
  object: IdeObject;
  /** As a file of the source folder. */
  text: string;
  /** The POU's ladder bodies, with their networks numbered as in the editor. */
  bodies: { object: IdeObject; name: string; networks: Network[]; disabled: number[] }[];
}

/** The POUs with a graphical body that are named, or that lie below what is named. No names mean all. */
export async function exportDrawn(reader: Reader, paths: readonly string[]): Promise<ExportedPou[]> {
  const view = await reader.all("code");
  const pous = new Set<IdeObject>();
  for (const root of paths.length > 0 ? paths.map((path) => view.resolve(path, isCode)) : view.project.objects) {
    const drawn = allObjects([root]).filter(isGraphical);
    if (drawn.length === 0 && paths.length > 0) {
      throw new Failure("no_ladder", `${root.path} holds no ladder or other drawing.`, "get_pou shows its text.");
    }
    for (const object of drawn) pous.add(view.enclosing(object, isTopLevelCode) as IdeObject);
  }
  const numberings = await numberingsOf(reader.access, allObjects([...pous]) as IdeObject[]);
  const findFor = calleesFor(view);
  const seen = new Seen(reader.access, view.file);
  for (const object of allObjects([...pous]).filter(isCode) as IdeObject[]) await seen.remember(object, object);
  return [...pous].map((pou) => {
    const ladders = allObjects([pou]).filter(hasNetworks) as IdeObject[];
    const bodies = ladders.map((object) => {
      const numbering = numberings.get(object.id);
      const { networks } = readLadder(object.language === "ld" ? (object.implementation ?? "") : "", findFor(object));
      const disabled = numbering?.disabled ?? [];
      return { object, name: view.shortName(object), networks: renumbered(networks, numbering), disabled };
    });
    const text = writeObject(asText(pou), { stem: pou.name, storeDrawing: ({ name }) => `${name}.drawing.xml` });
    return { object: pou, text, bodies };
  });
}
