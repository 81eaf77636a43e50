import { mkdir, readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { svgToPng } from "../common/png.ts";
import { prune } from "../common/prune.ts";
import { writeWhole } from "../common/write-whole.ts";
import type { Curve } from "./plot/layout.ts";
import { plotSvg } from "./plot/svg.ts";

const KEPT_PLOTS = 300;

async function folder(home: string, name: "traces" | "plots"): Promise<string> {
  await mkdir(join(home, name), { recursive: true, mode: 0o700 });
  return join(home, name);
}

/** Starts with the time, so that names sort by age. */
function fileStem(title: string): string {
  return `${new Date().toISOString().replace(/[:.]/g, "-")}_${title.replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(-60)}`;
}

/** A file's name without the time that `fileStem` has put before it, and without its extension. */
export function titleOf(file: string): string {
  return basename(file).replace(/^[\dT-]+Z_|\.\w+$/g, "");
}

/** Keeps a recording's table in the state folder and returns its path. */
export async function storeTable(home: string, title: string, csv: string): Promise<string> {
  const file = join(await folder(home, "traces"), `${fileStem(title)}.csv`);
  await writeWhole(file, csv);
  return file;
}

/** Paths of the stored tables, newest first. */
export async function storedTables(home: string): Promise<string[]> {
  const traces = await folder(home, "traces");
  const names = (await readdir(traces)).filter((name) => name.endsWith(".csv"));
  return names
    .sort()
    .reverse()
    .map((name) => join(traces, name));
}

export async function storePlot(home: string, title: string, curves: Curve[]): Promise<string> {
  const plots = await folder(home, "plots");
  const file = join(plots, `${fileStem(title)}.png`);
  await writeWhole(file, await svgToPng(plotSvg(title, curves)), { fsync: false });
  await prune(plots, KEPT_PLOTS);
  return file;
}
