import { counted } from "../../common/wording.ts";
import type { ProjectObject, Task } from "../model.ts";
import type { Application } from "../semantics/analysis.ts";
import { typeName } from "../semantics/types.ts";
import { type Classes, statesThatStartAlike } from "./correspondence.ts";
import { decide } from "./decide.ts";
import type { Difference } from "./difference.ts";
import { Examples } from "./examples.ts";
import { sortOf } from "./graph.ts";
import { harnessFor } from "./harness.ts";
import { deviceNames, isCall } from "./library-calls.ts";
import { outputsOf } from "./outputs.ts";
import { type Aspect, Product } from "./product.ts";
import { checkAssumptions } from "./prove.ts";
import { assumptionsOf, hmiSuspectsIn, obstacleIn, prepared, timingOf } from "./question.ts";
import { wiringOf } from "./renames.ts";
import { isPlain } from "./roles.ts";
import type { Search } from "./search.ts";
import { type Resources, share, timeLeft } from "./solver.ts";
import type { System } from "./system.ts";
import { Model, World } from "./version.ts";

export interface ComparedCode {
  application: Application;
  objects: readonly ProjectObject[];
}

export interface CompareOptions {
  assume: string[];
  /** The new version may also take over from the running old one, as in an online change. */
  isOnline: boolean;
}

export interface Comparison {
  same: { name: string }[];
  differs: Difference[];
  undecided: { name: string; reason: string }[];
  /** Variables that the code writes. If something outside writes one too, outputs in `same` may differ. */
  sameUnlessWritten: string[];
  renamed: { from: string; to: string }[];
  assumptions: string[];
}

const APPLICATION = "the application";
const OTHER_CALL = "It is library code that is not followed, and it may now be called with other values.";
const SHORT_TURN_MS = 1500;
/** In less time the solver gets nowhere. */
const LEAST_TURN_MS = 300;

/** Sorts the outputs of two versions into those that are the same for all inputs and all time, and the others. */
export async function compare(
  old: ComparedCode,
  fresh: ComparedCode,
  options: CompareOptions,
  resources: Resources,
): Promise<Comparison> {
  const modelOf = ({ application, objects }: ComparedCode, assume: string[]) =>
    new Model(harnessFor(application, { name: "", always: [], assume }), objects, true);
  const product = new Product(new World(), modelOf(old, []), modelOf(fresh, options.assume), options.isOnline);
  return new Comparer(product, options, resources).run();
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

class Comparer {
  private readonly same: Aspect[] = [];
  private readonly reasons = new Map<Aspect, string>();
  private readonly evident: Difference[] = [];
  private readonly aspects: Aspect[];
  /** Those whose formulas differ. */
  private readonly affected: Aspect[];
  private readonly examples: Examples;
  private readonly devices: Map<Aspect, string>;
  private announced = "";
  private cycleMs: number | undefined;

  constructor(
    private readonly product: Product,
    private readonly options: CompareOptions,
    private readonly resources: Resources,
    only?: Aspect[],
  ) {
    const kinds = ["gap", "new_stops", "old_stops"] as const;
    this.aspects = only ?? [...kinds.map((kind) => ({ kind, name: APPLICATION })), ...this.values()];
    product.mergeUnchanged(this.aspects);
    this.affected = this.aspects.filter((aspect) => this.mayDiffer(aspect));
    this.examples = new Examples(product, options.isOnline, this.affected, resources);
    this.devices = deviceNames(product, this.affected);
  }

  /** The outputs that both versions have, with one type and wiring. The others differ on the face of it. */
  private values(): Aspect[] {
    const { old, fresh, renames, findOld, findNew } = this.product;
    const names = [
      ...outputsOf(fresh.model).map((cell) => [renames.otherName(cell), cell.name]),
      ...outputsOf(old.model).map((cell) => [cell.name, renames.otherName(cell)]),
    ];
    const unique = new Map(names.map(([oldName = "", name = ""]) => [name.toLowerCase(), { oldName, name }]));
    return [...unique.values()].flatMap(({ oldName, name }): Aspect[] => {
      const [before, after] = [findOld(oldName), findNew(name)];
      const wiring = before && after && [wiringOf(old.model.cycle, before), wiringOf(fresh.model.cycle, after)];
      let summary: string | undefined;
      if (!before || !after)
        summary = `${(before ?? after)?.type.kind === "unknown" ? "its call" : "it"} is ${before ? "gone" : "new"}`;
      else if (typeName(sortOf(before.type)) !== typeName(sortOf(after.type)))
        summary = `its type changes from ${typeName(before.type)} to ${typeName(after.type)}`;
      else if (wiring?.[0] !== wiring?.[1])
        summary = `it moves from ${wiring?.[0] || "no channel"} to ${wiring?.[1] || "no channel"}`;
      if (summary) this.evident.push({ name, summary });
      return summary ? [] : [{ kind: "value", name, oldName }];
    });
  }

  async run(): Promise<Comparison> {
    const { product, resources, options } = this;
    const canBeMet = await checkAssumptions(product.fresh, options.assume, share(resources, 0.3));
    const system = product.prepared(this.affected);
    await this.settleAll();
    const differs = [...this.examples.found.keys()].map((aspect) => this.told(aspect));
    const watchdogs = watchdogChanges(product.old.model.harness.application, product.fresh.model.harness.application);
    const doubt = canBeMet ? this.doubt() : "It was not found whether the assumptions can be met.";
    const same = this.same.flatMap((aspect) =>
      aspect.kind === "value" && this.isNamed(aspect) ? { name: aspect.name } : [],
    );
    // With no output to carry the doubt, the application does, unless it is known to stop.
    const doubted =
      same.length > 0 || this.differs(this.aspects[1] as Aspect) ? same : [{ name: APPLICATION }];
    const unsettled = [...this.reasons].filter(([aspect]) => aspect.kind === "value" && !this.differs(aspect));
    const open = [...new Map(unsettled.map(([aspect, reason]) => [this.nameOf(aspect), reason]))].map(
      ([name, reason]) => ({ name, reason }),
    );
    return {
      same: doubt ? [] : same,
      differs: [...new Map(differs.toReversed().map((one) => [one.name, one])).values()]
        .reverse()
        .concat(this.evident, watchdogs),
      undecided: [...open, ...(doubt ? doubted.map(({ name }) => ({ name, reason: doubt })) : [])],
      sameUnlessWritten: doubt || same.length === 0 ? [] : await this.provisos(system),
      renamed: product.renames.found,
      assumptions: [
        ...options.assume.map((text) => `At the end of every cycle: ${text}`),
        options.isOnline
          ? "The new version starts cold, or takes over from the old one before any cycle, as in an online change."
          : "Both versions start cold.",
        "Both get the same inputs at the same times, and libraries answer the same calls alike.",
        ...assumptionsOf(system, product.versions, this.cycleMs).filter(
          (sentence) => !sentence.includes("runtime_errors"),
        ),
      ],
    };
  }

  /** Gives each aspect a verdict. The simulator and the solver take turns, each a short one before a long one. */
  private async settleAll(): Promise<void> {
    const { product, resources, examples } = this;
    const outputs = () => this.open().filter(({ kind }) => kind === "value");
    const named = () => this.open().filter((aspect) => this.isNamed(aspect));
    const stops = () => this.open().filter(({ kind }) => kind !== "value");
    const merge = async (guess: (system: System) => Classes, own: Resources) => {
      if (this.open().length > 0) await product.mergeEquivalent(this.open(), guess, own);
    };
    const unparted = (system: System) => [...examples.unpartedIn(system)].map(([state, partner]) => [partner, state]);
    this.simulate(3000, share(resources, 0.2));
    this.simulate(60_000, share(resources, 0.2));
    // Versions that have parted inside are far more likely to differ than to be the same.
    if (examples.haveParted && outputs().length > 0) this.simulate(400_000, share(resources, 0.6));
    if (this.open().length === 0) return;
    // Loading the solver would use up a short turn.
    if (timeLeft(resources) > 0) (await resources.openSession()).close();
    // No output counts as the same before these are settled.
    if (stops().length > 0) await this.settle(stops(), share(resources, outputs().length > 0 ? 0.25 : 0.6), false);
    await merge(unparted, share(resources, 0.12, SHORT_TURN_MS));
    if (this.open().length > 0) await this.settle(this.open(), share(resources, 0.1, SHORT_TURN_MS), false);
    this.simulate(2_000_000, share(resources, examples.haveParted ? 0.7 : 0.4));
    await merge(statesThatStartAlike, share(resources, 0.4));
    for (const aspect of stops()) await this.settle([aspect], share(resources, 0.3));
    // Only a proof could settle such a call, and beside outputs that differ there seldom is one.
    for (const aspect of examples.found.size > 0 ? this.open() : [])
      if (isCall(product, aspect) && !examples.canShow(aspect)) this.reasons.set(aspect, OTHER_CALL);
    while (named().length > 1 && (await this.settle(named(), share(resources, 0.4))));
    for (let open = this.open(); open.length > 0; open = this.open()) {
      const own = share(resources, 1.5 / (open.length + 0.5));
      if (timeLeft(own) < LEAST_TURN_MS) break;
      await this.settle(open.slice(0, 1), own);
    }
    this.simulate(Number.MAX_SAFE_INTEGER, resources);
    for (const aspect of this.open()) this.giveUp(aspect, product.question([aspect]), false);
  }

  private giveUp(aspect: Aspect, system: System, isReachable: boolean): void {
    const { product } = this;
    this.reasons.set(aspect, isCall(product, aspect) ? OTHER_CALL : obstacleIn(system, product.versions, isReachable));
  }

  /**
   * A proof may have used that some state is never reached, which an HMI could bring about all the same. So what the
   * solver found to be the same is compared again, with such variables written from outside. Gives those that matter.
   */
  private async provisos(system: System): Promise<string[]> {
    const { old, fresh, world, versions } = this.product;
    const reasoned = this.affected.filter((aspect) => this.same.includes(aspect));
    const suspects = reasoned.length > 0 ? hmiSuspectsIn(system, versions) : [];
    if (suspects.length === 0) return [];
    const keys = new Set(suspects.map(({ key }) => key));
    const product = new Product(world, old.model, fresh.model, this.options.isOnline, keys);
    const again = new Comparer(product, this.options, this.resources, reasoned);
    await again.settleAll();
    const runs = [...again.examples.found.keys()].map((aspect) => again.examples.shortest(aspect).schedule);
    const written = runs.flat().flatMap(({ changes }) => [...changes.keys()].map(({ name }) => name));
    const guilty = suspects.filter(({ name }) => written.includes(name));
    const isTraced = again.reasons.size === 0 && (guilty.length > 0 || runs.length === 0);
    return [...new Set((isTraced ? guilty : suspects).map(({ name }) => name))];
  }

  /** Goes on for as long as runs of that many cycles keep finding differences. */
  private simulate(effort: number, resources: Resources): void {
    for (let open = this.open(); open.length > 0 && timeLeft(resources) > 0; open = this.open()) {
      const schedule = this.examples.searchFor(open).atRandom(effort, resources);
      if (!schedule || !this.examples.record(open, schedule)) return;
    }
  }

  private nameOf(aspect: Aspect): string {
    return this.devices.get(aspect) ?? aspect.name;
  }

  /** A call counts as differing once any call on its device does. */
  private differs(aspect: Aspect): boolean {
    const { found } = this.examples;
    const device = this.devices.get(aspect);
    return device ? [...found.keys()].some((other) => this.devices.get(other) === device) : found.has(aspect);
  }

  private told(aspect: Aspect): Difference {
    const difference = this.examples.told(aspect);
    if (!isCall(this.product, aspect)) return difference;
    return { ...difference, name: this.nameOf(aspect), summary: `${difference.name} ${difference.summary}` };
  }

  private mayDiffer(aspect: Aspect): boolean {
    const isSame = this.product.differenceIn(aspect) === this.product.world.graph.FALSE;
    if (isSame) this.same.push(aspect);
    return !isSame;
  }

  private isNamed({ name }: Aspect): boolean {
    const cell = this.product.findNew(name);
    return cell !== undefined && isPlain(cell);
  }

  /** Why no output can be called the same. */
  private doubt(): string | undefined {
    const [gap, stops] = this.aspects as [Aspect, Aspect];
    const [before, after] = this.product.versions.map(({ model }) => schedulingOf(model.harness.application));
    if (before !== after) return "The tasks run at other times or in another order, and that is not compared.";
    if (this.differs(stops)) return "The new version can stop with an error, and then drives no output.";
    return (
      this.reasons.get(gap) ??
      (this.reasons.has(stops)
        ? `It is open whether the new version can stop where the old one runs. ${this.reasons.get(stops)}`
        : undefined)
    );
  }

  /** What has no verdict yet. What has become the same formula in both versions gets one on the way. */
  private open(): Aspect[] {
    const done = new Set([...this.same, ...this.reasons.keys()]);
    return this.affected.filter((aspect) => !done.has(aspect) && !this.differs(aspect) && this.mayDiffer(aspect));
  }

  /** Whether it gave any of them a verdict. A single aspect always gets one in its last turn. */
  private async settle(aspects: Aspect[], resources: Resources, isLastTurn = true): Promise<boolean> {
    const { product } = this;
    const question = product.question(aspects);
    this.announce();
    const system = prepared(question, product.versions);
    let search: Search | undefined;
    const searching = () => {
      search ??= this.examples.searchFor(aspects);
      return search;
    };
    const decision = await decide(
      system,
      product.world.clocks,
      timingOf(question, product.versions).cycleMs,
      searching,
      { ...resources, progress: () => undefined },
    );
    if (decision.verdict === "proved") {
      this.same.push(...aspects);
      this.cycleMs ??= decision.cycleMs;
      return true;
    }
    if (decision.verdict === "violated" && this.examples.record(aspects, decision.found)) return true;
    const [only, second] = aspects;
    if (only && !second && isLastTurn) this.giveUp(only, system, decision.verdict === "violated" || decision.isReachable);
    return false;
  }

  private announce(): void {
    const text = `Comparing, with ${counted(this.open().filter(({ kind }) => kind === "value").length, "output")} left`;
    if (text !== this.announced) this.resources.progress(text);
    this.announced = text;
  }
}
