import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Look, ObjectDetail, Rungs } from "../../tools/review/api.ts";
import { Editor } from "./editor.tsx";
import { pictureWidth, type Target, useLoad, useServices, useSize } from "./hooks.ts";
import { Empty, Picture, Switch, Title, Trouble } from "./widgets.tsx";

const NETWORKS_A_PAGE = 12;
const GUESSED_HEIGHT = 110;

interface PageProps {
  question: Look & { id: string; first: number; count: number; instance?: string };
  stamp: string;
  /** The network to mark and scroll to, counted from 1 among those that are shown. */
  marked: number | undefined;
  onLive(rungs: Rungs): void;
}

/** Some networks. Only while they are near the screen are they drawn, and their values read. */
function RungPage({ question, stamp, marked, onLive }: PageProps) {
  const { client } = useServices();
  const ref = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const [isLive, setLive] = useState(true);
  useEffect(() => {
    const root = ref.current?.closest(".sheet");
    const observer = new IntersectionObserver((seen) => setNear(seen.at(-1)?.isIntersecting === true), {
      root,
      rootMargin: "300px",
    });
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  const load = async (signal: AbortSignal) => {
    const rungs = await client.call("rungs", question, signal);
    setLive(rungs.live);
    onLive(rungs);
    return rungs;
  };
  const { data, problem } = useLoad(isNear ? load : undefined, [question, stamp], isLive ? 400 : 1500);
  const holdsMarked = marked !== undefined && marked > question.first && marked <= question.first + question.count;
  const isDrawn = data !== undefined;
  useLayoutEffect(() => {
    if (holdsMarked) (ref.current?.querySelector(".marked") ?? ref.current)?.scrollIntoView({ block: "center" });
  }, [marked, holdsMarked, isDrawn]);
  const height = useRef(question.count * GUESSED_HEIGHT);
  const isShown = isNear && isDrawn;
  useLayoutEffect(() => {
    if (isShown && ref.current) height.current = ref.current.offsetHeight;
  }, [isShown, data]);
  return (
    <div ref={ref} class={problem ? "outdated" : ""} style={{ minHeight: isShown ? undefined : `${height.current}px` }}>
      <Trouble problem={problem} />
      {isNear &&
        data?.pictures.map(({ number, picture }, at) => (
          <div key={number} class={question.first + at + 1 === marked ? "picture network marked" : "picture network"}>
            <Picture of={picture} />
          </div>
        ))}
    </div>
  );
}

interface LadderProps {
  target: Target;
  stamp: string;
  text: string;
  networks: NonNullable<ObjectDetail["networks"]>;
  width: number;
}

function Ladder({ target, stamp, text, networks, width }: LadderProps) {
  const { theme } = useServices();
  const [form, setForm] = useState<"Rungs" | "Text">("Rungs");
  const [instance, setInstance] = useState<string>();
  const [flow, setFlow] = useState<Omit<Rungs, "pictures">>();
  const line = target.part === "implementation" ? target.line : undefined;
  const marked = target.network
    ? networks.findIndex(({ number }) => number === target.network) + 1
    : line && networks.findLastIndex((network) => network.line <= line) + 1;
  const onLive = ({ pictures: _, ...now }: Rungs) =>
    setFlow((before) => (JSON.stringify(before) === JSON.stringify(now) ? before : now));
  const firsts = Array.from({ length: Math.ceil(networks.length / NETWORKS_A_PAGE) }, (_, at) => at * NETWORKS_A_PAGE);
  const isDrawn = form === "Rungs";
  return (
    <section class="card">
      <h3 class="caption">
        <span>implementation</span>
        {isDrawn && flow && flow.instances.length > 1 && (
          <select
            aria-label="Instance"
            value={flow.instance}
            onChange={(event) => setInstance(event.currentTarget.value)}
          >
            {flow.instances.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        {isDrawn && flow?.live && (
          <span class="chip dot good" title={flow.instance}>
            Live
          </span>
        )}
        <Switch options={["Rungs", "Text"]} value={form} onChange={setForm} />
      </h3>
      {isDrawn && flow?.note && <p class={flow.live ? "strip warn" : "strip idle"}>{flow.note}</p>}
      {isDrawn ? (
        firsts.map((first) => {
          const count = Math.min(NETWORKS_A_PAGE, networks.length - first);
          const question = { id: target.id, theme, width: pictureWidth(width - 36), first, count, instance };
          return <RungPage key={first} question={question} stamp={stamp} marked={marked} onLive={onLive} />;
        })
      ) : (
        <Editor text={text} line={line ?? networks[(marked ?? 0) - 1]?.line} />
      )}
    </section>
  );
}

export function ObjectView({ name, target, stamp }: { name: string; target: Target; stamp: string }) {
  const { client } = useServices();
  const { ref, width } = useSize();
  const { data, problem } = useLoad((signal) => client.call("object", { id: target.id }, signal), [stamp]);
  const kind = data?.language?.toUpperCase() ?? data?.kind.replaceAll("_", " ");
  return (
    <article>
      <Title name={name} chip={kind ? { text: kind, tone: "idle" } : undefined} detail={data?.path ?? "\u00a0"} />
      <div class="sheet" ref={ref}>
        <Trouble problem={problem} />
        {data?.problem && <p class="strip warn">{data.problem}</p>}
        {data?.parts.map(({ field, text }) =>
          field === "implementation" && data.networks ? (
            <Ladder key={field} target={target} stamp={stamp} text={text} networks={data.networks} width={width} />
          ) : (
            <details class="card" key={field} open={!data.networks || target.part === field}>
              <summary class="caption">{field}</summary>
              <Editor text={text} line={target.part === field ? target.line : undefined} />
            </details>
          ),
        )}
        {data?.parts.length === 0 && !data.problem && <Empty title="This object holds no text" />}
      </div>
    </article>
  );
}
