import { groupedBy } from "../../common/groups.ts";
import { OutOfTime } from "../cycle/index.ts";
import type { Task } from "../model.ts";
import type { Application } from "../semantics/analysis.ts";
import { relianceLines, relianceOn } from "../semantics/reliance.ts";
import { APPLICATION } from "./application.ts";
import type { Difference } from "./difference.ts";
import { LIMITS } from "./focus.ts";
import { isCall } from "./library-calls.ts";
import { doubtAboutChange } from "./online-change.ts";
import { type ComparedCode, GAP, laidOut, NEW_STOPS, type Pairing } from "./pairing.ts";
import { type Aspect, Product } from "./product.ts";
import { checkAssumptions } from "./prove.ts";
import { assumptionsOf, hmiSuspectsIn, restsOnSealed } from "./question.ts";
import { NEW_STOP, Settlement } from "./settlement.ts";
import { type Resources, share, timeLeft } from "./solver.ts";
import type { System } from "./system.ts";

export interface CompareOptions extends Pairing {
  /** Working out an example takes time. Differences past this many only get their names. */
  mostExamples?: number;
}

export interface Comparison {
  same: { name: string }[];
  differs: Difference[];
  undecided: { name: string; reason: string }[];
  /** Variables that the code writes. If something outside writes one too, outputs in `same` may differ. */
  sameUnlessWritten: string[];
  /** The conditions that the caller gave. They are judged on the new version. */
  assumed: string[];
  renamed: { from: string; to: string }[];
  assumptions: string[];
}

const WIDENING = 8;
/** The time is shared between two attempts only if each gets this much. */
const LEAST_ATTEMPT_MS = 8000;

/** Sorts the outputs of two versions into those that are the same for all inputs and all time, and the others. */
export async function compare(
  old: ComparedCode,
  fresh: ComparedCode,
  options: CompareOptions,
  resources: Resources,
): Promise<Comparison> {
  let { limits = LIMITS } = options;
  let best: Comparison | undefined;
  try {
    // What sealed blocks leave undecided is tried again with more of them open.
    for (; ; limits = { ...limits, near: limits.near * WIDENING }) {
      const { comparison, mayWiden } = await compareWithin(old, fresh, { ...options, limits }, resources);
      if (!best || comparison.undecided.length < best.undecided.length) best = comparison;
      if (best.undecided.length === 0 || !mayWiden) return best;
    }
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    const undecided = [{ name: APPLICATION, reason: error.message }];
    const nothing = { same: [], differs: [], sameUnlessWritten: [], renamed: [], assumptions: [] };
    return best ?? { ...nothing, undecided, assumed: options.assume };
  }
}

async function compareWithin(
  old: ComparedCode,
  fresh: ComparedCode,
  options: CompareOptions,
  resources: Resources,
): Promise<{ comparison: Comparison; mayWiden: boolean }> {
  const start = performance.now();
  const { product, settlement, evident } = laidOut(old, fresh, options, resources);
  const layoutMs = performance.now() - start;
  const canBeMet = await checkAssumptions(product.fresh, options.assume, share(resources, 0.3));
  const system = product.prepared(settlement.affected);
  const hasSealed = restsOnSealed(system, product.versions);
  if (hasSealed && timeLeft(resources) > 2 * LEAST_ATTEMPT_MS) settlement.shorten(0.5);
  await settlement.run(layoutMs);

  const shown = differencesIn(product, settlement, options.mostExamples);
  const doubt = canBeMet
    ? doubtAbout(product, settlement, options)
    : "It was not found whether the assumptions can be met.";
  const same = settlement.sameNames().map((name) => ({ name }));
  // With no output to carry the doubt, the application does, unless it is known to stop.
  const doubted = same.length > 0 || settlement.differs(NEW_STOPS) ? same : [{ name: APPLICATION }];
  const open = new Map(
    [...settlement.reasons]
      .filter(([aspect]) => aspect.kind === "value" && !settlement.differs(aspect))
      .map(([aspect, reason]) => [settlement.nameOf(aspect), reason]),
  );
  const isReasoned = !doubt && same.length > 0;
  const comparison: Comparison = {
    same: doubt ? [] : same,
    differs: [...shown, ...evident, ...watchdogChanges(old.application, fresh.application)],
    undecided: [
      ...[...open].map(([name, reason]) => ({ name, reason })),
      ...(doubt ? doubted.map(({ name }) => ({ name, reason: doubt })) : []),
    ],
    sameUnlessWritten: isReasoned ? await provisosFor(product, settlement, system, options, resources) : [],
    assumed: options.assume,
    renamed: product.renames.found,
    assumptions: [
      ...options.assume.map((text) => `At the end of every cycle of the new version: ${text}`),
      options.isOnline
        ? "The new version starts cold, or takes over from the old one before any cycle, as in an online change."
        : "Both versions start cold.",
      "Both get the same inputs at the same times, and libraries answer the same calls alike.",
      ...assumptionsOf(system, product.versions, settlement.cycleMs).filter(
        (sentence) => !sentence.includes("runtime_errors"),
      ),
      ...(shown.length > 0 && product.fresh.model.cycle.sealed.size > 0
        ? [
            "An example ran without the code that its output does not depend on. That code does not stop the application.",
          ]
        : []),
      ...(shown.length > 0
        ? relianceLines(relianceOn(new Set(product.fresh.model.cycle.calls.map(({ callee }) => callee))))
        : []),
    ],
  };
  // Another attempt lays out more, and then has to set the simulator up.
  return { comparison, mayWiden: hasSealed && timeLeft(resources) > 3 * layoutMs };
}

const watchdogText = ({ watchdog }: Task): string =>
  watchdog ? `${watchdog.timeMs} ms with sensitivity ${watchdog.sensitivity}` : "off";

/** The model has no run times, but a watchdog decides whether a slow cycle stops the application. */
const watchdogChanges = (old: Application, fresh: Application): Difference[] =>
  fresh.tasks.flatMap(({ name, task }, index) => {
    const before = (old.tasks.find((other) => other.name === name) ?? old.tasks[index])?.task;
    const [from, to] = [watchdogText(before ?? task), watchdogText(task)];
    return from === to ? [] : { name, summary: `its watchdog goes from ${from} to ${to}` };
  });

/** A task's name does not matter, and its priority only beside the others. */
const schedulingOf = ({ tasks }: Application): string =>
  tasks
    .toSorted((a, b) => a.task.priority - b.task.priority)
    .map(({ name, task }) => [tasks.length > 1 && name, task.kind, task.intervalMs])
    .join(";")
    .toLowerCase();

/** Those that a run has shown, one for each name. */
function differencesIn(
  product: Product,
  settlement: Settlement,
  mostExamples = Number.POSITIVE_INFINITY,
): Difference[] {
  const { examples } = settlement;
  const groups = groupedBy(examples.found.keys(), (aspect) =>
    aspect.kind === "value" ? settlement.nameOf(aspect) : aspect,
  );
  return [...groups.values()].map(([first], index) => {
    const aspect = first as Aspect;
    const name = settlement.nameOf(aspect);
    if (index >= mostExamples) return { name, summary: "it differs" };
    const told = examples.told(aspect);
    return isCall(product, aspect) ? { ...told, name, summary: `with ${told.name} ${told.summary}` } : told;
  });
}

/** Why no output can be called the same. */
function doubtAbout(
  { versions, old, fresh }: Product,
  settlement: Settlement,
  { isOnline }: Pairing,
): string | undefined {
  const { reasons } = settlement;
  const [before, after] = versions.map(({ model }) => schedulingOf(model.harness.application));
  if (before !== after) return "The tasks run at other times or in another order, and that is not compared.";
  if (settlement.differs(NEW_STOPS)) return NEW_STOP;
  const ofChange = isOnline && doubtAboutChange(old.model.cycle, fresh.model.cycle);
  if (ofChange) return ofChange;
  if (reasons.has(GAP) || !reasons.has(NEW_STOPS)) return reasons.get(GAP);
  return `It is open whether the new version can stop where the old one runs. ${reasons.get(NEW_STOPS)}`;
}

/**
 * A proof may have used that some state is never reached, which an HMI could bring about all the same. So what the
 * solver found to be the same is compared again, with such variables written from outside. Gives those that matter.
 */
async function provisosFor(
  { old, fresh, world, versions }: Product,
  { affected, same }: Settlement,
  system: System,
  { isOnline }: CompareOptions,
  resources: Resources,
): Promise<string[]> {
  const reasoned = affected.filter((aspect) => same.has(aspect));
  const suspects = reasoned.length > 0 ? hmiSuspectsIn(system, versions) : [];
  if (suspects.length === 0) return [];
  const keys = new Set(suspects.map(({ key }) => key));
  const again = new Settlement(
    new Product(world, old.model, fresh.model, isOnline, keys),
    reasoned,
    isOnline,
    resources,
  );
  // The solver is loaded by now, and mostly answers as it did before.
  await again.settleByLogic(false, share(resources, 0.2));
  await again.run();
  const runs = [...again.examples.found.keys()].map((aspect) => again.examples.shortest(aspect).schedule);
  const written = runs.flat().flatMap(({ changes }) => [...changes.keys()].map(({ name }) => name));
  const guilty = suspects.filter(({ name }) => written.includes(name));
  const isTraced = again.reasons.size === 0 && (guilty.length > 0 || runs.length === 0);
  return [...new Set((isTraced ? guilty : suspects).map(({ name }) => name))];
}
