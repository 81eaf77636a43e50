import { allObjects, isTopLevelCode } from "../../iec/model.ts";
import { analyze, findingsFor, type ProjectAnalysis } from "../../iec/semantics/index.ts";
import type { Diagnostic } from "../../iec/syntax/diagnostic.ts";
import type { Access } from "../access.ts";
import { withLibraryApis } from "../config/known-apis.ts";
import { MOST_LOOKUPS, Reader } from "../snapshot.ts";
import type { View } from "../view.ts";
import { analysisOf } from "./analyses.ts";
import { valuesIn, withCode, wordsIn } from "./excerpt.ts";

/** These say more about the rest of the project than about the code at hand, so they are left to check_code. */
const ABOUT_THE_WHOLE = ["never_read", "written_from_two_tasks"];

/** These hold only if no other object says otherwise. */
const needsTheWhole = ({ severity, code }: Diagnostic) => severity === "error" || code === "set_without_reset";
const isUncalled = ({ code }: Diagnostic) => code === "program_not_called";

/**
 * The checker's findings in these objects. It reads afresh, and analyses, only what they depend on. An error could
 * still come from a declaration that is not among that, so one is reported only after checking the whole project.
 */
export async function findingsIn(access: Access, paths: string[]): Promise<Diagnostic[]> {
  const reader = new Reader(access);
  const local = (analysis: ProjectAnalysis) =>
    findingsFor(analysis, paths).filter(({ code }) => !ABOUT_THE_WHOLE.includes(code));
  for (let view = await reader.guess(); ; view = reader.view) {
    const needed = dependencies(view, paths);
    if (needed.size > MOST_LOOKUPS) break;
    if ((await reader.some([...needed])) !== view) continue;
    const objects = withCode(view.project.objects, (object) => (needed.has(object.path) ? object : undefined));
    const findings = local(analyze(withLibraryApis(access, { ...view.project, objects }))).filter(
      (finding) => !isUncalled(finding) || !seemsCalled(view, finding.object),
    );
    if (findings.some(needsTheWhole)) break;
    if (findings.some(isUncalled) && (await reader.frame()) !== view) continue;
    return findings.map((finding) => (isUncalled(finding) ? inNoTask(finding) : finding));
  }
  return local(analysisOf(access, (await reader.all("code")).project, true));
}

const nameIn = (path: string) => path.slice(path.lastIndexOf("/") + 1);

function seemsCalled(view: View, path: string): boolean {
  const call = new RegExp(`\\b${nameIn(path).replace(/\W/g, ".")}(\\.\\w+)?\\s*\\(`, "i");
  return [...view.entries.values()].some(({ content }) => !content.excluded && call.test(content.implementation ?? ""));
}

/** As much as the tasks tell, without the bodies that could call the program. */
function inNoTask(finding: Diagnostic): Diagnostic {
  return { ...finding, message: `'${nameIn(finding.object)}' is in no task, so it runs only if other code calls it.` };
}

/** The paths of the top-level objects that the code names, and of all that their declarations name in turn. */
function dependencies(view: View, paths: string[]): Set<string> {
  const written = paths.flatMap((path) => view.matches(path));
  const named = new Set(
    allObjects(written).flatMap((object) => [...wordsIn(object.declaration), ...wordsIn(object.implementation)]),
  );
  const owners = written.flatMap((object) => view.enclosing(object, isTopLevelCode) ?? []);
  // A global variable or an enum value may be named without its list or type.
  const open = (["gvl", "persistent_gvl", "dut"] as const)
    .flatMap((kind) => view.ofKind(kind))
    .filter(({ declaration = "" }) => !/'qualified_only'/i.test(declaration))
    .filter((object) => valuesIn(object).some((word) => named.has(word)));
  const needed = new Set([
    ...owners,
    ...open,
    ...[...named].flatMap((word) => view.named(word).filter(isTopLevelCode)),
  ]);
  for (const object of needed) {
    if (needed.size > MOST_LOOKUPS) break;
    for (const word of new Set(allObjects([object]).flatMap((part) => wordsIn(part.declaration)))) {
      for (const other of view.named(word).filter(isTopLevelCode)) needed.add(other);
    }
  }
  return new Set([...needed].map(({ path }) => path));
}
