import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import type { Figure } from "./measure.ts";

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

function row(figure: Figure): string {
  const { name, unit, ours, other } = figure;
  const { ratio, goal, met } = verdict(figure);
  const compared = other ? `${other.name}: ${round(other.value)} ${unit}` : "";
  return `| ${name} | ${round(ours)} ${unit} | ${compared} | ${ratio} | ${goal}${met ? "" : " **missed**"} |`;
}

const known = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const asked = process.argv.slice(2);
const unknown = asked.find((topic) => !known.includes(topic));
if (unknown) {
  console.error(`No benchmark is called ${unknown}. There are: ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const topic of asked.length > 0 ? asked : known) {
  const { default: measure }: { default: () => Promise<Figure[]> } = await import(`./${topic}${SUFFIX}`);
  const figures = await measure();
  console.log(`\n### ${topic}\n\n| Measure | ctrlx-mcp | Compared with | Ratio | Target |\n|---|---|---|---|---|`);
  console.log(figures.map(row).join("\n"));
}
process.exit(0);
