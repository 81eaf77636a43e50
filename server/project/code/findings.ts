import { compiledObjects, isTopLevelCode, type ProjectObject } from "../../iec/model.ts";
import { findingsFor, type ProjectAnalysis } from "../../iec/semantics/index.ts";
import type { Diagnostic } from "../../iec/syntax/diagnostic.ts";
import type { Access } from "../access.ts";
import { MOST_LOOKUPS, Reader } from "../snapshot.ts";
import type { View } from "../view.ts";
import { analysisOf } from "./analyses.ts";
import { analyzeExcerpt, NO_CODE, topLevelCode } from "./excerpt.ts";

/** These say more about the rest of the project than about the code at hand, so they are left to check_code. */
const ABOUT_THE_WHOLE = ["never_read", "written_from_two_tasks"];

/** Any object could say otherwise, or change the advice. */
const needsTheWhole = ({ severity, code }: Diagnostic) =>
  severity === "error" || ["set_without_reset", "possible_typo", "undeclared", "excluded"].includes(code);
const isUncalled = ({ code }: Diagnostic) => code === "program_not_called";

/** The checker's findings in these objects. If it can, it reads afresh and analyses only what they depend on. */
export async function findingsIn(access: Access, paths: string[]): Promise<Diagnostic[]> {
  const reader = new Reader(access);
  const local = (analysis: Pick<ProjectAnalysis, "diagnostics">) =>
    findingsFor(analysis, paths).filter(({ code }) => !ABOUT_THE_WHOLE.includes(code));
  for (let view = await reader.guess(); ; view = reader.view) {
    const bodies = paths
      .flatMap((path) => view.matches(path))
      .flatMap((one) => view.enclosing(one, isTopLevelCode) ?? []);
    const excerpt = analyzeExcerpt(access, view.project, { bodies });
    const names = new Set([...paths, ...topLevelCode(excerpt.project).map(({ name }) => name)]);
    if (names.size > MOST_LOOKUPS) break;
    reader.expect(...names);
    await reader.frame(...reachOf(excerpt));
    if ((await reader.some([...names])) !== view) continue;
    const findings = local(excerpt);
    // What only one application finds in shared code counts if that one builds it, which takes all bodies to tell.
    const isDisputed = excerpt.applications.some((application) => local(application).length > findings.length);
    if (isDisputed || findings.some(needsTheWhole)) break;
    const callers = new Map(findings.filter(isUncalled).map((finding) => [finding, callerOf(view, finding.object)]));
    if ((await reader.some([...callers.values()].flatMap((caller) => caller?.path ?? []))) !== view) continue;
    return findings.flatMap((finding) =>
      callers.get(finding) ? [] : isUncalled(finding) ? inNoTask(finding) : finding,
    );
  }
  return local(analysisOf(access, (await reader.all()).project, true));
}

/**
 * What else could give a name of the excerpt another meaning. A GVL can hide any. An enum can supply a missing one, and
 * hide what is not the application's own. A channel declares the bare name that it is mapped to.
 */
function reachOf({ applications }: ProjectAnalysis): Parameters<Reader["frame"]> {
  let [only, scan]: Parameters<Reader["frame"]> = ["lists", "code"];
  for (const application of applications) {
    for (const { lookups, misses } of application.findings) {
      if (misses.length > 0) only = "values";
      for (const symbol of [...lookups].flatMap((name) => application.lookup(name) ?? [])) {
        const origin = application.unitOf(symbol.path)?.origin;
        if (symbol.kind === "enum_value" || (origin !== "application" && !symbol.library)) only = "values";
        if (origin === "mapping") scan = "all";
      }
    }
  }
  return [only, scan];
}

const nameIn = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Code that seemed to call the program when it was last read. */
function callerOf(view: View, path: string): ProjectObject | undefined {
  const call = new RegExp(`\\b${nameIn(path).replace(/\W/g, ".")}(\\.\\w+)?\\s*\\(`, "i");
  const application = view.applicationOf(view.matches(path)[0]);
  return compiledObjects(application?.children ?? []).find(
    ({ implementation = "" }) => call.test(implementation) && call.test(implementation.replace(NO_CODE, "?")),
  );
}

/** As much as the tasks tell, without the bodies that could call the program. */
function inNoTask(finding: Diagnostic): Diagnostic {
  return { ...finding, message: `'${nameIn(finding.object)}' is in no task, so it runs only if other code calls it.` };
}
