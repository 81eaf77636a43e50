import { useState } from "preact/hooks";
import type { TraceFile } from "../../tools/review/api.ts";
import { useLoad, useServices, useSize } from "./hooks.ts";
import { Icon } from "./icons.tsx";
import { Lane, type Span } from "./lane.tsx";
import { Lines, Rows } from "./rows.tsx";
import { Empty, Title, Trouble } from "./widgets.tsx";
import { counted, timeText } from "./wording.ts";

function TraceView({ file: { name, title, time } }: { file: TraceFile }) {
  const { client } = useServices();
  const { ref, width, height } = useSize();
  const [zoom, setZoom] = useState<Span>();
  const [chosen, setChosen] = useState<number[]>();
  const question = { name, columns: Math.min(4000, Math.ceil(width / 100) * 100), signals: chosen, ...zoom };
  const { data, problem } = useLoad(width > 0 ? (signal) => client.call("trace", question, signal) : undefined, [
    question,
  ]);
  const signals = data?.signals ?? [];
  const shown = signals.flatMap(({ points }, index) => (points ? index : []));
  const size = data ? counted(Math.max(...signals.map(({ samples }) => samples)), "sample") : "Reading…";
  const toggle = (index: number) =>
    setChosen(shown.includes(index) ? shown.filter((at) => at !== index) : [...shown, index]);
  const digital = shown.filter((index) => signals[index]?.kind === "digital").length;
  const share = (height - 90 - shown.length * 30 - digital * 44) / Math.max(1, shown.length - digital);

  /** Keeps the window's length while it pushes it back inside the recording. */
  const zoomTo = (span: Span | undefined) => {
    const length = span ? Math.max(span.toMs - span.fromMs, 0.01) : 0;
    if (!span || !data || length >= data.toMs - data.fromMs) return setZoom(undefined);
    const fromMs = Math.min(Math.max(span.fromMs, data.fromMs), data.toMs - length);
    setZoom({ fromMs, toMs: fromMs + length });
  };
  return (
    <article>
      <Title name={title} detail={`${timeText(time)} · ${size} · Drag or Ctrl+wheel to zoom, Shift+wheel to pan`}>
        <button type="button" disabled={!zoom} onClick={() => setZoom(undefined)}>
          Show all
        </button>
      </Title>
      <div class="sheet" ref={ref}>
        <Trouble problem={problem} />
        <div class="toggles">
          {signals.map((signal, index) => (
            <button type="button" key={index} aria-pressed={!!signal.points} onClick={() => toggle(index)}>
              <span class="pip" style={{ color: `var(--series-${index % 6})` }} />
              {signal.name}
            </button>
          ))}
        </div>
        {data && shown.length > 0 && (
          <section class="card plot">
            {signals.map(
              ({ name, kind, points }, index) =>
                points && (
                  <Lane
                    key={index}
                    {...{ name, points, digital: kind === "digital", colour: `--series-${index % 6}` }}
                    width={width - 36}
                    height={kind === "digital" ? 44 : Math.round(Math.min(360, Math.max(90, share)))}
                    hasTimeAxis={index === shown.at(-1)}
                    span={zoom ?? data}
                    onZoom={zoomTo}
                  />
                ),
            )}
          </section>
        )}
      </div>
    </article>
  );
}

export function Traces() {
  const { client } = useServices();
  const { data: files, problem } = useLoad((signal) => client.call("traces", {}, signal), [], 3000);
  const [picked, setPicked] = useState<string>();
  const file = files?.find(({ name }) => name === picked) ?? files?.[0];
  if (!files) return <Empty title={problem?.message ?? "Reading…"}>{problem?.remedy}</Empty>;
  if (!file) return <Empty title="No recordings yet">Each trace that trace_save stores appears here.</Empty>;
  return (
    <div class="split">
      <div class="side">
        <h2 class="caption">{counted(files.length, "recording")}</h2>
        <Rows
          label="Recordings"
          items={files}
          height={46}
          current={files.indexOf(file)}
          onPick={({ name }) => setPicked(name)}
        >
          {({ title, time, bytes }) => (
            <>
              <Icon name="trace" />
              <Lines head={title}>
                {timeText(time)} · {Math.ceil(bytes / 1000).toLocaleString("en")} kB
              </Lines>
            </>
          )}
        </Rows>
      </div>
      <TraceView key={file.name} file={file} />
    </div>
  );
}
