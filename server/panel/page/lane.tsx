import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { useServices } from "./hooks.ts";

export interface Span {
  fromMs: number;
  toMs: number;
}

interface LaneProps {
  name: string;
  digital: boolean;
  points: [number[], (number | null)[]];
  /** The name of a CSS variable. */
  colour: string;
  width: number;
  height: number;
  hasTimeAxis: boolean;
  span: Span;
  onZoom(span: Span | undefined): void;
}

const AXIS_HEIGHT = 30;

const short = (value: number, digits: number) => String(Number(value.toPrecision(digits)));
const seconds = (ms: number) => `${short(ms / 1000, 10)} s`;

/** Ctrl zooms around the pointer and Shift pans, so that the plain wheel still scrolls the page. */
function onWheel(event: WheelEvent, plot: uPlot, { span: { fromMs, toMs }, onZoom }: LaneProps): void {
  if (!event.ctrlKey && !event.shiftKey) return;
  event.preventDefault();
  const turn = (event.deltaY || event.deltaX) / 500;
  if (event.shiftKey) onZoom({ fromMs: fromMs + (toMs - fromMs) * turn, toMs: toMs + (toMs - fromMs) * turn });
  else {
    const pivot = plot.posToVal(event.offsetX, "x");
    onZoom({ fromMs: pivot - (pivot - fromMs) * Math.exp(turn), toMs: pivot + (toMs - pivot) * Math.exp(turn) });
  }
}

/** One signal. The lanes share their time span and their cursor. */
export function Lane(props: LaneProps) {
  const { name, digital, points, colour, width, height, hasTimeAxis, span } = props;
  const { theme } = useServices();
  const host = useRef<HTMLDivElement>(null);
  const readout = useRef<HTMLOutputElement>(null);
  const plot = useRef<uPlot>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const css = (variable: string) => getComputedStyle(document.documentElement).getPropertyValue(variable);
    const axis = { stroke: css("--faint"), grid: { stroke: css("--line"), width: 1 }, ticks: { show: false } };
    const showValue = ({ cursor: { idx }, data }: uPlot) => {
      const [time, value] = data.map((values) => (typeof idx === "number" ? values[idx] : undefined));
      const text = typeof value !== "number" ? "no number" : digital ? (value ? "TRUE" : "FALSE") : short(value, 7);
      if (readout.current) readout.current.value = typeof time === "number" ? `${text} at ${seconds(time)}` : "";
    };
    const zoomToSelection = (self: uPlot) => {
      const { left, width } = self.select;
      if (width > 3)
        latest.current.onZoom({ fromMs: self.posToVal(left, "x"), toMs: self.posToVal(left + width, "x") });
      self.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    };
    const options: uPlot.Options = {
      width,
      height: height + (hasTimeAxis ? AXIS_HEIGHT : 0),
      padding: [6, 24, hasTimeAxis ? 0 : 6, 0],
      legend: { show: false },
      cursor: { y: false, sync: { key: "trace" }, drag: { setScale: false } },
      scales: {
        x: { time: false, range: () => [latest.current.span.fromMs, latest.current.span.toMs] },
        y: digital ? { range: [0, 1] } : {},
      },
      axes: [
        {
          ...axis,
          space: 90,
          size: hasTimeAxis ? AXIS_HEIGHT : 0,
          values: (_, at) => (hasTimeAxis ? at.map(seconds) : []),
        },
        {
          ...axis,
          size: 64,
          values: (_, at) => at.map((value) => short(value, 7)),
          ...(digital && { splits: [0, 1] }),
        },
      ],
      series: [
        {},
        {
          stroke: css(colour),
          width: 1.5,
          ...(digital && {
            paths: uPlot.paths.stepped?.({ align: 1 }),
            fill: `${css(colour)}33`,
            points: { show: false },
          }),
        },
      ],
      hooks: { setCursor: [showValue], setSelect: [zoomToSelection] },
    };
    const made = new uPlot(options, latest.current.points, host.current ?? undefined);
    made.over.addEventListener("wheel", (event) => onWheel(event, made, latest.current), { passive: false });
    made.over.addEventListener("dblclick", () => latest.current.onZoom(undefined));
    plot.current = made;
    return () => made.destroy();
  }, [theme, width, height, hasTimeAxis, digital, colour]);

  // The points at hand are stretched at once, and finer ones follow.
  useLayoutEffect(() => plot.current?.setData(points), [points, span.fromMs, span.toMs]);

  return (
    <div class="lane" data-from={span.fromMs} data-to={span.toMs}>
      <p>
        <b>{name}</b>
        <output ref={readout} />
      </p>
      <div ref={host} />
    </div>
  );
}
