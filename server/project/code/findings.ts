import { allObjects, isTopLevelCode, type Project, type ProjectObject } from "../../iec/model.ts";
import { analyze, findingsFor, type ProjectAnalysis } from "../../iec/semantics/index.ts";
import type { IecSymbol } from "../../iec/semantics/symbols.ts";
import { type Diagnostic, positionsIn } from "../../iec/syntax/diagnostic.ts";
import type { Access } from "../access.ts";
import { withLibraryApis } from "../config/known-apis.ts";
import { Reader } from "../snapshot.ts";
import type { IdeObject, View } from "../view.ts";

/** Past this many objects, one walk of the project is cheaper than looking each one up. */
const MOST_LOOKUPS = 150;

const lastAnalysis = (): { analysis?: ProjectAnalysis } => ({});

/** Analyses the project, reusing what the session's last analysis knew of unchanged objects. */
export function analysisOf(access: Access, project: Project, diagnosticsOnly = false): ProjectAnalysis {
  const last = access.state(lastAnalysis);
  last.analysis = analyze(withLibraryApis(access, project), { previous: last.analysis, diagnosticsOnly });
  return last.analysis;
}

/** These say more about the rest of the project than about the code at hand, so they are left to check_code. */
const ABOUT_THE_WHOLE = ["never_read", "written_from_two_tasks"];
/** Like errors, these hold only if no other object says otherwise. */
const NEEDS_THE_WHOLE = ["program_not_called", "set_without_reset"];

/**
 * The checker's findings in these objects. It reads afresh, and analyses, only what they depend on. An error could
 * still come from a declaration that is not among that, so one is reported only after checking the whole project.
 */
export async function findingsIn(access: Access, paths: string[]): Promise<Diagnostic[]> {
  if (paths.length === 0) return [];
  const reader = new Reader(access);
  const local = (analysis: ProjectAnalysis) =>
    findingsFor(analysis, paths).filter(({ code }) => !ABOUT_THE_WHOLE.includes(code));
  let view = await reader.guess();
  for (let known = 0; ; ) {
    const needed = dependencies(view, paths);
    if (needed.length > MOST_LOOKUPS) break;
    if (needed.length === known) {
      const part = { name: view.project.name, objects: only(new Set(needed), view.project.objects) };
      const findings = local(analyze(withLibraryApis(access, part))).filter(
        ({ code, object }) => code !== "program_not_called" || !isMentioned(view, object),
      );
      if (!findings.some(({ severity, code }) => severity === "error" || NEEDS_THE_WHOLE.includes(code)))
        return findings;
      break;
    }
    known = needed.length;
    view = await reader.some(needed);
  }
  return local(analysisOf(access, (await reader.all("code")).project, true));
}

/** The tree without the code that is not at one of the `paths`. */
function only(paths: ReadonlySet<string>, objects: ProjectObject[]): ProjectObject[] {
  return objects.flatMap((object) => {
    if (isTopLevelCode(object)) return paths.has(object.path) ? object : [];
    return { ...object, children: only(paths, object.children) };
  });
}

function isMentioned(view: View, path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const call = new RegExp(`\\b${name.replace(/\W/g, ".")}\\s*\\(`, "i");
  return [...view.entries.values()].some(({ content }) => call.test(content.implementation ?? ""));
}

/** The paths of the top-level objects that the code names, and of all that their declarations name in turn. */
function dependencies(view: View, paths: string[]): string[] {
  const words = (text = "") => text.toLowerCase().match(/[a-z_]\w*/g) ?? [];
  const written = paths.flatMap((path) => view.matches(path));
  const named = new Set(
    allObjects(written).flatMap((object) => words(`${object.declaration} ${object.implementation}`)),
  );
  const owners = written.flatMap((object) => view.enclosing(object, isTopLevelCode) ?? []);
  // A global variable or an enum value may be named without its list or type.
  const open = (["gvl", "persistent_gvl", "dut"] as const)
    .flatMap((kind) => view.ofKind(kind))
    .filter(({ declaration = "" }) => !/\bSTRUCT\b/i.test(declaration) && declares(declaration, named));
  const needed = new Set([
    ...owners,
    ...open,
    ...[...named].flatMap((word) => view.named(word).filter(isTopLevelCode)),
  ]);
  for (const object of needed) {
    if (needed.size > MOST_LOOKUPS) break;
    for (const word of new Set(allObjects([object]).flatMap((part) => words(part.declaration)))) {
      for (const other of view.named(word).filter(isTopLevelCode)) needed.add(other);
    }
  }
  return [...needed].map(({ path }) => path);
}

function declares(declaration: string, names: ReadonlySet<string>): boolean {
  if (/'qualified_only'/i.test(declaration)) return false;
  return (declaration.toLowerCase().match(/\b(?=[a-z_])(?<=(?:^|[,(])\s*)\w+/gm) ?? []).some((word) => names.has(word));
}

/** Where the rest of the project uses what these objects declare, or just the object's `variables`, as `path:line`. */
export function usersOf(access: Access, view: View, doomed: IdeObject, variables?: ReadonlySet<string>): string[] {
  const inside = (path: string) => path === doomed.path || (!variables && path.startsWith(`${doomed.path}/`));
  const isMeant = (name = "") => !variables || variables.has(name.toLowerCase());
  const texts = new Map(allObjects(view.project.objects).map((object) => [object.path, object]));
  const users = new Set<string>();
  for (const application of analysisOf(access, view.project).applications) {
    if (inside(application.path)) continue;
    const members = (symbol: IecSymbol) => ("members" in symbol ? [...symbol.members.values()] : []);
    const outer = application.symbols.flatMap((symbol) => [symbol, ...members(symbol)]);
    const symbols = variables ? [...new Set(outer.flatMap(members))] : outer;
    for (const symbol of symbols.filter(({ path, library, name }) => !library && inside(path) && isMeant(name))) {
      for (const { path, part, start } of application.references(symbol).filter((use) => !inside(use.path))) {
        const { line } = positionsIn(texts.get(path)?.[part] ?? "")(start);
        users.add(`${path}${part === "declaration" ? "(declaration)" : ""}:${line}`);
      }
    }
    for (const { device, channel } of application.mappings) {
      const [, list = "", variable] = channel.variable?.toLowerCase().split(/[.[]/) ?? [];
      if (!inside(device) && isMeant(variable) && view.named(list).some(({ path }) => inside(path)))
        users.add(`${device} ${channel.name} (I/O mapping)`);
    }
  }
  return [...users].sort();
}
