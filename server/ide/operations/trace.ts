import type { Operation } from "./operation.ts";

interface Target {
  /** A trace's path, or an end of it. */
  trace: string;
  app?: string | undefined;
}

export interface TraceStatus {
  path: string;
  /** `offline`: the IDE is not logged in. `absent`: the trace is not on the controller. */
  state: "offline" | "absent" | "recording" | "waiting_for_trigger" | "triggered" | "stopped";
  has_trigger: boolean;
  /** Since this bridge started it; null if someone else did. */
  elapsed_ms: number | null;
  /** The application's state; null while logged out. */
  application: string | null;
  forced: string[];
}

/** Samples that the controller's ring and the IDE hold. Null where the IDE does not tell. */
export interface TraceBuffers {
  ring: number | null;
  ide: number | null;
}

export interface TraceOperations {
  /** Returns the sizes that the buffers have afterwards; not every IDE lets them be set. */
  "trace.size": Operation<Target & { ring: number; samples: number }, TraceBuffers>;
  "trace.run": Operation<Target & { download: boolean }, TraceStatus>;
  "trace.state": Operation<Target, TraceStatus>;
  /** The samples so far; null if the IDE saves nothing while it records. `full`: its buffer takes no more. */
  "trace.count": Operation<Target, { samples: number | null; full: boolean }>;
  "trace.stop": Operation<Target, TraceStatus & { changed: boolean }>;
  /** Has the IDE save the recording as CSV, to be fetched by `trace.page`. */
  "trace.save": Operation<Target, TraceStatus & { ticket: string; bytes: number }>;
  /** Base64. */
  "trace.page": Operation<{ ticket: string; offset: number }, { data: string }>;
}
