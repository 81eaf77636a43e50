import { join } from "node:path";
import { readSource } from "../server/common/source.ts";
import { loadSource } from "../server/iec/load.ts";
import { allObjects, type Project, type ProjectObject } from "../server/iec/model.ts";
import { compare } from "../server/iec/proof/compare.ts";
import { harnessFor } from "../server/iec/proof/harness.ts";
import { byInduction } from "../server/iec/proof/induction.ts";
import { outputsOf } from "../server/iec/proof/outputs.ts";
import type { ComparedCode } from "../server/iec/proof/pairing.ts";
import { Product } from "../server/iec/proof/product.ts";
import { prove } from "../server/iec/proof/prove.ts";
import { Model, World } from "../server/iec/proof/version.ts";
import { analyze, type ProjectAnalysis } from "../server/iec/semantics/index.ts";
import { runnable } from "../server/iec/semantics/runnable.ts";
import { onlyApplication } from "../server/iec/sim/index.ts";
import { STATEMENT_MS } from "../server/tools/proofs/statement.ts";
import { resourcesFor } from "../server/tools/proofs/z3.ts";
import { generateProject, withPlantAround } from "./generate.ts";
import { type Figure, median, time } from "./measure.ts";
import { mutantsOf } from "./mutants.ts";
import { casesIn } from "./proof-cases.ts";

const { CTRLX_MCP_CORPUS: corpus, CTRLX_MCP_PUBLIC: published } = process.env;
const CHANGES_EACH = Number(process.env.CTRLX_MCP_RUNS ?? 25);
const SEED = Number(process.env.CTRLX_MCP_FUZZ_SEED ?? 1);
const PPU = "VerifAPS+verifaps-lib/aps-rvt/examples/ppumod";
const CONVEYORS = "yatharthMogra+Mini-Conveyors-Automation/plc";
/** The solver alone may never finish, so its figure can be a lower bound. */
const WHOLE_PROGRAM_MS = 20_000;

const projectAt = async (path: string): Promise<Project> => loadSource(await readSource(path)).project;

/** As in the tools, a version is analysed with the one before it. */
function codeOf(project: Project, previous?: ProjectAnalysis): ComparedCode & { analysis: ProjectAnalysis } {
  const analysis = runnable(analyze(project, { anyLibrary: true, previous }), [], previous);
  return { application: onlyApplication(analysis), objects: project.objects, analysis };
}

async function timed(old: ComparedCode, fresh: ComparedCode, ms: number, assume: string[] = [], isOnline = true) {
  const start = performance.now();
  const comparison = await compare(old, fresh, { assume, isOnline, mostExamples: 1 }, resourcesFor(ms));
  return { ...comparison, ms: performance.now() - start };
}

async function publishedCases(folder: string): Promise<Figure[]> {
  const cases = casesIn(folder);
  const times: number[] = [];
  let wrong = 0;
  for (const { id, source, always, block, verdict } of cases) {
    const { application, objects } = codeOf(loadSource({ name: id, files: { "Main.st": source } }).project);
    const claim = { name: id, always: [always], assume: [], block };
    times.push(
      await time(
        async () =>
          (wrong += Number((await prove(application, objects, claim, resourcesFor(30_000))).verdict !== verdict)),
      ),
    );
  }
  return [
    {
      name: `Of ${cases.length} published cases, without the right verdict`,
      unit: "cases",
      ours: wrong,
      target: { atMost: 0 },
    },
    { name: "A published case, median", unit: "ms", ours: median(times) },
    { name: "A published case, slowest", unit: "ms", ours: Math.max(...times) },
  ];
}

/** Both versions whole and side by side, with nothing taken as unchanged. */
function wholeProgram(old: ComparedCode, fresh: ComparedCode): Promise<number> {
  return time(() => {
    const [before, after] = [old, fresh].map(
      ({ application, objects }) =>
        new Model(harnessFor(application, { name: "", always: [], assume: [] }), objects, true),
    ) as [Model, Model];
    const product = new Product(new World(), before, after, false);
    const system = product.prepared(outputsOf(after).map(({ name }) => ({ kind: "value", name, oldName: name })));
    return byInduction(product.world.clocks.withAnyStep(system), system.graph.TRUE, 50, resourcesFor(WHOLE_PROGRAM_MS));
  });
}

async function oneLineChangesTo(
  name: string,
  project: Project,
  grown = (one: Project) => one,
): Promise<{ figure: Figure; open: number; total: number }> {
  const old = codeOf(grown(project));
  const results = [];
  for (const mutant of mutantsOf(project, CHANGES_EACH, SEED))
    results.push(await timed(old, codeOf(grown(mutant.project), old.analysis), STATEMENT_MS));
  const [open, total] = [results.filter((result) => result.undecided.length > 0).length, results.length];
  const label = `One-line change to ${name}, median (${open} of ${total} not fully decided)`;
  return { figure: { name: label, unit: "ms", ours: median(results.map(({ ms }) => ms)) }, open, total };
}

/** The first figure is that of the first machine. */
async function oneLineChanges(machines: Record<string, Project>): Promise<Figure[]> {
  const figures: Figure[] = [];
  let [open, total] = [0, 0];
  for (const [name, project] of Object.entries(machines)) {
    const result = await oneLineChangesTo(name, project);
    figures.push(result.figure);
    [open, total] = [open + result.open, total + result.total];
  }
  return [
    ...figures,
    {
      name: `Of ${total} one-line changes, not fully decided in ${STATEMENT_MS / 1000} s`,
      unit: "%",
      ours: (100 * open) / total,
      target: { atMost: 5 },
    },
  ];
}

/** The same changes to the demo line, alone and among 3,000 more objects. `alone` is the median of the seeded ones. */
async function growth(demo: Project, alone: number): Promise<Figure[]> {
  const tidied = structuredClone(demo);
  const motor = allObjects(tidied.objects).find(({ name }) => name === "FB_Motor") as ProjectObject;
  motor.implementation = motor.implementation?.replace("xOn AND xPermit AND tDelay.Q", "tDelay.Q");
  const grown = (project: Project) => withPlantAround(project, { objects: 3000 });
  const pairOf = (before: Project, after: Project) => {
    const old = codeOf(before);
    return [old, codeOf(after, old.analysis)] as const;
  };
  const small = pairOf(demo, tidied);
  const onDemo = (await timed(...small, 30_000)).ms;
  const onLarge = (await timed(...pairOf(grown(demo), grown(tidied)), 30_000)).ms;
  const { figure } = await oneLineChangesTo("the demo line among 3,000 objects", demo, grown);
  const generated = await oneLineChangesTo("a generated plant of 3,000 objects", generateProject({ objects: 3000 }));
  const target = { within: 2 };
  return [
    { ...figure, other: { name: "the demo line alone", value: alone }, target },
    generated.figure,
    {
      name: "The walkthrough's change among 3,000 objects",
      unit: "ms",
      ours: onLarge,
      other: { name: "the demo line alone", value: onDemo },
      target,
    },
    {
      name: "The walkthrough's change to the demo line",
      unit: "ms",
      ours: onDemo,
      other: {
        name: `the solver on the whole program, cut off at ${WHOLE_PROGRAM_MS / 1000} s`,
        value: await wholeProgram(...small),
      },
      target: { faster: 10 },
    },
  ];
}

async function pickAndPlace(folder: string): Promise<Figure[]> {
  const start = performance.now();
  const [old, fresh] = await Promise.all(
    ["Scenario3v1_Final.xml", "Scenario5v1_Final.xml"].map(async (file) =>
      codeOf(await projectAt(join(folder, PPU, "03_05", file))),
    ),
  );
  const { same, differs, undecided } = await timed(
    old as ComparedCode,
    fresh as ComparedCode,
    60_000,
    ["Sensor_MagazinCapacitiveSensor"],
    false,
  );
  if (differs.length + undecided.length > 0) throw new Error("The two scenarios were not shown to be the same.");
  const other = { name: "VerifAPS with paired blocks, as published from another machine", value: 7000 };
  return [
    {
      name: `Pick-and-Place Unit, scenario 3 against 5, ${same.length} outputs`,
      unit: "ms",
      ours: performance.now() - start,
      other,
      target: { faster: 1 },
    },
  ];
}

/** `CTRLX_MCP_CORPUS` and `CTRLX_MCP_PUBLIC` name folders with other people's code. Without them, those rows are left out. */
export default async function (): Promise<Figure[]> {
  const demo = await projectAt("examples/demo-line");
  const machines: Record<string, Project> = {
    "the demo line": demo,
    "the heat pump": await projectAt("examples/heat-pump/plc"),
  };
  if (published) {
    machines["the Pick-and-Place Unit"] = await projectAt(join(published, PPU, "03_05/Scenario5v1_Final.xml"));
    // Its code calls the list in this file GVL.
    const { "global_vars.st": globals = "", ...files } = (await readSource(join(published, CONVEYORS))).files;
    machines["Mini-Conveyors"] = loadSource({ name: "Conveyors", files: { ...files, "GVL.st": globals } }).project;
  }
  const largest = published && (await projectAt(join(published, PPU, "12_13/Scenario13_Final.xml")));
  const known = [...(published ? await pickAndPlace(published) : []), ...(corpus ? await publishedCases(corpus) : [])];
  const seeded = await oneLineChanges(machines);
  return [
    ...known,
    ...seeded,
    ...(largest ? [(await oneLineChangesTo("the unit's largest scenario", largest)).figure] : []),
    ...(await growth(demo, (seeded[0] as Figure).ours)),
  ];
}
