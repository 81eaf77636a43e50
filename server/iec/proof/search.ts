import type { Value } from "../semantics/bound.ts";
import type { Searches } from "./decide.ts";
import { interpreter } from "./evaluator.ts";
import type { Frontier } from "./frontier.ts";
import type { Node } from "./graph.ts";
import { findPath, type Path } from "./induction.ts";
import { failingRuns } from "./random-runs.ts";
import { withoutReals } from "./reals.ts";
import { millisecondsOf, Sampler } from "./samples.ts";
import {
  type Bench,
  cyclesIn,
  cyclesToOutlast,
  type Lever,
  replay,
  type Schedule,
  type ScheduleStep,
  shortened,
  withInputsKept,
} from "./schedule.ts";
import { type Resources, timeLeft, type Unrolling } from "./solver.ts";
import { initialState, nextState, type System } from "./system.ts";
import type { World } from "./version.ts";

/** The most nodes times cycles that are computed to show that a run does not rest on unseen code. */
const MOST_CHECKED = 5_000_000;

/** The most cycles that an example would rather wait than change a setting. */
const LONGEST_PATIENCE = 30_000;

/** For making an example short, after it was found. */
export const SHORTENING_MS = 1500;

/** With time to spare it is more, so that a busy computer tells the same example as an idle one. */
export const shorteningMs = (resources: Resources): number => Math.max(SHORTENING_MS, timeLeft(resources) / 5);

export interface Hunt {
  world: World;
  /** As the simulator runs it, with the clock still free. */
  system: System;
  levers: Lever[];
  bench: Bench;
  frontier: Frontier;
  /** In milliseconds: the delays that only one of two versions has. */
  changedDelays: number[];
  /** For other random runs than an earlier search has tried. */
  seed?: number;
  /** How many cycles of the bench it takes for every task that matters to run. */
  cyclesPerStep: number;
  /** The variable that says when the online change comes, where one may. */
  onlineChange?: Node;
  /** Whether the simulator leaves code out. A run then counts only if the model shows that this does not matter. */
  skipsCode: boolean;
}

/** Finds runs that go wrong. The simulator has the last word on each. */
export class Search implements Searches<Schedule> {
  private readonly sampler: Sampler;
  private readonly nodes: Set<Node>;
  private readonly levers: Lever[];

  constructor(private readonly hunt: Hunt) {
    this.nodes = new Set(hunt.system.nodes);
    this.levers = hunt.levers.filter(({ variable }) => this.matters(variable));
    const settings = this.levers.map(({ type, initial }) => ({ type, value: initial }));
    this.sampler = new Sampler(hunt.system, hunt.seed, settings);
  }

  private matters(node: Node | undefined): node is Node {
    return node !== undefined && this.nodes.has(node);
  }

  /** The part of the schedule that goes wrong, if it does. */
  confirm(schedule: Schedule, resources: Resources): Schedule | undefined {
    const failing = replay(this.hunt.bench, schedule, resources);
    return failing && (!this.hunt.skipsCode || this.failsWhateverIsUnseen(failing)) ? failing : undefined;
  }

  /** A run that sets a delay to zero is shorter, but reads as if nothing went wrong with the delay as it is. */
  shortest(found: Schedule, resources: Resources): Schedule {
    const fails = (candidate: Schedule) => this.confirm(candidate, resources);
    // The run was made for other outputs too. Their inputs go even if no time is left, or they would seem to be causes.
    const own = new Set(this.levers);
    const cleared = found.map((step) => ({
      ...step,
      changes: new Map([...step.changes].filter(([one]) => own.has(one))),
    }));
    const unhurried = { ...resources, deadline: Number.POSITIVE_INFINITY };
    const short = shortened(this.confirm(cleared, unhurried) ?? found, fails, resources);
    const isDelay = ({ type, initial }: Lever) => type.kind === "time" && initial !== undefined;
    const delays = short.flatMap(({ changes }) => [...changes.keys()].filter(isDelay));
    if (delays.length === 0) return short;
    const longestMs = Math.max(...delays.map(({ type, initial }) => millisecondsOf(type, initial)));
    const wait = Math.min(cyclesToOutlast(longestMs, this.hunt.bench.tickMs), LONGEST_PATIENCE);
    const waiting = (isSlow: (index: number) => boolean) =>
      short.map((step, index) => ({
        ...step,
        changes: new Map([...step.changes].filter(([lever]) => !isDelay(lever))),
        cycles: step.cycles + (isSlow(index) ? wait : 0),
      }));
    const patient = fails(waiting((index) => index === short.length - 1)) ?? fails(waiting(() => true));
    return patient ? shortened(patient, fails, resources) : short;
  }

  atRandom(effort: number, resources: Resources): Schedule | undefined {
    const { hunt, sampler, levers } = this;
    if (hunt.system.bad === hunt.system.graph.FALSE) return undefined;
    const restart = this.matters(hunt.world.restart) ? hunt.world.restart : undefined;
    const range = { ...hunt, sampler, levers, restart, mayChangeOnline: this.matters(hunt.onlineChange) };
    for (const schedule of failingRuns(range, effort, resources)) {
      const found = this.confirm(schedule, resources);
      if (found) return found;
    }
    return undefined;
  }

  bySolver(depth: number, resources: Resources, withReals: boolean): Promise<Schedule | undefined> {
    const { world, cyclesPerStep } = this.hunt;
    const { graph, clocks } = world;
    const form = (withReals ? undefined : withoutReals(this.hunt.system)) ?? this.hunt.system;
    const stepMs = Math.max(1, Math.round(this.hunt.bench.tickMs * cyclesPerStep));
    const system = clocks.forSearch(form, stepMs);
    const isOneCycle = graph.same(clocks.cycles, graph.constant(1n, clocks.cycles.type));
    const present = new Set(system.nodes);
    const inputs = this.levers
      .filter(({ variable }) => present.has(variable))
      .flatMap(({ variable, isWritten }) => (isWritten ? [isWritten, variable] : [variable]));
    /** Time passes only in a step that repeats the one before it. */
    const waitsQuietly = (steps: Unrolling, step: number) => {
      const held =
        step === 0 ? ["false"] : inputs.map((input) => `(= ${steps.at(input, step)} ${steps.at(input, step - 1)})`);
      return `(or ${steps.at(isOneCycle, step)} (and true ${held.join(" ")}))`;
    };
    const longest = graph.constant(
      BigInt(cyclesToOutlast(Math.max(0, ...this.sampler.delays), stepMs)),
      clocks.cycles.type,
    );
    const isBrief = graph.compare("<=", clocks.cycles, longest);
    const waitsBriefly = (steps: Unrolling, step: number) =>
      `(and ${waitsQuietly(steps, step)} ${steps.at(isBrief, step)})`;
    const waitsAnyhow = (steps: Unrolling, step: number) => steps.at(step === 0 ? isOneCycle : isBrief, step);
    const preferred = clocks.in(form).length > 0 ? [waitsBriefly, waitsAnyhow] : [];
    const confirm = (path: Path) =>
      this.confirm(this.scheduleOf(path, false), resources) ?? this.confirm(this.scheduleOf(path, true), resources);
    return findPath(system, depth, resources, confirm, preferred);
  }

  /** A step of the solver may stand for many cycles. Its inputs come either `early`, before them, or with the last. */
  private scheduleOf(path: Path, early: boolean): Schedule {
    const { world, cyclesPerStep, onlineChange } = this.hunt;
    const changeAt = onlineChange ? path.findIndex((values) => values.get(onlineChange)) : -1;
    return path.flatMap((values, index): ScheduleStep[] => {
      const cycles = Math.max(1, Number(values.get(world.clocks.cycles) ?? 1)) * cyclesPerStep;
      const set = this.levers.filter(
        ({ variable, isWritten }) => values.has(variable) && (!isWritten || values.get(isWritten)),
      );
      const changes = new Map(set.map((lever) => [lever, values.get(lever.variable) as Value]));
      const events = { changes, restart: values.get(world.restart) === true, onlineChange: index === changeAt };
      if (early || index === 0 || cycles === cyclesPerStep) return [{ ...events, cycles }];
      return [
        { changes: new Map(), cycles: cycles - cyclesPerStep },
        { ...events, cycles: cyclesPerStep },
      ];
    });
  }

  /** Runs the model on the schedule with no value for what is unknown. */
  private failsWhateverIsUnseen(schedule: Schedule): boolean {
    const { world, onlineChange, cyclesPerStep } = this.hunt;
    const system = world.clocks.forSearch(this.hunt.system, Math.max(1, Math.round(this.hunt.bench.tickMs)));
    if (cyclesPerStep > 1 || cyclesIn(schedule) * system.nodes.length > MOST_CHECKED) return false;
    const run = interpreter(system.nodes);
    const given = new Map<Node | undefined, Value | undefined>(
      this.levers.map(({ variable, initial }) => [variable, initial]),
    );
    let [state, isBad] = [initialState(system), false];
    given.set(world.clocks.cycles, 1n);
    for (const step of withInputsKept(schedule)) {
      for (const [{ variable }, value] of step.changes) given.set(variable, value);
      for (let count = 0; count < step.cycles; count++) {
        for (const lever of this.levers) given.set(lever.isWritten, count === 0 && step.changes.has(lever));
        given
          .set(world.restart, count === 0 && step.restart === true)
          .set(onlineChange, count === 0 && step.onlineChange === true);
        const values = run((node) => state.get(node) ?? given.get(node));
        [state, isBad] = [nextState(system, values), values(system.bad) === true];
      }
    }
    return isBad;
  }
}
