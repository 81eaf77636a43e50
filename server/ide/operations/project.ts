import type { NoArgs, Operation } from "./operation.ts";

export interface Opened {
  path: string;
  /** It was open already. */
  reused: boolean;
  applications: string[];
}

/** Paths are the IDE's own. `discard` lets the open project go with its unsaved changes. */
export interface ProjectOperations {
  /** The system that the IDE runs on, which decides how it spells paths. */
  "project.system": Operation<NoArgs, { windows: boolean }>;
  "project.open": Operation<{ path: string; discard: boolean }, Opened>;
  /** Makes a project with a controller and an empty application. */
  "project.create": Operation<
    { path: string; controller?: string; discard: boolean },
    { path: string; controller: string; application: string; standard: string | null }
  >;
  "project.save": Operation<
    { copy?: string; archive?: string; overwrite?: boolean },
    { path: string; wrote: string[] }
  >;
  "project.close": Operation<{ discard: boolean }, { path: string; discarded: boolean }>;
}
