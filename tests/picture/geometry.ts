import { readFileSync } from "node:fs";
import { Resvg } from "@resvg/resvg-wasm";
import { FONT_FAMILY, svgToPng } from "../../server/common/png.ts";
import { escapeXml, type XmlElement } from "../../server/common/xml.ts";
import { packagePath } from "../../server/package.ts";

await svgToPng('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>');
const font = { fontBuffers: [readFileSync(packagePath("dist/DejaVuSans.ttf"))], defaultFontFamily: FONT_FAMILY };

function inkWidth(text: string): number {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><text font-size="100">${escapeXml(text)}</text></svg>`;
  const renderer = new Resvg(svg, { font });
  const { width } = renderer.getBBox()!;
  renderer.free();
  return width / 100;
}

// Measured on the font that ships, and so independent of the layout's own table.
const advances = new Map<string, number>();
const bars = inkWidth("||");
function advance(character: string): number {
  if (!advances.has(character)) advances.set(character, inkWidth(`|${character}|`) - bars);
  return advances.get(character)!;
}

interface Area {
  what: string;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

function areaOf({ name, attributes, text }: XmlElement): Area {
  const [x, y, x1, y1, x2, y2, width, height, size] = "x y x1 y1 x2 y2 width height font-size"
    .split(" ")
    .map((key) => Number(attributes[key]));
  if (name === "rect") return { what: "a box", left: x, top: y, right: x + width, bottom: y + height };
  if (name === "line") {
    const [left, right, top, bottom] = [Math.min(x1, x2), Math.max(x1, x2), Math.min(y1, y2), Math.max(y1, y2)];
    return { what: `the wire at ${x1},${y1}`, left, right, top, bottom };
  }
  const length = [...text].reduce((sum, character) => sum + advance(character), 0) * size;
  const left = x - length * ({ middle: 0.5, end: 1 }[attributes["text-anchor"]] ?? 0);
  return { what: `"${text}"`, left, right: left + length, top: y - size * 0.76, bottom: y + size * 0.24 };
}

const meet = (a: Area, b: Area) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const holds = (a: Area, b: Area) => a.left <= b.left && a.right >= b.right && a.top <= b.top && a.bottom >= b.bottom;

/** Clipped text, and whatever overlaps: texts, boxes, and wires that cross or run backwards. */
export function flaws(picture: XmlElement): string[] {
  const of = (name: string) => picture.children.filter((shape) => shape.name === name);
  const texts = of("text").map(areaOf);
  const wires = of("line").map(areaOf);
  const boxes = of("rect").flatMap((shape) => (shape.attributes.stroke ? areaOf(shape) : []));
  const { width, height } = picture.attributes;
  const page = { what: "", left: 0, top: 0, right: Number(width), bottom: Number(height) };
  const clashes = (some: Area[], others: Area[], test = meet) =>
    some.flatMap((a) => others.flatMap((b) => (a !== b && test(a, b) ? `${a.what} meets ${b.what}` : [])));
  return [
    ...[...texts, ...wires, ...boxes].flatMap((area) => (holds(page, area) ? [] : `${area.what} is clipped`)),
    ...of("line").flatMap(({ attributes: { x1, x2 } }) =>
      x1 && Math.abs(+x1 - +x2) > 16 && +x2 < +x1 ? "a wire runs back" : [],
    ),
    ...clashes(texts, [...texts, ...wires]),
    ...clashes(boxes, [...boxes, ...wires]),
    ...clashes(wires, wires),
    ...clashes(boxes, texts, (box, text) => meet(box, text) && !holds(box, text)),
  ];
}
