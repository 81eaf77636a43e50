import { Failure } from "../common/failure.ts";
import type { Draft } from "./draft.ts";
import { requireSeen } from "./edit.ts";
import { isCode, isGraphical, normalText, revisionOf } from "./entry.ts";
import { checkHeader, kindLabel } from "./header.ts";
import { type Code, PARTS, type Replacement, replaceText } from "./rewrite.ts";
import type { IdeObject } from "./view.ts";

export interface CodeChange extends Code {
  replace?: Replacement[];
  add_variables?: { declaration: string; section?: string }[];
  remove_variables?: string[];
  revision?: string;
}

/** Plans the changes in the order: whole parts, replacements, removed variables, added variables. */
export async function changeCode(draft: Draft, name: string, change: CodeChange) {
  const object = await draft.find(name, isCode);
  requireCode(object);
  await requireSeen(draft, object, change.revision);
  const { replace = [], add_variables: additions = [], remove_variables: removals = [] } = change;
  const editsVariables = additions.length + removals.length > 0;

  let code: Code = {};
  for (const part of PARTS) {
    const given = change[part];
    const exists = object[part] !== undefined || (part === "implementation" && isGraphical(object));
    if (!exists && (given?.trim() || (part === "declaration" && editsVariables))) {
      const hint = object.kind === "property" ? `Write to ${object.name}.Get or ${object.name}.Set.` : "";
      throw new Failure("no_such_part", `${object.path} (${kindLabel(object)}) has no ${part}.`, hint);
    }
    code[part] = exists && given !== undefined ? normalText(given) : object[part];
  }
  for (const replacement of replace) code = replaceText(code, object.path, replacement);
  if (editsVariables) {
    const { addVariables, removeVariable } = await import("./variables.ts");
    for (const variable of removals) code.declaration = removeVariable(object, code.declaration ?? "", variable);
    for (const { declaration, section } of additions) {
      code.declaration = addVariables(object, code.declaration ?? "", declaration, section);
    }
  }

  const changed = await writeCode(draft, object, code);
  if (changed.length > 0) draft.known.add(object.id);
  return { path: object.path, changed, revision: revisionOf(draft.entry(object.id).content) };
}

/** Plans new text for an object, whatever its language. Returns the parts that differ. */
export async function writeCode(draft: Draft, object: IdeObject, code: Code): Promise<string[]> {
  const changed = PARTS.filter((part) => code[part] !== undefined && code[part] !== object[part]);
  if (changed.includes("declaration")) {
    checkHeader(object, code.declaration ?? "");
    draft.update(object, { declaration: code.declaration });
  }
  if (changed.includes("implementation")) {
    if (isGraphical(object)) {
      throw new Failure("graphical_body", `The body of ${object.path} is ${object.language}.`, "Change it in the IDE.");
    }
    draft.update(object, { implementation: code.implementation });
  }
  return changed;
}

export function requireCode(object: IdeObject): void {
  if (isCode(object)) return;
  if (object.problem) throw new Failure("unreadable", `${object.path}: ${object.problem}`, "Open it in the IDE.");
  throw new Failure("not_code", `${object.path} (${object.kind}) holds no code.`, "get_tree lists what is in it.");
}
