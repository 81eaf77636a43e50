import { join } from "node:path";

/** Other people's files, which we may not ship. Tests that need them use `describe.skipIf(!corpus)`. */
export const corpus = process.env.CTRLX_MCP_CORPUS;

export const corpusPath = (...parts: string[]) => join(corpus ?? "", ...parts);
