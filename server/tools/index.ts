import { login, logout, plcStart, plcStop, runState } from "./online.ts";
import { execScript, jobResult, ping } from "./status.ts";
import type { Tool } from "./tool.ts";
import { traceRun, traceSave, traceStop, traceWait } from "./trace.ts";
import { traceAnalyze } from "./trace-analyze.ts";
import { traceSetup } from "./trace-setup.ts";
import { readVar, writeVar } from "./variables.ts";

/** Every tool, by the area under which help and the reference page list it. */
export const areas: Record<string, Tool[]> = {
  Status: [ping, jobResult, execScript],

  Project: [],

  Code: [],

  Insight: [],

  History: [],

  Ladder: [],

  Configuration: [],

  Online: [login, logout, runState, readVar],

  Actuate: [writeVar, plcStart, plcStop],

  Trace: [traceSetup, traceRun, traceStop, traceWait, traceSave, traceAnalyze],
};

export const tools: Tool[] = Object.values(areas).flat();
