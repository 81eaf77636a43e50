import { readFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { packagePath } from "../package.ts";

/** The one font that ships with the package. Text in any other would vanish from a PNG. */
export const FONT_FAMILY = "DejaVu Sans";

let font: Promise<Buffer> | undefined;

async function start(): Promise<Buffer> {
  // V8 would optimise much of the renderer during the first picture: 0.3 s and 60 MB, which a command's exit waits for.
  setFlagsFromString("--wasm-tiering-budget=200000000");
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
