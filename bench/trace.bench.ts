import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Session } from "../server/tools/session.ts";
import { type Figure, race } from "./measure.ts";

/** A noisy step response and a pulse train, as the IDE saves them. */
function recording(samples: number): string {
  const step = samples / 10;
  const signals: [string, number, (i: number) => number][] = [
    ["GVL.rValve", 15, (i) => (i < step ? 20 : 35)],
    ["GVL.rLevel", 15, (i) => 40 + 12 * (1 - Math.exp(Math.min(0, (step * 1.2 - i) / step))) + Math.sin(i * i) / 10],
    ["GVL.xPump", 0, (i) => Number(i % 5000 < 900)],
  ];
  const blocks = signals.map(([name, type, value], n) => {
    const rows = Array.from({ length: samples }, (_, i) => `; ${i}; ${value(i)}`);
    return `${n}.Variable; ${name}\n${n}.Class; ${type}\n${n}.Data; \n${rows.join("\n")}\n`;
  });
  return `[key]; [value]\nFlags; 16\n${blocks.join("")}`;
}

export default async function measure(): Promise<Figure[]> {
  const home = await mkdtemp(join(tmpdir(), "ctrlx-bench-"));
  await writeFile(join(home, "small.csv"), recording(100_000));
  await writeFile(join(home, "large.csv"), recording(1_000_000));
  const session = new Session({ env: { CTRLX_MCP_HOME: home }, cwd: home });
  let replyBytes = 0;
  const analyze = (file: string) => async () => {
    const { text, error } = await session.reply("trace_analyze", { file, input: "rValve", output: "rLevel" });
    if (error) throw error;
    replyBytes = Buffer.byteLength(text);
  };
  const { small, large } = await race({ small: analyze("small.csv"), large: analyze("large.csv") }, { rounds: 3 });
  await rm(home, { recursive: true });
  return [
    {
      name: "Read, analyse and plot 3 signals of 1,000,000 samples",
      unit: "ms",
      ours: large,
      other: { name: "100,000", value: small },
      target: { within: 12 },
    },
    { name: "Text of that reply", unit: "bytes", ours: replyBytes, target: { atMost: 4096 } },
  ];
}
