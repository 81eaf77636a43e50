import type { Operation } from "./operation.ts";

export interface TraceTarget {
  /** A trace's path, or an end of it. */
  trace: string;
  app?: string | undefined;
}

export interface TraceStatus {
  path: string;
  app: string;
  /** `offline`: the IDE is not logged in. `absent`: the trace is not on the controller. */
  state: "offline" | "absent" | "recording" | "waiting_for_trigger" | "triggered" | "stopped";
  has_trigger: boolean;
  /** Since this bridge started it; null if someone else did. */
  elapsed_ms: number | null;
  /** The part of `elapsed_ms` before the step, if there was one. */
  lead_ms: number;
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
  "trace.size": Operation<TraceTarget & { ring: number; samples: number }, TraceBuffers>;
  "trace.run": Operation<TraceTarget & { download: boolean }, TraceStatus>;
  "trace.state": Operation<TraceTarget, TraceStatus>;
  /** Notes that a step has just been made. */
  "trace.mark": Operation<TraceTarget, TraceStatus>;
  /** The samples so far; null if the IDE saves nothing while it records. `full`: its buffer takes no more. */
  "trace.count": Operation<TraceTarget, { samples: number | null; full: boolean }>;
  "trace.stop": Operation<TraceTarget, TraceStatus & { changed: boolean }>;
  /** Has the IDE save the recording as CSV, to be fetched by `trace.page`. */
  "trace.save": Operation<TraceTarget, TraceStatus & { ticket: string; bytes: number }>;
  /** Base64. */
  "trace.page": Operation<{ ticket: string; offset: number }, { data: string }>;
}
