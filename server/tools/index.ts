import { batch } from "./batch.ts";
import { build, messages } from "./build.ts";
import { checkCode } from "./check.ts";
import { getPou, getTree, setPou } from "./code.ts";
import { editDevice, editSymbols, editTask, mapIo } from "./configure.ts";
import { explain } from "./explain.ts";
import { forceVar } from "./force.ts";
import { getConfig } from "./get-config.ts";
import { checkpoint, getChanges, revert } from "./history.ts";
import { ladderCheck, ladderExport, ladderImport } from "./ladder.ts";
import { editLibrary, getLibraryApi, searchCatalog } from "./libraries.ts";
import { createDut, createFolder, createGvl, createPou, deleteObject, moveObject } from "./objects.ts";
import { login, logout, plcStart, plcStop, runState } from "./online.ts";
import { openPanel } from "./open-panel.ts";
import { exportPlcopen, importPlcopen } from "./plcopen.ts";
import { closeProject, createProject, openProject, saveProject } from "./projects.ts";
import { readVar, watchVar } from "./read-var.ts";
import { findReferences } from "./references.ts";
import { rename } from "./rename.ts";
import { runTests } from "./run-tests.ts";
import { searchCode } from "./search.ts";
import { simulate } from "./simulate.ts";
import { pullSource, pushSource } from "./source.ts";
import { execScript, jobResult, ping } from "./status.ts";
import type { Tool } from "./tool.ts";
import { traceRun, traceSave, traceStop, traceWait } from "./trace.ts";
import { traceAnalyze } from "./trace-analyze.ts";
import { traceSetup } from "./trace-setup.ts";
import { download, onlineChange, plcReset, saveBootApp } from "./transfer.ts";
import { restoreValues, saveValues } from "./values.ts";
import { writeVar } from "./variables.ts";

/** Every tool, by the area under which help and the reference page list it. */
export const areas: Record<string, Tool[]> = {
  Status: [ping, jobResult, batch, openPanel, execScript],

  Project: [
    openProject,
    createProject,
    saveProject,
    closeProject,
    getTree,
    build,
    messages,
    exportPlcopen,
    importPlcopen,
  ],

  Code: [getPou, setPou, createPou, createDut, createGvl, createFolder, moveObject, deleteObject, rename],

  Insight: [searchCode, findReferences, checkCode, runTests, explain],

  History: [checkpoint, getChanges, revert, pullSource, pushSource],

  Ladder: [ladderCheck, ladderImport, ladderExport],

  Configuration: [getConfig, searchCatalog, getLibraryApi, editLibrary, editTask, editDevice, mapIo, editSymbols],

  Online: [login, logout, runState, readVar, watchVar, saveValues, simulate],

  Actuate: [writeVar, forceVar, plcStart, plcStop, plcReset, onlineChange, download, restoreValues, saveBootApp],

  Trace: [traceSetup, traceRun, traceStop, traceWait, traceSave, traceAnalyze],
};

export const tools: Tool[] = Object.values(areas).flat();
