// What the page keeps loading in the background.
import { useRef } from "preact/hooks";
import type { AuditEntry, Overview, Status } from "../../tools/review/api.ts";
import type { Client } from "./client.ts";
import { useLoad } from "./hooks.ts";

const KEPT_ENTRIES = 500;
const STATUS_MS = 1000;
const OVERVIEW_MS = 5000;
const PROBLEMS_MS = 30_000;

export interface LiveStatus extends Status {
  busy: boolean;
  /** Counts up whenever the audit log tells of an edit. */
  edits: number;
}

const mayHaveEdited = ({ effect, outcome }: AuditEntry): boolean =>
  effect === "edit" && (outcome === "done" || outcome === "failed");

/** While the IDE is busy, what it last said stays on the screen. */
function useStatus(client: Client, brief: boolean, turn: number) {
  const load = async (signal: AbortSignal, last: LiveStatus | undefined): Promise<LiveStatus> => {
    const { bridge, ide, audit } = await client.call("status", { cursor: last?.audit.cursor, brief }, signal);
    const earlier = last?.audit.entries ?? [];
    const entries = audit.entries.length > 0 ? [...earlier, ...audit.entries].slice(-KEPT_ENTRIES) : earlier;
    const edits = last ? last.edits + Number(audit.entries.some(mayHaveEdited)) : 0;
    return { bridge, ide: ide ?? last?.ide, busy: !ide, edits, audit: { entries, cursor: audit.cursor } };
  };
  return useLoad(load, [], STATUS_MS, [turn, brief]);
}

/**
 * The IDE does one thing at a time, so the quick preview goes first and all that is slow waits for it.
 * `turn` counts up when the page has acted, and `scans` when the engineer asks for a look at the IDE.
 */
export function useSources(client: Client, turn: number, scans: number) {
  const preview = useLoad((signal) => client.call("preview", {}, signal), []);
  const isStarting = !preview.data && !preview.problem;
  const status = useStatus(client, isStarting, turn + scans);
  const file = status.problem ? undefined : status.data?.ide?.project;
  const isOpen = !!file && !isStarting;
  const cause = [status.data?.bridge.instance, status.data?.edits, turn, scans];

  const scanned = useRef(-1);
  const loadOverview = async (signal: AbortSignal, last: Overview | undefined) => {
    const quick = scanned.current === scans;
    scanned.current = scans;
    return (await client.call("overview", { known: last?.stamp, quick }, signal)) ?? last;
  };
  const overview = useLoad<Overview | undefined>(isOpen ? loadOverview : undefined, [file], OVERVIEW_MS, cause);
  const loadProblems = (signal: AbortSignal) => client.call("problems", {}, signal);
  const problems = useLoad(isOpen ? loadProblems : undefined, [file], PROBLEMS_MS, cause);

  const latest = overview.data ?? (preview.data?.nodes.length ? preview.data : undefined);
  return {
    status,
    /** Null if no project is open, and undefined while that is unknown. */
    file,
    project: latest?.file === status.data?.ide?.project ? latest : undefined,
    isPreview: !overview.data,
    problems,
    trouble: status.problem ?? (file ? overview.problem : undefined),
  };
}
