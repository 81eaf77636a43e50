import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readPlcopen } from "../../server/iec/plcopen/index.ts";

/** Other people's files, which we may not ship. Tests that need them use `describe.skipIf(!corpus)`. */
export const corpus = process.env.CTRLX_MCP_CORPUS;

export const corpusPath = (...parts: string[]) => join(corpus ?? "", ...parts);

/** The names of the PLCopenXML exports that match. Without a corpus, one name for the skipped test to bear. */
export function exportNames(pattern = /./): string[] {
  if (!corpus) return ["(no corpus)"];
  const names = readdirSync(corpusPath("plcopen")).filter((name) => name.endsWith(".xml") && pattern.test(name));
  if (names.length === 0) throw new Error(`No export in ${corpus} matches ${pattern}.`);
  return names;
}

export const readExport = (name: string) => readPlcopen(readFileSync(corpusPath("plcopen", name), "utf8"));

/** Programs with the results that a real CODESYS gave. */
export const recordedCases = (): any[] =>
  JSON.parse(readFileSync(corpusPath("st-tests", "codesys_recorded.json"), "utf8")).cases;
