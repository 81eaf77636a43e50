import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import type { Choices, Figure, Table } from "./measure.ts";

type Benchmark = { default(): Promise<Figure[]> } | { tables(choices: Choices): AsyncIterable<Table> };

const SUFFIX = ".bench.ts";

const round = (value: number): string => String(value >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));

function verdict({ ours, other, target }: Figure): { ratio: string; goal: string; met: boolean } {
  const cost = other ? ours / other.value : Number.NaN;
  const faster = `${round(1 / cost)}x faster`;
  const asMuch = other ? `${round(cost)}x` : "";
  if (!target) return { ratio: asMuch, goal: "", met: true };
  if ("faster" in target) return { ratio: faster, goal: `${target.faster}x faster`, met: 1 / cost >= target.faster };
  if ("within" in target) return { ratio: asMuch, goal: `within ${target.within}x`, met: cost <= target.within };
  return { ratio: asMuch, goal: `at most ${target.atMost}`, met: ours <= target.atMost };
}

function row(figure: Figure): string[] {
  const { name, unit, ours, other } = figure;
  const { ratio, goal, met } = verdict(figure);
  const compared = other ? `${other.name}: ${round(other.value)} ${unit}` : "";
  return [name, `${round(ours)} ${unit}`, compared, ratio, `${goal}${met ? "" : " **missed**"}`];
}

function print({ title, head, rows }: Table): void {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  console.log([`\n### ${title}\n`, line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n"));
}

const known = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const words = { type: "string", multiple: true } as const;
const { positionals: asked, values: choices } = parseArgs({
  allowPositionals: true,
  options: { project: words, tool: words, face: words, requests: { type: "boolean" } },
});
const unknown = asked.find((topic) => !known.includes(topic));
if (unknown) {
  console.error(`No benchmark is called ${unknown}. There are: ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const topic of asked.length > 0 ? asked : known) {
  const benchmark: Benchmark = await import(`./${topic}${SUFFIX}`);
  if ("tables" in benchmark) {
    for await (const table of benchmark.tables(choices)) print(table);
  } else {
    const head = ["Measure", "ctrlx-mcp", "Compared with", "Ratio", "Target"];
    print({ title: topic, head, rows: (await benchmark.default()).map(row) });
  }
}
process.exit(0);
