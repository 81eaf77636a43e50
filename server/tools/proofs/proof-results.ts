import { Failure } from "../../common/failure.ts";
import type { ProofBlock } from "../../iec/proof/blocks.ts";
import type { ComparedCode } from "../../iec/proof/pairing.ts";
import { type Proof, prove } from "../../iec/proof/prove.ts";
import type { ReportedTest } from "../insight/test-report.ts";
import { endOf, eventLines } from "./text.ts";
import { resourcesFor } from "./z3.ts";

/** A PROOF block's verdict, or what is wrong with the block. */
export async function verdictOn(
  { claim, problem }: ProofBlock,
  { application, objects }: ComparedCode,
  ms: number,
): Promise<Proof | { error: string }> {
  if (problem) return { error: problem.message };
  return prove(application, objects, claim, resourcesFor(ms)).catch((error) => {
    if (error instanceof Failure) return { error: error.message };
    throw error;
  });
}

/** Runs a PROOF block for `run_tests`. Undecided counts as not passed. */
export async function resultOf(block: ProofBlock, code: ComparedCode, ms: number): Promise<ReportedTest> {
  const started = performance.now();
  const proof = await verdictOn(block, code, ms);
  const { file, line, claim, problem } = block;
  const result = { name: claim.name, file, line, simulatedMs: 0, elapsedMs: performance.now() - started };
  const stopped = (code: string, message: string, more: readonly string[] = []) => ({
    stopped: { code, message, object: file, line: problem?.line ?? line },
    detail: [`${file}:${problem?.line ?? line} ${message}`, ...more].join("\n  "),
  });
  if ("error" in proof) return { ...result, status: "error", ...stopped("unsupported", proof.error) };
  const { verdict, example, reason } = proof;
  if (verdict === "proved") return { ...result, status: "passed", proof };
  if (!example) return { ...result, status: "error", proof, ...stopped(verdict, `The proof is undecided. ${reason}`) };
  return {
    ...result,
    status: "failed",
    proof,
    ...stopped(verdict, `The proof is violated ${endOf(example)}.`, [...eventLines(example), ...example.diagram]),
  };
}
