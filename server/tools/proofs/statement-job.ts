import { Failure } from "../../common/failure.ts";
import { readSource } from "../../common/source.ts";
import { listed } from "../../common/wording.ts";
import { isTestFile } from "../../iec/folder/read-file.ts";
import { type ProofBlock, proofsIn } from "../../iec/proof/blocks.ts";
import { compare } from "../../iec/proof/compare.ts";
import type { ComparedCode } from "../../iec/proof/pairing.ts";
import type { JobContext } from "../threads/jobs.ts";
import { bothVersionsIn } from "./jobs.ts";
import { verdictOn } from "./proof-results.ts";
import type { Change } from "./statement.ts";
import { statementOf } from "./text.ts";
import { resourcesFor } from "./z3.ts";

/** The proofs in and below the current folder, where `run_tests` looks too. */
async function proofsAround({ cwd }: JobContext): Promise<ProofBlock[]> {
  const { files } = await readSource(cwd).catch((error) => {
    if (error instanceof Failure) return { files: {} as Record<string, string> };
    throw error;
  });
  return proofsIn(Object.entries(files).flatMap(([file, text]) => (isTestFile(file) ? { file, text } : [])));
}

/** A proof that does not fit the old code either is another project's, or was broken before. */
async function checkProofs(
  blocks: ProofBlock[],
  old: ComparedCode,
  fresh: ComparedCode,
  deadline: number,
): Promise<Record<"broken" | "open", ProofBlock[]>> {
  const [broken, open]: [ProofBlock[], ProofBlock[]] = [[], []];
  for (const [index, block] of blocks.entries()) {
    // The solver takes a moment to load, so the first proof gets more than an even share.
    const ms = () => Math.max(0, deadline - performance.now()) / Math.min(2, blocks.length - index);
    // Laying a large project out takes long even with no time to prove anything.
    const now = ms() > 0 ? await verdictOn(block, fresh, ms()) : ({ verdict: "undecided" } as const);
    const verdict = "error" in now ? "error" : now.verdict;
    if (verdict === "proved") continue;
    const before = verdict === "undecided" ? undefined : await verdictOn(block, old, ms());
    const wasBroken = before && ("error" in before ? verdict === "error" : before.verdict === "violated");
    if (!wasBroken) (verdict === "undecided" ? open : broken).push(block);
  }
  return { broken, open };
}

function named(blocks: ProofBlock[]): string {
  const names = blocks.map(({ claim }) => `'${claim.name}'`);
  return `the ${names.length === 1 ? "proof" : "proofs"} ${listed(names, 2)}`;
}

/** Runs in a thread of its own. */
export async function statementJob(
  { app, isOnline, ms, ...change }: Change & { ms: number },
  context: JobContext,
): Promise<string> {
  const deadline = performance.now() + ms;
  const [old, fresh] = await bothVersionsIn(context, { project: change.old }, { project: change.new }, app);
  // Most proofs are quick, and then leave the comparison nearly all the time. The others get what that leaves.
  const blocks = await proofsAround(context);
  const first = await checkProofs(blocks, old, fresh, deadline - (deadline - performance.now()) * 0.6);
  const options = { assume: [], isOnline, mostExamples: 1 };
  const comparison = await compare(old, fresh, options, resourcesFor(deadline - performance.now()));
  const { open, ...second } = await checkProofs(first.open, old, fresh, deadline);
  const broken = [...first.broken, ...second.broken];
  return [
    broken.length > 0 && `BREAKS ${named(broken)}.`,
    statementOf(comparison),
    open.length > 0 && `Not decided: ${named(open)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
