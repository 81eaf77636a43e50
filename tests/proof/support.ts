import { loadSource } from "../../server/iec/load.ts";
import type { Project } from "../../server/iec/model.ts";
import { compare } from "../../server/iec/proof/compare.ts";
import { LIMITS, type Limits } from "../../server/iec/proof/focus.ts";
import type { Claim } from "../../server/iec/proof/harness.ts";
import { laidOut } from "../../server/iec/proof/pairing.ts";
import { prove } from "../../server/iec/proof/prove.ts";
import { analyze, type ProjectAnalysis } from "../../server/iec/semantics/index.ts";
import { runnable } from "../../server/iec/semantics/runnable.ts";
import { onlyApplication } from "../../server/iec/sim/index.ts";
import { resourcesFor } from "../../server/tools/proofs/z3.ts";

type Source = string | Record<string, string> | Project;

/** With `earlier`, unchanged code gets the same symbols, as it does in the tools. */
export function codeFrom(source: Source, earlier?: ProjectAnalysis) {
  const files = typeof source === "string" ? { "Main.st": source } : source;
  const project = Array.isArray(files.objects)
    ? (source as Project)
    : loadSource({ name: "Test", files: files as Record<string, string> }).project;
  const analysis = runnable(analyze(project, { anyLibrary: true, previous: earlier }), [], earlier);
  return { application: onlyApplication(analysis), objects: project.objects, analysis };
}

function bothFrom(old: Source, fresh: Source) {
  const before = codeFrom(old);
  return [before, codeFrom(fresh, before.analysis)] as const;
}

/** Seals every block that may be sealed, however small the project. */
export const SEAL_ALL: Limits = { leastSaving: 0, leastShare: 0, leastBlock: 0, near: 1 };

/** The instances whose code a comparison does not follow. */
export function sealedIn(old: Source, fresh: Source, limits = SEAL_ALL): string[] {
  const { product } = laidOut(...bothFrom(old, fresh), { assume: [], isOnline: false, limits }, resourcesFor(60_000));
  return [...product.fresh.model.cycle.sealed.keys()].map(({ name }) => name).sort();
}

export function proofOf(source: Source, always: string | undefined, more: Partial<Claim> = {}, ms = 60_000) {
  const { application, objects } = codeFrom(source);
  const claim = { name: "claim", always: always ? [always] : [], assume: [], runtimeErrors: !always, ...more };
  return prove(application, objects, claim, resourcesFor(ms));
}

export async function comparisonOf(
  old: Source,
  fresh: Source,
  { assume = [] as string[], isOnline = false, ms = 60_000, limits = LIMITS } = {},
) {
  const comparison = await compare(...bothFrom(old, fresh), { assume, isOnline, limits }, resourcesFor(ms));
  const names = (list: { name: string }[]) => list.map(({ name }) => name).sort();
  return {
    ...comparison,
    lists: { same: names(comparison.same), differs: names(comparison.differs), undecided: names(comparison.undecided) },
  };
}
