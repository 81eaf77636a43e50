import { addTo } from "../../common/groups.ts";
import { allObjects, isTopLevelCode, type Project, type ProjectObject } from "../../iec/model.ts";
import { analyze, type ProjectAnalysis } from "../../iec/semantics/index.ts";
import { keywords } from "../../iec/syntax/tokens.ts";
import type { Access } from "../access.ts";
import { withLibraryApis } from "../config/known-apis.ts";

/** In lower case, and those of comments too. */
export const wordsIn = (text = ""): string[] => text.toLowerCase().match(/[\p{L}_][\p{L}\d_]*/gu) ?? [];

export const isList = ({ kind }: ProjectObject): boolean => kind === "gvl" || kind === "persistent_gvl";

/** Strings, comments and pragmas. */
export const NO_CODE = /'(?:\$.|[^'$\n])*'|"(?:\$.|[^"$\n])*"|\/\/.*|\(\*[\s\S]*?\*\)|\{[^}]*\}/g;
/** A word that stands neither as a type or a value, nor in a dotted name or a literal. */
const MAY_BE_DECLARED = /(?<![\p{L}\d_.#%])(?<!(?::=?|\bof|\bto)[ \t]{0,8})[\p{L}_][\p{L}\d_]*(?![\p{L}\d_.#])/gu;

/** The names that a list or an enum may declare, in lower case. It errs towards too many, to spare parsing it. */
export function valuesIn(object: ProjectObject): string[] {
  if (!isList(object) && object.kind !== "dut") return [];
  const code = (object.declaration ?? "").replace(NO_CODE, "?").toLowerCase();
  if (/\bend_struct\b/.test(code) && object.kind === "dut") return [];
  return [...new Set(code.match(MAY_BE_DECLARED))].filter((word) => !keywords.has(word.toUpperCase()));
}

/** The tree with each top-level code object as `change` returns it, or without it. */
export function withCode(
  objects: readonly ProjectObject[],
  change: (code: ProjectObject) => ProjectObject | undefined,
): ProjectObject[] {
  return objects.flatMap((object) =>
    isTopLevelCode(object) ? (change(object) ?? []) : { ...object, children: withCode(object.children, change) },
  );
}

export function withoutBodies(object: ProjectObject): ProjectObject {
  const children = object.children.map(withoutBodies);
  return { ...object, children, ...(object.language && { language: "st", implementation: "", drawing: undefined }) };
}

const declaredValues = new WeakMap<ProjectObject, string[]>();

/** A project's top-level code, by the names that lead to it. */
class Contents {
  readonly code: ProjectObject[];
  readonly byName = new Map<string, ProjectObject[]>();
  /** Lists and enums, by what they may declare. */
  readonly byValue = new Map<string, ProjectObject[]>();

  constructor(project: Project) {
    this.code = allObjects(project.objects).filter(isTopLevelCode);
    for (const object of this.code) {
      addTo(this.byName, object.name.toLowerCase(), object);
      const values = declaredValues.get(object) ?? valuesIn(object);
      declaredValues.set(object, values);
      for (const word of values) addTo(this.byValue, word, object);
    }
  }
}

const indexed = new WeakMap<Project, Contents>();

function contentsOf(project: Project): Contents {
  const contents = indexed.get(project) ?? new Contents(project);
  indexed.set(project, contents);
  return contents;
}

export const topLevelCode = (project: Project): readonly ProjectObject[] => contentsOf(project).code;

export const codeNamed = (project: Project, name: string): readonly ProjectObject[] =>
  contentsOf(project).byName.get(name.toLowerCase()) ?? [];

/** The lists and enums that may declare this name. */
export const codeDeclaring = (project: Project, name: string): readonly ProjectObject[] =>
  contentsOf(project).byValue.get(name.toLowerCase()) ?? [];

const lastExcerpt = (): { analysis?: ProjectAnalysis } => ({});

export interface Excerpt {
  /** Top-level objects whose declarations are wanted. */
  declarations?: Iterable<ProjectObject>;
  /** Those whose bodies are wanted too. */
  bodies?: Iterable<ProjectObject>;
  /** Plain names that are going to be looked up. */
  names?: Iterable<string>;
}

/**
 * Analyses the wanted code and the declarations that it rests on, which binds it as the whole project would.
 * Diagnostics that concern the whole application say nothing, since the rest is missing.
 */
export function analyzeExcerpt(access: Access, project: Project, wanted: Excerpt): ProjectAnalysis {
  const { byName, byValue } = contentsOf(project);
  const whole = new Set(wanted.bodies);
  const needed = new Set([...(wanted.declarations ?? []), ...whole]);
  const shown = new Map<ProjectObject, ProjectObject>();
  function need(key: string): void {
    for (const index of [byName, byValue]) for (const object of index.get(key) ?? []) needed.add(object);
  }
  for (const name of wanted.names ?? []) need(name.toLowerCase());

  const last = access.state(lastExcerpt);
  do {
    for (const object of needed) {
      if (shown.has(object)) continue;
      shown.set(object, whole.has(object) ? object : withoutBodies(object));
      // Taking the types along at once spares a round for each level of nesting.
      for (const { declaration } of allObjects([object]))
        for (const word of wordsIn(declaration)) for (const other of byName.get(word) ?? []) needed.add(other);
    }
    const part = { ...project, objects: withCode(project.objects, (object) => shown.get(object)) };
    last.analysis = analyze(withLibraryApis(access, part), { previous: last.analysis });
    for (const { findings } of last.analysis.applications) for (const { lookups } of findings) lookups.forEach(need);
  } while (shown.size < needed.size);
  return last.analysis;
}
