import { type ScaleLinear, scaleLinear } from "d3-scale";
import { FONT_FAMILY } from "../../common/png.ts";
import { escapeXml } from "../../common/xml.ts";
import { figure } from "../format.ts";
import { spanOf } from "../recording.ts";
import { gapEnds, samplePeriod } from "../sampling.ts";
import { arrange, type Curve, type Panel } from "./layout.ts";
import { thin } from "./thin.ts";

type Scale = ScaleLinear<number, number>;

const WIDTH = 1000;
const LEFT = 84;
const RIGHT = WIDTH - 24;
const LINE = 18;
const CHARACTER = 7.4;
/** A taller picture would be scaled down until nobody can read it. */
const MAX_HEIGHT = 1500;
/** Told apart with any colour vision. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#56b4e9", "#5d3a9b", "#444444"];

const pixel = (value: number): number => Math.round(value * 10) / 10;

function text(x: number, y: number, content: string, attributes = ""): string {
  return `<text x="${pixel(x)}" y="${pixel(y)}" ${attributes}>${escapeXml(content)}</text>`;
}

/** Panels for analog signals above lanes for digital ones, on one time axis. */
export function plotSvg(title: string, curves: Curve[]): string {
  const spans = curves.map(({ signal, shiftMs = 0 }) => ({ ...spanOf([signal]), shiftMs }));
  const fromMs = Math.min(...spans.map((span) => span.fromMs + span.shiftMs));
  const toMs = Math.max(fromMs + 1, ...spans.map((span) => span.toMs + span.shiftMs));
  const x = scaleLinear([fromMs, toMs], [LEFT, RIGHT]);
  const panels = arrange(curves);
  const analogHeight = Math.max(90, Math.min(300, 480 / panels.filter(({ digital }) => !digital).length));

  const parts: string[] = [];
  let top = 34;
  let drawn = 0;
  for (const panel of panels) {
    if (top > MAX_HEIGHT) break;
    const colours = panel.curves.map(() => COLOURS[drawn++ % COLOURS.length] as string);
    const legend = drawLegend(panel, colours, top);
    const bottom = legend.bottom + (panel.digital ? 28 : analogHeight);
    parts.push(legend.svg, drawPanel(panel, colours, x, legend.bottom, bottom));
    top = bottom + 8;
  }
  const heading = drawn < curves.length ? `${title} (${drawn} of ${curves.length} signals)` : title;
  const height = Math.ceil(top + 38);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" font-family="${FONT_FAMILY}" font-size="12" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>${text(LEFT, 22, heading, 'font-size="15"')}
${parts.join("\n")}${drawTimeAxis(x, top)}</svg>`;
}

const dashes = (curve: Curve | undefined): string => (curve?.over ? 'stroke-dasharray="6 3"' : "");

function drawLegend({ curves }: Panel, colours: string[], top: number): { svg: string; bottom: number } {
  let [left, base, svg] = [LEFT, top + 12, ""];
  for (const [n, curve] of curves.entries()) {
    const label = curve.label.length > 110 ? `…${curve.label.slice(-109)}` : curve.label;
    const width = 44 + label.length * CHARACTER;
    if (left > LEFT && left + width > RIGHT) [left, base] = [LEFT, base + LINE];
    svg += `<path d="M${left} ${base - 4}h20" stroke="${colours[n]}" stroke-width="3" ${dashes(curve)}/>`;
    svg += text(left + 26, base, label);
    left += width;
  }
  return { svg, bottom: base + 6 };
}

function drawPanel(panel: Panel, colours: string[], x: Scale, top: number, bottom: number): string {
  const margin = (panel.max - panel.min) / 20 || Math.abs(panel.max) / 20 || 1;
  const y = panel.digital
    ? scaleLinear([0, 1], [bottom - 5, top + 5])
    : scaleLinear([panel.min - margin, panel.max + margin], [bottom, top]);
  const levels = panel.digital ? [0, 1] : y.ticks(Math.round((bottom - top) / 40) + 1);
  const grid = [
    ...x.ticks(10).map((time) => `M${pixel(x(time))} ${top}V${bottom}`),
    ...levels.map((level) => `M${LEFT} ${pixel(y(level))}H${RIGHT}`),
  ];
  const label = (level: number): string => (Math.abs(level) >= 1e10 ? level.toExponential(3) : figure(level, 9));
  return [
    `<path d="${grid.join("")}" stroke="#e4e4e4"/>`,
    `<rect x="${LEFT}" y="${top}" width="${RIGHT - LEFT}" height="${bottom - top}" fill="none" stroke="#999"/>`,
    ...levels.map((level) => text(LEFT - 6, y(level) + 4, label(level), 'text-anchor="end"')),
    ...panel.curves.map((curve, n) => {
      const style = `fill="none" stroke="${colours[n]}" stroke-width="1.5" stroke-linejoin="bevel" ${dashes(curve)}`;
      return `<path d="${pathOf(curve, x, y)}" ${style}/>`;
    }),
  ].join("");
}

/** A variable holds its value until the next cycle, so lines go in steps. They break at gaps and at NaN. */
function pathOf({ signal, shiftMs = 0 }: Curve, x: Scale, y: Scale): string {
  const { times, values } = signal;
  const [origin, perMs] = [x(shiftMs), x(1) - x(0)];
  const columnOf = (time: number): number => origin + time * perMs;
  const afterGap = gapEnds(times, samplePeriod(times));
  let path = "";
  let joined = false;
  for (const i of thin(signal, columnOf)) {
    const [time, value] = [times[i] as number, values[i] as number];
    const [across, up] = [pixel(columnOf(time)), pixel(y(value))];
    if (Number.isFinite(value)) {
      path += joined && !afterGap.has(i) ? `H${across}V${up}` : `M${across - 1} ${up}h1`;
    }
    joined = Number.isFinite(value);
  }
  return path;
}

function drawTimeAxis(x: Scale, top: number): string {
  const [unit, perUnit] = (x.domain()[1] as number) >= 2000 ? ["s", 1000] : ["ms", 1];
  const centred = 'text-anchor="middle"';
  const labels = x.ticks(10).map((time) => text(x(time), top + 8, figure(time / perUnit, 9), centred));
  return labels.join("") + text((LEFT + RIGHT) / 2, top + 28, `Time (${unit})`, centred);
}
