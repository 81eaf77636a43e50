import type { Tool } from "./tool.ts";
import { traceAnalyze } from "./trace-analyze.ts";

/** Every tool, by the area under which help and the reference page list it. */
export const areas: Record<string, Tool[]> = {
  Status: [],

  Project: [],

  Code: [],

  Insight: [],

  History: [],

  Ladder: [],

  Configuration: [],

  Online: [],

  Actuate: [],

  Trace: [traceAnalyze],
};

export const tools: Tool[] = Object.values(areas).flat();
