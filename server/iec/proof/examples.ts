import type { Place } from "../cycle/index.ts";
import { type Difference, differenceOf } from "./difference.ts";
import { Frontier } from "./frontier.ts";
import type { Node } from "./graph.ts";
import { landmarksBefore } from "./landmarks.ts";
import { pinsOf } from "./library-calls.ts";
import type { Aspect, Product } from "./product.ts";
import { timingOf } from "./question.ts";
import { isPlain } from "./roles.ts";
import { millisecondsOf } from "./samples.ts";
import type { Bench, Schedule } from "./schedule.ts";
import { Search, SHORTENING_MS, shorteningMs } from "./search.ts";
import type { Simulation } from "./side-by-side.ts";
import { Simulations } from "./simulations.ts";
import { type Resources, timeLeft } from "./solver.ts";
import { pairsIn, partingsIn } from "./speculation.ts";
import type { System } from "./system.ts";
import type { Version } from "./version.ts";
import { MOST_WATCHED, Watch } from "./watch.ts";

const LEAST_SHORTENING_MS = 400;
const MOST_LOOKS = 1000;

interface Example {
  /** Where the simulator shows the difference: in the aspect itself, or in an input of a call. */
  witness: Aspect;
  schedule: Schedule;
  /** The one that it ran on. */
  simulation: Simulation;
}

type Shown = { aspect: Aspect; witness: Aspect };

/** In milliseconds: the spans of time that the aspects depend on in one version only. */
function delaysOfOneIn(product: Product, aspects: Aspect[]): number[] {
  const [before, after] = product.versions.map((version, side) => {
    const roots = aspects.flatMap((aspect) => product.sidesOf(aspect)[side] ?? []);
    const nodes = version.behind(roots);
    return new Set(nodes.map(({ type, value }) => (value === undefined ? 0 : millisecondsOf(type, value))));
  }) as [Set<number>, Set<number>];
  return [...before, ...after].filter((ms) => before.has(ms) !== after.has(ms));
}

/** The runs on the simulator in which two versions differ, and the search for more. */
export class Examples {
  readonly found = new Map<Aspect, Example>();
  private readonly witnesses: Map<Aspect, Aspect[]>;
  private searches = 0;
  /** To set up the whole simulation takes at least as long again, and cannot be interrupted. */
  private setUpMs = 0;
  /** The variables in which the versions can part first. */
  private origins: Place[] = [];
  private changedDelays: number[] = [];
  private frontier: Frontier | undefined;
  private simulations: Simulations | undefined;
  /** The one on which the search runs. */
  private searched: Simulation | undefined;

  /** `affected` are all the aspects that may differ. */
  constructor(
    private readonly product: Product,
    private readonly isOnline: boolean,
    affected: Aspect[],
    private readonly resources: Resources,
  ) {
    const isShown = ({ kind, name }: Aspect) => kind !== "value" || isPlain(product.findNew(name) as Place);
    this.witnesses = new Map(affected.map((aspect) => [aspect, isShown(aspect) ? [aspect] : pinsOf(product, aspect)]));
  }

  /** Whether any run has left a variable with another value in each version. */
  get haveParted(): boolean {
    return (this.frontier?.novelty.differed.size ?? 0) > 0;
  }

  /** In cycles: how long random runs have found nothing new. */
  get idle(): number {
    return this.frontier?.idle ?? 0;
  }

  /** Whether a run could show a difference in it. */
  canShow(aspect: Aspect): boolean {
    return this.witnessesOf([aspect]).length > 0;
  }

  searchFor(aspects: Aspect[]): Search {
    const witnesses = this.witnessesOf(aspects);
    const { search } = this.searchAmong(witnesses, aspects);
    this.frontier?.aimAt(this.simulation().product.fresh.model.cycle, this.cellsOf(witnesses), this.origins);
    return search;
  }

  /** The pairs of states that have been equal wherever a run has stopped to look. */
  unpartedIn(system: System): Map<Node, Node> {
    const pairs = [...pairsIn(system)];
    if (!this.frontier || !this.haveParted) return new Map(pairs);
    const [product, { machines }] = [this.product, this.simulation()];
    const cells = pairs.map(([state]) => product.fresh.cells.get(state) as Place);
    const before = machines.old.gauge(cells.map((cell) => product.renames.otherName(cell)));
    const after = machines.fresh.gauge(cells.map(({ name }) => name));
    let equal = [...pairs.keys()];
    for (const { snapshot } of this.frontier.partedPositions(MOST_LOOKS)) {
      snapshot.restore();
      before.read();
      after.read();
      equal = equal.filter((index) => Object.is(before.values[index], after.values[index]));
    }
    return new Map(equal.map((index) => pairs[index] as [Node, Node]));
  }

  /** Takes the run, which has just ended, as the example of each aspect in which it shows a difference. */
  record(aspects: Aspect[], schedule: Schedule): boolean {
    const simulation = this.simulation();
    const simulations = this.simulations as Simulations;
    const shown = this.shownBy(simulation, aspects);
    const sure = shown.filter(({ witness }) => simulations.isEnough(simulation, witness));
    const doubtful = shown.flatMap((one) => (sure.includes(one) ? [] : one.aspect));
    const { size } = this.found;
    this.keep(simulation, sure, schedule, this.witnessesOf(aspects).length === 1);
    if (doubtful.length > 0) this.repeatWhole(simulations, doubtful, schedule);
    return this.found.size > size;
  }

  /** The aspects in which the machines differ just now. */
  private shownBy({ machines }: Simulation, aspects: Aspect[]): Shown[] {
    return aspects.flatMap((aspect) => {
      const witness = this.witnessesOf([aspect]).find((one) => machines.detector(one)());
      return witness ? { aspect, witness } : [];
    });
  }

  private keep(simulation: Simulation, shown: Shown[], schedule: Schedule, isConfirmed: boolean): void {
    const unhurried = { ...this.resources, deadline: Number.POSITIVE_INFINITY };
    const isCertain = isConfirmed || !simulation.machines.skipsCode;
    for (const { aspect, witness } of shown)
      if (isCertain || this.searchAmong([witness], [aspect], simulation).search.confirm(schedule, unhurried))
        this.found.set(aspect, { witness, schedule, simulation });
  }

  /** If the skipped code makes the difference go away, the search goes on with that code. */
  private repeatWhole(simulations: Simulations, aspects: Aspect[], run: Schedule): void {
    if (!simulations.hasWhole && timeLeft(this.resources) < this.setUpMs) return;
    const witnesses = this.witnessesOf(aspects);
    const briefly = { ...this.resources, deadline: performance.now() + LEAST_SHORTENING_MS };
    const short = this.searchAmong(witnesses, aspects).search.shortest(run, briefly);
    const { whole } = simulations;
    const { search } = this.searchAmong(witnesses, aspects, whole);
    const repeated = search.confirm(short, this.resources) ?? search.confirm(run, this.resources);
    if (repeated) this.keep(whole, this.shownBy(whole, aspects), repeated, witnesses.length === 1);
    else [this.searched, this.frontier] = [whole, undefined];
  }

  told(aspect: Aspect): Difference {
    const { witness, simulation } = this.found.get(aspect) as Example;
    const { bench, schedule } = this.shortest(aspect);
    return differenceOf(simulation, witness, bench, schedule, this.finishing(aspect));
  }

  shortest(aspect: Aspect): { bench: Bench; schedule: Schedule } {
    const { witness, schedule, simulation } = this.found.get(aspect) as Example;
    const { search, bench } = this.searchAmong([witness], [aspect], simulation);
    return { bench, schedule: search.shortest(schedule, this.finishing(aspect)) };
  }

  /** Time for an example, also after the deadline. The first example is the one that a statement tells. */
  private finishing(aspect: Aspect): Resources {
    const isFirst = aspect === [...this.found.keys()][0];
    const least = isFirst ? LEAST_SHORTENING_MS : LEAST_SHORTENING_MS / this.found.size;
    const most = isFirst ? shorteningMs(this.resources) : SHORTENING_MS;
    const ms = Math.max(least, Math.min(timeLeft(this.resources) / this.found.size, most));
    return { ...this.resources, deadline: performance.now() + ms };
  }

  private witnessesOf(aspects: Iterable<Aspect>): Aspect[] {
    return [...aspects].flatMap((aspect) => this.witnesses.get(aspect) ?? []);
  }

  private simulation(): Simulation {
    if (this.searched) return this.searched;
    const start = performance.now();
    this.simulations = new Simulations(this.product, this.isOnline, this.witnessesOf(this.witnesses.keys()));
    this.setUpMs = performance.now() - start;
    this.searched = this.simulations.near;
    return this.searched;
  }

  private searchAmong(
    witnesses: Aspect[],
    aspects: Aspect[],
    { product, machines, levers } = this.simulation(),
  ): { search: Search; bench: Bench } {
    const { tickMs, cyclesPerStep } = timingOf(this.product.question(aspects), this.product.versions);
    const [system, bench] = [product.prepared(witnesses), machines.benchFor(witnesses, tickMs)];
    const { world, changeNow } = product;
    // The first search is for all that is affected, so its states are those of the later ones.
    this.frontier ??= new Frontier(this.watchOn(system, witnesses), system);
    const hunt = {
      world,
      system,
      levers,
      bench,
      frontier: this.frontier,
      changedDelays: this.changedDelays,
      cyclesPerStep,
      onlineChange: changeNow,
      skipsCode: machines.skipsCode,
      seed: ++this.searches,
    };
    return { search: new Search(hunt), bench };
  }

  private cellsOf(witnesses: Aspect[]): Place[] {
    const { findNew } = this.simulation().product;
    return witnesses.flatMap(({ kind, name }) => (kind === "value" && findNew(name)) || []);
  }

  private watchOn(system: System, witnesses: Aspect[]): Watch {
    const { product, machines } = this.simulation();
    const { old, fresh, renames, findOld } = product;
    this.origins = [...partingsIn(system).keys()].flatMap((state) => fresh.cells.get(state) ?? []);
    this.changedDelays = delaysOfOneIn(product, witnesses);
    const goals = [...this.origins, ...this.cellsOf(witnesses)];
    const former = goals.flatMap((cell) => findOld(renames.otherName(cell)) ?? []);
    const landmarks = ({ model }: Version, cells: Place[]) => [
      ...landmarksBefore(model.cycle, cells, MOST_WATCHED).landmarks.keys(),
    ];
    return new Watch(
      [machines.old, machines.fresh],
      [
        ...landmarks(fresh, goals).map((cell) => ({
          names: [renames.otherName(cell), cell.name],
          type: cell.type,
          cell,
        })),
        ...landmarks(old, former).map((cell) => ({ names: [cell.name, renames.otherName(cell)], type: cell.type })),
      ],
    );
  }
}
