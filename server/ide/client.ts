import { setTimeout as sleep } from "node:timers/promises";
import { Failure, hasCode, messageOf } from "../common/failure.ts";
import type { Environment } from "../common/home.ts";
import { confirmsInClient } from "../tunnel/pairing.ts";
import type { Connection, Interrupted, Peer, Reply, Request, Timing, Traffic } from "./connection.ts";
import type { CallOptions, Ide } from "./ide.ts";
import type { Operations } from "./operations/index.ts";
import type { JobOutcome } from "./operations/status.ts";

const TIMING: Timing = { heartbeatMs: 1000, silenceMs: 10_000, recoveryMs: 15_000 };
const POLL_MS = 200;
/** The bridge keeps 1,000 outcomes. Of an older job, having no record proves nothing. */
const MEMORY_MS = 60_000;
/** These start no job, so there is no outcome to collect. */
const JOBLESS = new Set(["ping", "cancel", "job.result"]);

interface SentJob {
  id: string;
  op: string;
  over: Connection;
  sentAt: number;
}

/** The bridge's client. It connects on first use and again after a break, and never sends a change twice. */
export class IdeClient implements Ide {
  /** The open project's path in the latest reply: null if none is open, undefined before the first reply. */
  project: string | null | undefined;
  /** How many calls the bridge has answered, with a result or an error. */
  replies = 0;
  readonly traffic: Traffic = { roundTrips: 0, bytesSent: 0, bytesReceived: 0 };
  private readonly timing: Timing;
  /** Fixed at the start, like the marks on the tool list that make the MCP client ask. */
  private readonly confirm: Request["confirm"];
  private connection: Connection | undefined;
  private opening: Promise<Connection> | undefined;
  private closed = false;

  constructor(
    private readonly env: Environment,
    timing: Partial<Timing> = {},
  ) {
    this.timing = { ...TIMING, ...timing };
    this.confirm = confirmsInClient(env) ? "client" : undefined;
  }

  async call<Name extends keyof Operations>(
    operation: Name,
    args: Operations[Name]["args"],
    options: CallOptions = {},
  ): Promise<Operations[Name]["result"]> {
    const request = {
      op: operation,
      args,
      project: options.project,
      timeout_ms: options.timeoutMs,
      confirm: this.confirm,
    };
    const { result, error, project } = await this.exchange(request, options, true);
    this.replies++;
    if (project !== undefined) this.project = project;
    if (error) throw new Failure(error.code, error.message, error.remedy, error.data);
    return result as Operations[Name]["result"];
  }

  /** The IDE of the latest connection, which has asked as it opened. */
  get peer(): Peer | undefined {
    return this.connection?.peer;
  }

  /** Hangs up for good. The bridge drops this client's queued jobs. */
  close(): void {
    this.closed = true;
    this.connection?.close(closedFailure());
  }

  private async exchange(request: Request, options: CallOptions, mayRepeat: boolean): Promise<Reply> {
    const { signal } = options;
    const unsent = () => new Failure("cancelled", `${request.op} was cancelled before it was sent.`);
    if (signal?.aborted) throw unsent();
    const connection = this.connection?.isOpen ? this.connection : await unlessAborted(this.connect(), signal, unsent);

    const { id, reply } = connection.send(request, options.onProgress);
    const job: SentJob = { id, op: request.op, over: connection, sentAt: Date.now() };
    const outcome = reply.catch(async ({ reason }: Interrupted) => {
      const status: JobOutcome = JOBLESS.has(request.op)
        ? { state: "dropped" }
        : await this.collect(job, reason, options);
      if (status.state === "done" && status.reply) return status.reply;
      if (this.isRepeatable(job)) {
        if (!mayRepeat || hasCode(reason, "bad_reply")) throw reason;
        return this.exchange(request, options, false);
      }
      if (status.state !== "dropped") throw outcomeUnknown(id, request.op, reason, "The bridge has no record of it.");
      // Such as a denial: it must not be reported as something to try again.
      if (status.reply?.error && status.reply.error.code !== "cancelled") return status.reply;
      throw new Failure("connection_lost", `${reason.message} ${request.op} did not run.`, "Call again.", { job: id });
    });
    return unlessAborted(outcome, signal, () => {
      this.connection?.cancel(id);
      const remedy = `A change that had started runs to its end; job_result with job ${id} tells.`;
      return new Failure("cancelled", `${request.op} was cancelled.`, remedy, { job: id });
    });
  }

  /** Only the bridge knows which of its operations change nothing. Until it has said so, none is taken to. */
  private isRepeatable({ op, over }: SentJob): boolean {
    return JOBLESS.has(op) || ((over.peer ?? this.peer)?.repeatable?.includes(op) ?? false);
  }

  /** Reconnects, and follows an interrupted job to its end. */
  private async collect(sent: SentJob, reason: Failure, options: CallOptions): Promise<JobOutcome> {
    const { id: job, op, over, sentAt } = sent;
    if (!this.closed) options.onProgress?.(`${reason.message} Reconnecting to learn the outcome.`);
    let deadline = Date.now() + this.timing.recoveryMs;
    for (;;) {
      try {
        const connection = await this.connect();
        const { result, error } = await connection.send({ op: "job.result", args: { job } }).reply;
        if (error) throw new Error(error.message);
        const status = result as JobOutcome;
        // The same bridge has never seen it, and will now refuse it, should a frozen tunnel still deliver it.
        const sameBridge = over.peer?.instance !== undefined && over.peer.instance === connection.peer?.instance;
        if (status.state === "unknown" && sameBridge && Date.now() < sentAt + MEMORY_MS) {
          return { ...status, state: "dropped" };
        }
        if (options.signal?.aborted) connection.cancel(job);
        if (options.signal?.aborted || (status.state !== "queued" && status.state !== "running")) return status;
        deadline = Date.now() + this.timing.recoveryMs;
      } catch (error) {
        if (this.closed || Date.now() >= deadline) {
          if (this.isRepeatable(sent)) throw error instanceof Failure ? error : reason;
          throw outcomeUnknown(job, op, reason, messageOf(error));
        }
      }
      await sleep(POLL_MS);
    }
  }

  private async connect(): Promise<Connection> {
    if (this.closed) throw closedFailure();
    if (this.connection?.isOpen) return this.connection;
    this.opening ??= this.open().finally(() => (this.opening = undefined));
    return this.opening;
  }

  private async open(): Promise<Connection> {
    const { Connection } = await import("./connection.ts");
    this.connection = await Connection.open(this.env, this.timing, this.traffic);
    if (!this.closed) return this.connection;
    this.close();
    throw closedFailure();
  }
}

function closedFailure(): Failure {
  return new Failure("cancelled", "The client has closed.");
}

function outcomeUnknown(job: string, op: string, reason: Failure, detail: string): Failure {
  return new Failure(
    "outcome_unknown",
    `${reason.message} Whether ${op} ran is unknown, and it was not sent again.${detail === reason.message ? "" : ` ${detail}`}`,
    `Once ping answers, call job_result with job ${job}, or read the present state, before you repeat a change.`,
    { job },
  );
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined, onAbort: () => Failure): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(onAbort());
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
