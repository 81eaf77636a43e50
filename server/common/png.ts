import { readFile } from "node:fs/promises";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { packagePath } from "../package.ts";

/** The one font that ships with the package. Text in any other would vanish from a PNG. */
export const FONT_FAMILY = "DejaVu Sans";

let font: Promise<Buffer> | undefined;

async function start(): Promise<Buffer> {
  await initWasm(readFile(packagePath("dist/index_bg.wasm")));
  return readFile(packagePath("dist/DejaVuSans.ttf"));
}

export async function svgToPng(svg: string): Promise<Buffer> {
  font ??= start();
  const renderer = new Resvg(svg, { font: { fontBuffers: [await font], defaultFontFamily: FONT_FAMILY } });
  const image = renderer.render();
  try {
    return Buffer.from(image.asPng());
  } finally {
    // WebAssembly memory is beyond the garbage collector's reach.
    image.free();
    renderer.free();
  }
}
