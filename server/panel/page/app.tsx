import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { AuditEntry, Overview, Problem, Status } from "../../tools/review/api.ts";
import { Activity } from "./activity.tsx";
import { Changes } from "./changes.tsx";
import { type Client, problemOf } from "./client.ts";
import { Header, Notices } from "./header.tsx";
import { type Services, ServicesContext, type Target, useLoad } from "./hooks.ts";
import { Problems } from "./problems.tsx";
import { Project } from "./project.tsx";
import { Traces } from "./traces.tsx";
import type { Theme } from "./transport.ts";
import { Empty, Icon, Trouble } from "./widgets.tsx";

const TABS = ["Changes", "Project", "Problems", "Traces", "Activity"] as const;
const KEPT_ENTRIES = 500;
const OVERVIEW_MS = 5000;
const PROBLEMS_MS = 30_000;

const mayHaveEdited = ({ effect, outcome }: AuditEntry): boolean =>
  effect === "edit" && (outcome === "done" || outcome === "failed");

/** While the IDE is busy, what it last said stays on the screen. */
function useStatus(client: Client, turn: number) {
  return useLoad<Status & { busy: boolean; edits: number }>(
    async (signal, last) => {
      const { bridge, ide, audit } = await client.call("status", { cursor: last?.audit.cursor }, signal);
      const earlier = last?.audit.entries ?? [];
      const entries = audit.entries.length > 0 ? [...earlier, ...audit.entries].slice(-KEPT_ENTRIES) : earlier;
      const edited = audit.entries.some(mayHaveEdited);
      const edits = (last?.edits ?? 0) + Number(edited && last !== undefined);
      return { bridge, ide: ide ?? last?.ide, busy: !ide, edits, audit: { entries, cursor: audit.cursor } };
    },
    [],
    1000,
    [turn],
  );
}

export function App({ client, theme }: { client: Client; theme: Theme }) {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Changes");
  const [target, setTarget] = useState<Target>();
  const [turn, setTurn] = useState(0);
  const [outcome, setOutcome] = useState<{ text?: string; problem?: Problem }>({});
  const [code, setCode] = useState<number>();
  client.onUnlocking = setCode;
  const wantsScan = useRef(true);
  const refresh = () => setTurn((count) => count + 1);
  const rescan = () => {
    wantsScan.current = true;
    refresh();
  };

  const services = useMemo(
    (): Services => ({
      client,
      theme,
      async act(work) {
        setOutcome({});
        setOutcome(
          await work().then(
            (text) => ({ text }),
            (error) => ({ problem: problemOf(error) }),
          ),
        );
        refresh();
      },
      open(place) {
        setTarget(place);
        setTab("Project");
      },
    }),
    [client, theme],
  );
  useEffect(() => {
    addEventListener("focus", rescan);
    return () => removeEventListener("focus", rescan);
  }, []);

  const status = useStatus(client, turn);
  const file = status.problem ? undefined : status.data?.ide?.project;
  const cause = [status.data?.bridge.instance, status.data?.edits, turn];
  const loadOverview = async (signal: AbortSignal, last: Overview | undefined) => {
    const quick = !wantsScan.current;
    wantsScan.current = false;
    return (await client.call("overview", { known: last?.stamp, quick }, signal)) ?? last;
  };
  const overview = useLoad<Overview | undefined>(file ? loadOverview : undefined, [file], OVERVIEW_MS, cause);
  const problems = useLoad(
    file ? (signal) => client.call("problems", {}, signal) : undefined,
    [file],
    PROBLEMS_MS,
    cause,
  );
  const project = overview.data?.file === status.data?.ide?.project ? overview.data : undefined;
  const counts: Record<string, number | undefined> = {
    Changes: project?.changes.length,
    Problems: problems.data?.length,
  };
  const entries = status.data?.audit.entries;
  const activity = useMemo(() => <Activity entries={entries ?? []} />, [entries]);

  function view() {
    if (tab === "Traces") return <Traces />;
    if (tab === "Activity") return activity;
    if (!project) {
      if (status.problem) return <Empty title="Not connected">The page connects by itself as soon as it can.</Empty>;
      if (file === null) return <Empty title="No project is open">Open one in the IDE.</Empty>;
      return <Empty title="Reading the project…" />;
    }
    if (tab === "Changes") return <Changes project={project} />;
    if (tab === "Project") return <Project project={project} target={target} onTarget={setTarget} />;
    const apps = status.data?.ide?.controllers.map(({ app }) => app) ?? [];
    return <Problems project={project} problems={problems} apps={apps} />;
  }

  return (
    <ServicesContext.Provider value={services}>
      <Header status={status.data} connected={status.data !== undefined && !status.problem} />
      <Trouble problem={status.problem ?? (file ? overview.problem : undefined)} />
      {!status.problem && status.data && <Notices status={status.data} />}
      {code !== undefined && (
        <p class="strip info" role="status">
          <span>
            <b>Unlock this page in the IDE.</b> A window there shows the code <b class="code">{code}</b>. Click Allow in
            it.
          </span>
        </p>
      )}
      {(outcome.text || outcome.problem) && (
        <p class={`toast ${outcome.problem ? "bad" : "good"}`} role={outcome.problem ? "alert" : "status"}>
          <span>
            <b>{outcome.text ?? outcome.problem?.message}</b> {outcome.problem?.remedy}
          </span>
          <button type="button" class="plain" onClick={() => setOutcome({})}>
            Close
          </button>
        </p>
      )}
      <nav>
        {TABS.map((name) => (
          <button type="button" key={name} aria-current={name === tab} onClick={() => setTab(name)}>
            {name}
            {!!counts[name] && <span class={`count ${name}`}>{counts[name]}</span>}
          </button>
        ))}
        <button type="button" class="plain end" title="Look for edits made in the IDE" onClick={rescan}>
          <Icon name="refresh" />
          <span class="wide">Refresh</span>
        </button>
      </nav>
      <main>
        {view()}
        {tab !== "Activity" && (
          <aside class="feed" aria-label="Activity">
            <h2 class="caption">Activity</h2>
            {activity}
          </aside>
        )}
      </main>
    </ServicesContext.Provider>
  );
}
