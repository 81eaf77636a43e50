import type { Operations } from "./operations/index.ts";

export interface CallOptions {
  /** The path of the project that the caller means. The bridge refuses an edit or actuation without it. */
  project?: string;
  /** How long the job may wait in the bridge's queue. A job that has started is never cut short. */
  timeoutMs?: number;
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

/** The IDE, as seen through its bridge. Calls may overlap; each failure is a `Failure`. */
export interface Ide {
  call<Name extends keyof Operations>(
    operation: Name,
    args: Operations[Name]["args"],
    options?: CallOptions,
  ): Promise<Operations[Name]["result"]>;
}
