import { once } from "node:events";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { Worker } from "node:worker_threads";
import { Failure } from "../../common/failure.ts";
import { packagePath } from "../../package.ts";
import { inTurn } from "../../project/access.ts";
import { storedTables, titleOf } from "../../trace/store.ts";
import type { Context } from "../context.ts";
import type { TraceFile, TraceWindow } from "./api.ts";
import type { WindowAnswer, WindowRequest } from "./trace-worker.ts";

const MAX_FILES = 200;

/** A recording and the thread that holds it. */
class OpenTrace {
  private readonly worker: Worker;
  private readonly closed = new AbortController();
  private readonly turn = inTurn();

  constructor(readonly file: string) {
    this.worker = new Worker(packagePath("dist/trace-worker.js"), { workerData: file, execArgv: [] });
    // A call that waits hears the error too, and the next one starts a new thread.
    this.worker.on("error", () => setImmediate(() => this.close())).unref();
  }

  get isOpen(): boolean {
    return !this.closed.signal.aborted;
  }

  window(args: WindowRequest, signal: AbortSignal): Promise<TraceWindow> {
    return this.turn(async () => {
      // The page has zoomed on meanwhile.
      signal.throwIfAborted();
      this.worker.postMessage(args);
      const [answer] = (await once(this.worker, "message", { signal: this.closed.signal })) as [WindowAnswer];
      if ("window" in answer) return answer.window;
      throw new Failure(answer.error.code, answer.error.message, answer.error.remedy);
    });
  }

  close(): void {
    this.closed.abort();
    void this.worker.terminate();
  }
}

/** One recording stays parsed, so that zooming reads no file. */
const opened = (): { trace?: OpenTrace } => ({});

export async function traceFiles(home: string): Promise<TraceFile[]> {
  const files = (await storedTables(home)).slice(0, MAX_FILES);
  return Promise.all(
    files.map(async (file) => {
      const { mtimeMs, size } = await stat(file);
      return { name: basename(file), title: titleOf(file), time: mtimeMs, bytes: size };
    }),
  );
}

export async function traceWindow(args: WindowRequest, context: Context): Promise<TraceWindow> {
  // Looked up and not joined, so that a name cannot lead out of the folder.
  const file = (await storedTables(context.home)).find((path) => basename(path) === args.name);
  if (!file) throw new Failure("not_found", `There is no recording ${args.name}.`, "trace_save stores one.");
  const last = context.state(opened);
  if (last.trace?.file !== file || !last.trace.isOpen) {
    last.trace?.close();
    last.trace = new OpenTrace(file);
  }
  return last.trace.window(args, context.signal);
}
