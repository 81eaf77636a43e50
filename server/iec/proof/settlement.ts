import { counted } from "../../common/wording.ts";
import { type Classes, statesThatStartAlike } from "./correspondence.ts";
import { decide } from "./decide.ts";
import { Examples } from "./examples.ts";
import { deviceNames, isCall } from "./library-calls.ts";
import type { Aspect, Product } from "./product.ts";
import { obstacleIn, prepared, timingOf } from "./question.ts";
import { isPlain } from "./roles.ts";
import type { Search } from "./search.ts";
import { type Resources, share, timeLeft } from "./solver.ts";
import { isShieldedByLogic } from "./speculation.ts";
import { type System, systemOf } from "./system.ts";

export const NEW_STOP = "The new version can stop with an error, and then drives no output.";
const OTHER_CALL = "It is library code that is not followed, and it may now be called with other values.";
/** In cycles. */
const PATIENCE = 300_000;
/** For finding what each undecided output depends on, after the deadline. */
const EXPLAINING_MS = 300;
const SHORT_TURN_MS = 1500;
/** In less time the solver gets nowhere. */
const LEAST_TURN_MS = 300;

/** Whether it is a variable that an engineer can watch. */
function isNamed(product: Product, { kind, name }: Aspect): boolean {
  const cell = kind === "value" ? product.findNew(name) : undefined;
  return cell !== undefined && isPlain(cell);
}

/** Gives each aspect of two versions a verdict: it is the same, it has an example, or there is a reason why it has none. */
export class Settlement {
  readonly same = new Set<Aspect>();
  readonly reasons = new Map<Aspect, string>();
  readonly examples: Examples;
  /** Those whose formulas differ. */
  readonly affected: Aspect[];
  /** Set where a proof holds only for cycles of that length. */
  cycleMs: number | undefined;
  private readonly devices: Map<Aspect, string>;
  private openAtLastInvariants = 0;
  private announced = "";

  constructor(
    private readonly product: Product,
    aspects: Aspect[],
    isOnline: boolean,
    private resources: Resources,
  ) {
    product.mergeUnchanged(aspects);
    this.affected = aspects.filter((aspect) => this.mayDiffer(aspect));
    this.examples = new Examples(product, isOnline, this.affected, resources);
    this.devices = deviceNames(product, aspects);
  }

  /**
   * `layoutMs` is how long it took to get here. Setting the simulator up takes about as long and cannot be interrupted,
   * so with less time than that, the verdicts that are known by now are all there will be.
   */
  async run(layoutMs = 0): Promise<void> {
    const { product, resources } = this;
    if (timeLeft(resources) > layoutMs) await this.takeTurns();
    const [{ graph }, late] = [product.world, performance.now() + EXPLAINING_MS];
    const nothing = systemOf(graph, () => undefined, graph.TRUE, graph.FALSE);
    for (const aspect of this.open())
      this.giveUp(aspect, performance.now() < late ? product.question([aspect]) : nothing, false);
  }

  /** Keeps to that part of the time that is left. */
  shorten(part: number): void {
    this.resources = share(this.resources, part);
  }

  /** The simulator and the solver each get a short turn before a long one. */
  private async takeTurns(): Promise<void> {
    const { product, resources, examples } = this;
    const stops = () => this.open().filter(({ kind }) => kind !== "value");
    const named = () => this.open().filter((aspect) => isNamed(product, aspect));
    const hasOutputs = () => this.open().length > stops().length;
    // A long sequence needs most of a transfer's time, but must not take most of a longer one.
    const longTurn = () => share(resources, 0.85, Math.max(3 * SHORT_TURN_MS, timeLeft(resources) / 4));
    this.simulate(3000, share(resources, 0.2));
    this.simulate(30_000, share(resources, 0.2));
    // Versions that have parted inside are far more likely to differ than to be the same.
    if (examples.haveParted && hasOutputs()) this.exhaust(share(resources, 0.6));
    // Then no output can be the same, so there is nothing to prove.
    if (this.affected.some((aspect) => aspect.kind === "new_stops" && this.differs(aspect)))
      for (const aspect of this.open()) this.reasons.set(aspect, NEW_STOP);
    if (this.open().length === 0) return;
    // Loading the solver would use up a short turn.
    if (timeLeft(resources) > 0) (await resources.openSession()).close();
    // No output counts as the same before these are settled.
    if (stops().length > 0) await this.settle(stops(), share(resources, hasOutputs() ? 0.25 : 0.6), false);
    await this.settleByLogic(examples.idle >= PATIENCE, longTurn());
    await this.merge((system) => this.likelyClassesIn(system), share(resources, 0.08, SHORT_TURN_MS));
    if (this.open().length > 0) await this.settle(this.open(), share(resources, 0.08, SHORT_TURN_MS), false);
    this.exhaust(longTurn());
    await this.settleByLogic(true, longTurn());
    this.simulate(2_000_000, share(resources, examples.haveParted ? 0.7 : 0.4));
    await this.settleByLogic(true, longTurn());
    await this.merge(statesThatStartAlike, share(resources, 0.4));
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
  }

  nameOf(aspect: Aspect): string {
    return this.devices.get(aspect) ?? aspect.name;
  }

  /** The outputs that are the same. A device is if all calls on it are. */
  sameNames(): string[] {
    const { product, devices, same } = this;
    const others = new Set([...devices].flatMap(([aspect, device]) => (same.has(aspect) ? [] : device)));
    const named = [...same].filter((aspect) => isNamed(product, aspect)).map(({ name }) => name);
    return [...named, ...new Set([...devices.values()].filter((device) => !others.has(device)))];
  }

  /** A call counts as differing once any call on its device does. */
  differs(aspect: Aspect): boolean {
    const { found } = this.examples;
    const device = this.devices.get(aspect);
    return device ? [...found.keys()].some((other) => this.devices.get(other) === device) : found.has(aspect);
  }

  /** What has no verdict yet. What has become the same formula in both versions gets one on the way. */
  private open(): Aspect[] {
    const hasVerdict = (aspect: Aspect) => this.same.has(aspect) || this.reasons.has(aspect) || this.differs(aspect);
    return this.affected.filter((aspect) => !hasVerdict(aspect) && this.mayDiffer(aspect));
  }

  private mayDiffer(aspect: Aspect): boolean {
    const isSame = this.product.differenceIn(aspect) === this.product.world.graph.FALSE;
    if (isSame) this.same.add(aspect);
    return !isSame;
  }

  /** Goes on for as long as runs of that many cycles keep finding differences. */
  private simulate(effort: number, resources: Resources): void {
    for (let open = this.open(); open.length > 0 && timeLeft(resources) > 0; open = this.open()) {
      const schedule = this.examples.searchFor(open).atRandom(effort, resources);
      if (!schedule || !this.examples.record(open, schedule)) return;
    }
  }

  /** Goes on for as long as runs keep reaching states of a new kind. */
  private exhaust(resources: Resources): void {
    for (
      let idle = -1;
      this.open().length > 0 && timeLeft(resources) > 0 && this.examples.idle !== idle && this.examples.idle < PATIENCE;
    ) {
      idle = this.examples.idle;
      this.simulate(PATIENCE / 4, resources);
    }
  }

  /** Where each state has a partner of its name, it is far quicker to look at those pairs alone. */
  private likelyClassesIn(system: System): Classes {
    const { fresh } = this.product;
    const hasSingles = [...system.states].some(([state, { partner }]) => fresh.cells.has(state) && !partner);
    return hasSingles
      ? statesThatStartAlike(system)
      : [...this.examples.unpartedIn(system)].map((pair) => pair.reverse());
  }

  private async merge(guess: (system: System) => Classes, resources: Resources): Promise<void> {
    const open = this.open();
    if (open.length > 0 && timeLeft(resources) > 0) await this.product.mergeEquivalent(open, guess, resources);
  }

  async settleByLogic(seeksInvariants: boolean, resources: Resources): Promise<void> {
    const open = this.open();
    if (open.length === 0 || open.length === this.openAtLastInvariants || timeLeft(resources) <= 0) return;
    if (seeksInvariants) this.openAtLastInvariants = open.length;
    this.announce();
    const system = this.product.prepared(open);
    if (await isShieldedByLogic(system, this.examples.unpartedIn(system), seeksInvariants, resources))
      for (const aspect of open) this.same.add(aspect);
  }

  /** Whether it gave any of them a verdict. A single aspect always gets one in its last turn. */
  private async settle(aspects: Aspect[], resources: Resources, isLastTurn = true): Promise<boolean> {
    if (timeLeft(resources) <= 0) return false;
    const { product, examples } = this;
    const question = product.question(aspects);
    this.announce();
    const system = prepared(question, product.versions);
    let search: Search | undefined;
    const searching = () => {
      search ??= examples.searchFor(aspects);
      return search;
    };
    const { cycleMs } = timingOf(question, product.versions);
    const decision = await decide(system, product.world.clocks, cycleMs, searching, { ...resources, progress() {} });
    if (decision.verdict === "proved") {
      for (const aspect of aspects) this.same.add(aspect);
      this.cycleMs ??= decision.cycleMs;
      return true;
    }
    if (decision.verdict === "violated" && examples.record(aspects, decision.found)) return true;
    const [only, second] = aspects;
    if (only && !second && isLastTurn)
      this.giveUp(only, system, decision.verdict === "violated" || decision.isReachable);
    return false;
  }

  private giveUp(aspect: Aspect, system: System, isReachable: boolean): void {
    const { product, resources } = this;
    const hasTime = timeLeft(resources) > SHORT_TURN_MS;
    const call = `${OTHER_CALL}${hasTime ? "" : " The time ran out."}`;
    this.reasons.set(
      aspect,
      isCall(product, aspect) ? call : obstacleIn(system, product.versions, isReachable, hasTime),
    );
  }

  private announce(): void {
    const text = `Comparing, with ${counted(this.open().filter(({ kind }) => kind === "value").length, "output")} left`;
    if (text !== this.announced) this.resources.progress(text);
    this.announced = text;
  }
}
