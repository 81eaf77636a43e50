// These run in a thread of their own.

import type { Project } from "../../iec/model.ts";
import { type Comparison, compare } from "../../iec/proof/compare.ts";
import type { ComparedCode } from "../../iec/proof/pairing.ts";
import { type Proof, prove } from "../../iec/proof/prove.ts";
import type { ProjectAnalysis } from "../../iec/semantics/index.ts";
import { runnable } from "../../iec/semantics/runnable.ts";
import { onlyApplication } from "../../iec/sim/index.ts";
import { partLabel } from "../../iec/syntax/diagnostic.ts";
import { codeOf, readCodeAt } from "../insight/code-source.ts";
import type { JobContext } from "../threads/jobs.ts";
import type { CodeVersion } from "./versions.ts";
import { resourcesFor } from "./z3.ts";

interface ProveInput {
  always?: string;
  assume?: string;
  runtime_errors: boolean;
  block?: string;
  source?: string;
  /** The open project, where there is no `source`. */
  project?: Project;
  app?: string;
  timeout_s: number;
}

export interface ProofReport extends Omit<Proof, "fault"> {
  /** The condition, or none for runtime errors. */
  always?: string;
  /** Where and why the code stops. */
  error?: string;
}

export interface CompareInput {
  old: CodeVersion;
  new: CodeVersion;
  app?: string;
  assume: string[];
  isOnline: boolean;
  ms: number;
}

/** What the code shares with an `earlier` version gets the same symbols. */
async function codeIn(context: JobContext, version: CodeVersion, app: string | undefined, earlier?: ProjectAnalysis) {
  const read = "source" in version ? await readCodeAt(context, version.source) : codeOf(context, version.project);
  const analysis = runnable(await read.analyze(app), [], earlier);
  const code: ComparedCode = { application: onlyApplication(analysis), objects: analysis.project.objects };
  return { ...code, analysis, locate: read.locate };
}

export async function bothVersionsIn(
  context: JobContext,
  old: CodeVersion,
  fresh: CodeVersion,
  app: string | undefined,
): Promise<[ComparedCode, ComparedCode]> {
  const before = await codeIn(context, old, app);
  return [before, await codeIn(context, fresh, app, before.analysis)];
}

export async function proveJob(
  { always, assume, block, source, project, ...args }: ProveInput,
  context: JobContext,
): Promise<ProofReport> {
  const { application, objects, locate } = await codeIn(
    context,
    source === undefined ? { project: project as Project } : { source },
    args.app,
  );
  const claim = {
    name: always ?? "no runtime error",
    always: always ? [always] : [],
    assume: assume ? [assume] : [],
    block,
    runtimeErrors: args.runtime_errors,
  };
  const { fault, ...proof } = await prove(
    application,
    objects,
    claim,
    resourcesFor(args.timeout_s * 1000, context.progress),
  );
  const place = fault && locate({ ...fault, column: 1 });
  return { ...proof, always, error: place && `${partLabel(place.object, place.part)}:${place.line} ${place.message}` };
}

export async function compareJob(input: CompareInput, context: JobContext): Promise<Comparison> {
  const [old, fresh] = await bothVersionsIn(context, input.old, input.new, input.app);
  return compare(old, fresh, input, resourcesFor(input.ms, context.progress));
}
