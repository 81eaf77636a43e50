import type { ProjectObject } from "../model.ts";
import { directive, writeVerbatim } from "./directives.ts";
import { splitFile } from "./split.ts";
import { normalized, withoutComments } from "./unit.ts";

export interface FileContext {
  /** The name that a GVL in this file gets. */
  stem: string;
  /** Stores the object's drawing beside the file and returns its file name. */
  storeDrawing(object: ProjectObject, drawing: string): string;
}

type Parts = Pick<ProjectObject, "declaration" | "implementation" | "language">;

/** A unit's text up to its members, and after them. */
interface Form {
  head: string;
  tail: string;
}

/** The text of a top-level object with its members. */
export function writeObject(object: ProjectObject, context: FileContext): string {
  return write(object, [], [], context);
}

function write(object: ProjectObject, owners: ProjectObject[], folders: string[], context: FileContext): string {
  const { kind, name, children, problem, drawing } = object;
  if (kind === "folder" && children.length > 0) {
    return children.map((child) => write(child, owners, [...folders, name], context)).join("\n");
  }
  // Ladder text says all that its drawing does, and a copy would go stale with the first edit.
  const drawn = drawing !== undefined && (object.language !== "ld" || object.implementation === undefined || problem);
  const announcements =
    (folders.length > 0 ? directive("folder", ...folders) : "") +
    (problem === undefined ? "" : directive("problem", problem)) +
    (drawn ? directive("drawing", context.storeDrawing(object, drawing)) : "");
  const { head, tail } = formOf(object, owners, context);
  const members = children.map((child) => `\n${write(child, [...owners, object], [], context)}`);
  return announcements + head + members.join("") + tail;
}

const lineEnds = (text: string | undefined) => text?.replace(/\r\n?/g, "\n");

/** The plainest form that reads back as exactly this object. */
function formOf(object: ProjectObject, owners: ProjectObject[], { stem }: FileContext): Form {
  const { kind, name, language } = object;
  const implementation = lineEnds(object.implementation) ?? (language && language !== "st" ? "" : undefined);
  const parts: Parts = { declaration: lineEnds(object.declaration), implementation, language };
  const surroundings = owners.map((owner) => writeVerbatim(owner.kind, "", {})).join("");
  for (const form of candidates(object, parts)) {
    const { units, problems } = splitFile(normalized(surroundings + form.head + form.tail));
    const unit = units[owners.length];
    const same =
      problems.length === 0 &&
      units.length === owners.length + 1 &&
      unit?.kind === kind &&
      (unit.name ?? stem) === name &&
      (unit.declaration?.text ?? "") === (parts.declaration ?? "") &&
      (unit.implementation?.text ?? "") === (implementation ?? "") &&
      (unit.language ?? "st") === (language ?? "st") &&
      (unit.folders ?? unit.drawing ?? unit.problem) === undefined;
    if (same) return form;
  }
  return { head: writeVerbatim(kind, name, parts), tail: "" };
}

function* candidates({ kind, name, children }: ProjectObject, { declaration, implementation, language }: Parts) {
  if (kind === "dut" || kind === "gvl" || kind === "persistent_gvl") {
    if (children.length > 0) return;
    const mark = kind === "persistent_gvl" ? directive("persistent") : "";
    for (const start of ["", directive("declaration")]) yield { head: mark + start + (declaration ?? ""), tail: "" };
    return;
  }
  const headless = kind === "action" || kind === "transition";
  const keyword =
    kind === "accessor" ? name.toUpperCase() : kind === "pou" ? pouKeyword(declaration) : kind.toUpperCase();
  const title = headless ? `${keyword} ${name}\n` : kind === "accessor" ? `${keyword}\n` : "";
  const header = headless || (kind === "accessor" && !declaration) ? title : `${title}${declaration ?? ""}\n`;
  const tail = `END_${keyword}\n`;
  const divider = directive(language && language !== "st" ? `implementation ${language}` : "implementation");
  for (const start of ["", directive("declaration")]) {
    if (implementation === undefined) yield { head: start + header, tail };
    for (const between of ["", divider, directive("implementation st")]) {
      yield { head: `${start}${header}${between}${implementation ?? ""}\n`, tail };
    }
  }
}

function pouKeyword(declaration = ""): string {
  return /^[ \t]*(PROGRAM|FUNCTION_BLOCK|FUNCTION)\b/im.exec(withoutComments(declaration))?.[1]?.toUpperCase() ?? "";
}
