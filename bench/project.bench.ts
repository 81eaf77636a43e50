import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { allObjects, type Project } from "../server/iec/model.ts";
import type { Access } from "../server/project/access.ts";
import { isCode } from "../server/project/entry.ts";
import { readProject } from "../server/project/snapshot.ts";
import { Session } from "../server/tools/session.ts";
import { type Comparison, startComparison } from "./baseline/index.ts";
import { generateProject } from "./generate.ts";
import { type Figure, race, time } from "./measure.ts";

/** The baseline takes minutes for a large project, so it reads this many objects, and the rest is extrapolated. */
const SAMPLE = 100;

function accessTo({ ide }: Comparison, home: string): Access {
  const states = new Map<unknown, unknown>();
  return {
    ide,
    home,
    oneShot: false,
    notice() {},
    state<T>(create: (home: string) => T): T {
      if (!states.has(create)) states.set(create, create(home));
      return states.get(create) as T;
    },
  };
}

async function measureOn(label: string, project: Project | string): Promise<{ figures: Figure[]; first: number }> {
  const comparison = await startComparison({ project, clock: "manual" });
  const { virtual, ide, baseline, env } = comparison;
  const home = await mkdtemp(join(tmpdir(), "ctrlx-bench-"));
  const session = new Session({ env, cwd: home });
  try {
    const objects = allObjects(virtual.project().objects);
    const code = objects.filter(isCode);
    const size = code.reduce(
      (sum, { declaration = "", implementation = "" }) => sum + Buffer.byteLength(declaration + implementation),
      0,
    );
    const access = accessTo(comparison, home);
    await virtual.counters();
    const first = await time(() => readProject(access));
    const { calls, longestHoldMs } = await virtual.counters();
    const sample = code.filter((_, at) => at % Math.ceil(code.length / SAMPLE) === 0);
    const sampled = await time(async () => {
      for (const { path } of sample) await baseline.call("get_pou", { path });
    });

    const texts = code.filter(({ language, kind }) => language === "st" && kind !== "accessor");
    const { path, implementation } = texts[texts.length >> 1] ?? { path: "" };
    virtual.engineer.edit(path, { implementation: `${implementation}\n// edited` });
    const crossed = () => ide.traffic.bytesSent + ide.traffic.bytesReceived;
    const before = crossed();
    const again = await time(() => readProject(access));
    const share = (100 * (crossed() - before)) / size;

    let edits = 0;
    const times = await race({
      read: () => session.run("get_pou", { path }),
      old: () => baseline.call("get_pou", { path }),
      write: () => session.run("set_pou", { path, implementation: `${implementation}\n// ${edits++}` }),
    });
    const figures: Figure[] = [
      {
        name: "first snapshot",
        unit: "ms",
        ours: first,
        other: { name: `a get_pou per object (from ${sample.length})`, value: (sampled * code.length) / sample.length },
        target: { faster: 10 },
      },
      { name: "snapshot after one edit", unit: "ms", ours: again },
      { name: "bytes after one edit", unit: "% of the code", ours: share, target: { atMost: 1 } },
      { name: "scripting calls per object", unit: "calls", ours: calls / objects.length, target: { atMost: 10 } },
      { name: "longest hold of the UI thread", unit: "ms", ours: longestHoldMs, target: { atMost: 100 } },
      { name: "get_pou", unit: "ms", ours: times.read, other: { name: "the old get_pou", value: times.old } },
      { name: "set_pou with journal and findings", unit: "ms", ours: times.write },
    ];
    return { figures: figures.map((figure) => ({ ...figure, name: `${figure.name}, ${label}` })), first };
  } finally {
    session.close();
    await comparison.stop();
    await rm(home, { recursive: true, force: true });
  }
}

export default async function measure(): Promise<Figure[]> {
  const small = await measureOn("300 objects", generateProject({ objects: 300 }));
  const large = await measureOn("3,000 objects", generateProject({ objects: 3000 }));
  const figures: Figure[] = [
    ...small.figures,
    ...large.figures,
    {
      name: "first snapshot, 3,000 objects",
      unit: "ms",
      ours: large.first,
      other: { name: "300 objects", value: small.first },
      target: { within: 12 },
    },
  ];
  const corpus = process.env.CTRLX_MCP_CORPUS;
  for (const name of corpus ? ["library_sp16_unitest", "project_sp21_home_automation"] : []) {
    figures.push(...(await measureOn(name, join(corpus ?? "", "plcopen", `${name}.xml`))).figures);
  }
  return figures;
}
