import { type LibraryModel, MODELS, modelFor, STANDARD } from "../libraries/catalogue.ts";
import { objectsOf } from "../libraries/load.ts";
import { allObjects, referencesIn } from "../model.ts";
import { parseTests } from "../syntax/parse.ts";
import { analyze, type ProjectAnalysis } from "./index.ts";

/**
 * The analysis to run, simulate or prove: models take the place of declarations, which have no code, and a source
 * that lists no libraries gets the models whose names it uses. The names in `tests` count too.
 * Where that changes nothing, it is the same analysis. Else it reuses what it can of `previous`.
 */
export function runnable(
  analysis: ProjectAnalysis,
  tests: readonly { text: string }[] = [],
  previous = analysis,
): ProjectAnalysis {
  const running = (models: readonly LibraryModel[]) => {
    const names = [...new Set([...(analysis.options.models ?? []), ...models.map(({ name }) => name)])];
    if (names.length === (analysis.options.models?.length ?? 0)) return analysis;
    return analyze(analysis.project, { ...analysis.options, models: names, previous });
  };
  if (analysis.applications.every(({ binding }) => binding.globals.surroundings.listed)) {
    const declared = referencesIn(analysis.project).flatMap(
      (reference) => (reference.api && modelFor(reference)) || [],
    );
    return running(declared.filter((model) => model !== STANDARD));
  }
  const [application] = analysis.applications;
  const inTests = tests.flatMap(({ text }) =>
    parseTests(text).tree.flatMap((test) => application?.bindTest(test, "", text).unknown ?? []),
  );
  const missing = [...analysis.unchecked.names.keys(), ...inTests].flatMap((name) => name.toLowerCase().split("."));
  return running(modelsSupplying(new Set(missing), [...allObjects(analysis.project.objects), ...tests]));
}

function namesOf(model: LibraryModel): string[] {
  const objects = model.qualifiedOnly ? [] : objectsOf(model);
  const namespaces = [model.namespace ?? model.name, ...(model.titles ?? [])];
  return [...namespaces, ...objects.map(({ name }) => name)].map((name) => name.toLowerCase());
}

type Texts = { declaration?: string; implementation?: string; text?: string };

function modelsSupplying(missing: ReadonlySet<string>, code: readonly Texts[]): LibraryModel[] {
  const isMeant = ({ tellTale }: LibraryModel) =>
    !tellTale ||
    code.some((one) => [one.declaration, one.implementation, one.text].some((text = "") => tellTale.test(text)));
  if (missing.size === 0) return [];
  return MODELS.filter(
    (model) => model !== STANDARD && namesOf(model).some((name) => missing.has(name)) && isMeant(model),
  );
}
