import type { ProjectObject } from "../model.ts";
import type { Application, BoundTask, Mapping } from "../semantics/analysis.ts";
import type { Expression } from "../semantics/bound.ts";
import { storedVariables } from "../semantics/layout.ts";
import { initSlotOf } from "../semantics/startup.ts";
import type { Block, IecSymbol, Pou, Routine, Variable } from "../semantics/symbols.ts";
import { BOOL } from "../semantics/types.ts";
import { SERVICE_CALL } from "../sim/tasks.ts";
import { enter } from "./calls.ts";
import { termOf } from "./expressions.ts";
import { initialise, refuseSlotCall } from "./initial.ts";
import { locate } from "./locations.ts";
import {
  type Call,
  type Hazard,
  inGlobalScope,
  type Lowering,
  type Setting,
  type Stop,
  settingFor,
} from "./lowering.ts";
import { isAddress, lineOf, type Place, type Places, rootPlace } from "./places.ts";
import { learnShared } from "./sharing.ts";
import { and, not, type Read, type Term, TRUE, type Write } from "./terms.ts";
import { callUnseen } from "./unseen.ts";

export { evaluator } from "./evaluate.ts";
export type { Call, Stop } from "./lowering.ts";
export { compute, type Operator } from "./operators.ts";
export { OutOfTime } from "./out-of-time.ts";
export { CLOCK, isAddress, isCell, LONG_CLOCK, lineOf, type Place, storedType } from "./places.ts";
export type * from "./terms.ts";
export { foldGraph, partsOf, readsIn, TRUE } from "./terms.ts";

export interface CycleOptions {
  /** Those of the project. Its addresses show whether `%IW1` counts bytes or words. */
  objects?: readonly ProjectObject[];
  /** Each task runs only while its cell in `due` is TRUE, and may interrupt the others. Default: each runs once. */
  interleaved?: boolean;
  /** Whether a library's code may be relied on. Default: all that is there. */
  trusts?(pou: Pou): boolean;
  /**
   * Takes unseen code to reach only what it is handed, and only an instance to keep an address for later calls.
   * Libraries behave so, but nothing forces them to, so no proof may rest on it. It saves most of the work.
   */
  modestLibraries?: boolean;
  /**
   * For an instance whose code is not to be followed in the cycle: what that code reads outside it. The code must write
   * nothing outside it. Of such an instance, only the pins have meaningful values.
   */
  seals?(instance: Place): readonly Expression[] | undefined;
  /** Leaves the `uses` of each frame empty, which saves memory. */
  skipsUses?: boolean;
  /** As `performance.now()` counts. Past it, the layout ends with `OutOfTime`. */
  deadline?: number;
  /** In reads and writes, of which a million take a few seconds. Each call past this is a `not_modelled` stop. */
  mostWork?: number;
  /** Code that runs after the tasks, such as that of a proof. Its VAR_STAT variables last. */
  epilogue?: Routine;
}

const NOWHERE = { start: 0, end: 0 };
const cycles = new WeakMap<Application, Cycle>();

/** What an application does in one cycle: guarded assignments to cells, in the order in which its tasks run them. */
export class Cycle {
  readonly places: Places;
  readonly writes: readonly Write[];
  readonly stops: readonly Stop[];
  readonly hazards: readonly Hazard[];
  readonly calls: readonly Call[];
  /** With `interleaved` and several tasks: for each task's name, the cell that says whether it runs in this step. */
  readonly due = new Map<string, Place>();
  /** With `interleaved`: the cells that one task writes and another one uses, with the tasks that write them. */
  readonly shared = new Map<Place, Set<string>>();
  /** With `seals`: the sealed instances that are called, each with the cell that records its calls. */
  readonly sealed: ReadonlyMap<Place, Place>;
  /** What may go wrong while the initial values are set. */
  readonly initialStops: readonly Stop[];
  private readonly setting: Setting;
  private readonly code: Lowering;
  private readonly cold: Lowering;
  private channels: Map<Place | string, Mapping> | undefined;

  /** Built once for each application. */
  static of(application: Application, objects?: readonly ProjectObject[], mostWork?: number): Cycle {
    const cycle = cycles.get(application) ?? new Cycle(application, { objects, mostWork });
    cycles.set(application, cycle);
    return cycle;
  }

  constructor(
    readonly application: Application,
    private readonly options: CycleOptions = {},
  ) {
    const setting = settingFor(application, options.objects);
    const { overlaps, pointers } = setting;
    this.places = setting.places;
    this.setting = {
      ...setting,
      shared: this.shared,
      trusts: options.trusts ?? setting.trusts,
      modestLibraries: options.modestLibraries,
      skipsUses: options.skipsUses,
      deadline: options.deadline,
      mostWork: options.mostWork ?? setting.mostWork,
    };
    // Each attempt may find pointer targets, overlaps or shared variables that the code before them had to know of.
    for (;;) {
      const { found } = overlaps;
      const started = this.started().length;
      pointers.forgetCalls();
      this.cold = this.startUp();
      pointers.learn(pointersLeftBy(this.cold));
      this.code = this.runTasks();
      const learnt = [
        pointers.learn(pointersLeftBy(this.code)),
        overlaps.found > found,
        this.started().length > started,
        this.due.size > 0 && !learnShared(this.code, this.shared),
      ];
      if (!learnt.includes(true)) break;
    }
    ({
      writes: this.writes,
      stops: this.stops,
      hazards: this.hazards,
      calls: this.calls,
      sealed: this.sealed,
    } = this.code);
    this.initialStops = this.cold.stops;
    // Later questions lay out only a little, and may come at any time.
    this.setting.deadline = undefined;
  }

  /** The writes to a cell, in order. */
  writersOf(cell: Place): readonly Write[] {
    return this.code.writesTo.get(cell) ?? [];
  }

  /** What a cell holds when the cycle ends. */
  endOf(cell: Place): Term {
    return this.code.latest(cell);
  }

  /** What a cell holds after a cold start. It is `known` unless it rests on something unknown or on the clock. */
  initialOf(cell: Place): Term {
    return this.cold.latest(cell);
  }

  /** The lasting cells that the code reads or writes. */
  get cells(): Place[] {
    const cells = new Set(this.written);
    for (const reader of this.code.readers.values()) for (const cell of reader.cells) cells.add(cell);
    return [...cells];
  }

  /** The lasting cells that the code writes. */
  get written(): readonly Place[] {
    return this.code.written;
  }

  /** What a routine without pins leaves in the lasting cells that it writes, if it runs between two cycles. */
  effectOf(routine: Routine): Map<Place, Term> {
    const code = inGlobalScope({ ...this.setting, shared: new Map() });
    enter(code, routine, undefined, new Map(), NOWHERE);
    return new Map(code.written.map((cell) => [cell, code.latest(cell)]));
  }

  /** Whether the tasks' code reads the cell. */
  isRead(cell: Place): boolean {
    for (const [task, { cells }] of this.code.readers) if (task !== undefined && cells.has(cell)) return true;
    return false;
  }

  /** With `interleaved`: whether the `undisturbed` values give all that a layout without it would. */
  get holdsPlainCycle(): boolean {
    return !this.code.restsOnSharing;
  }

  /** With `seals`. The layout may have used these without a term that shows it, to pick an element or to leave code out. */
  get knownReads(): readonly Read[] {
    return this.code.knownReads;
  }

  /** The variables whose address the code takes. */
  get exposed(): ReadonlySet<Place> {
    return this.setting.pointers.exposed;
  }

  /** What a pointer, reference or interface with this value in the model leads to: the outermost place first. */
  placesAt(address: bigint): Place[] {
    return this.setting.pointers.placesAt(address).flatMap(({ place, starts }) => (starts ? place : []));
  }

  /** The pointers, references and in-outs that may lead into the place, and that the code uses from one cycle to the next. */
  pointersInto(place: Place): Place[] {
    const { pointers } = this.setting;
    // The runtime corrects interfaces when an instance moves.
    return [...pointers.remembered].filter(
      (cell) => cell.type.kind !== "interface" && pointers.mayLeadInto(cell, place),
    );
  }

  /** The other cells that share memory with it. */
  overlapsOf(cell: Place): Place[] {
    return this.setting.overlaps.of(cell)?.others.map((other) => other.cell) ?? [];
  }

  /** An expression in global scope, on the values between two cycles. `writes` shows whether it runs code. */
  watch(expression: Expression, source = ""): { term: Term; writes: readonly Write[] } {
    const code = inGlobalScope(this.setting, source);
    return { term: termOf(code, expression), writes: code.writes };
  }

  /** The place that an expression in global scope names, if it always names the same one. */
  placeOf(expression: Expression): Place | undefined {
    const [only, second] = locate(inGlobalScope(this.setting), expression);
    return second || only?.place?.life === "call" ? undefined : only?.place;
  }

  /** The channel that the place, or a whole that it is part of, is mapped to. */
  mappingOf(place: Place): Mapping | undefined {
    this.channels ??= new Map(
      this.application.mappings.flatMap((mapping) => {
        const { target, channel } = mapping;
        const keys = [this.placeOf(target.kind === "bits" ? target.target : target), channel.address?.toLowerCase()];
        return keys.flatMap((key) => (key ? [[key, mapping] as const] : []));
      }),
    );
    const { channels } = this;
    for (let level: Place | undefined = place; level && channels.size > 0; level = level.parent) {
      const address = level.variable?.address?.text.toLowerCase();
      const mapping = channels.get(level) ?? channels.get(level.key) ?? (address && channels.get(address));
      if (mapping) return mapping;
    }
    return undefined;
  }

  /** Whether it belongs to the inputs or the outputs of the controller. */
  directionOf(place: Place): "input" | "output" | undefined {
    const areas = lineOf(place).map(
      ({ key, variable }) => variable?.address?.area ?? (key[0] === "%" && key[1]?.toUpperCase()),
    );
    return areas.includes("I") ? "input" : areas.includes("Q") ? "output" : this.mappingOf(place)?.channel.direction;
  }

  /** The lists and programs that get their initial values. Those of a library can be large, and seldom matter. */
  private started(): IecSymbol[] {
    const { application, places } = this;
    const reached = application.reachable();
    const lists = new Set<IecSymbol>(application.lists.filter(({ library }) => !library));
    const isOwn = (symbol: IecSymbol) => (symbol.kind === "list" ? lists.has(symbol) : reached.has(symbol.path));
    return application.symbols.filter(
      (symbol) => (symbol.kind === "list" || symbol.kind === "program") && (isOwn(symbol) || places.named.has(symbol)),
    );
  }

  /** Constants first, then globals, then the variables of programs. */
  private startUp(): Lowering {
    const { application, places, options } = this;
    const code = inGlobalScope(this.setting, "", true);
    const owners = this.started();
    const statics = [...application.symbols, ...(options.epilogue ? [options.epilogue] : [])].flatMap(
      staticVariablesOf,
    );
    const variables = [...owners.flatMap((owner) => storedVariables(owner as Block)), ...statics];
    const phaseOf = ({ constant, owner }: Variable) => (constant ? 0 : initSlotOf(owner));
    for (const variable of variables.toSorted((a, b) => phaseOf(a) - phaseOf(b)))
      initialise(code, places.static(variable) as Place, variable);
    for (const symbol of application.symbols)
      if (application.reachable().has(symbol.path)) refuseSlotCall(code, symbol);
    return code;
  }

  private runTasks(): Lowering {
    const code = inGlobalScope({ ...this.setting, seals: this.options.seals });
    const tasks = this.application.tasks.toSorted((a, b) => a.task.priority - b.task.priority);
    for (const task of tasks) {
      code.task = task.name;
      const cell = (role: string) =>
        this.places.root(`${role} ${task.name}`, () => rootPlace(`${task.name}.${role}`, BOOL, "hidden"));
      if (this.options.interleaved && tasks.length > 1) this.due.set(task.name, cell("due"));
      code.guard = this.due.has(task.name) ? code.read(cell("due"), NOWHERE) : TRUE;
      code.guard = and(code.guard, this.triggerOf(code, task, cell("event")));
      for (const { name, program } of task.calls) {
        if (program) enter(code, program, this.places.program(program), new Map(), NOWHERE);
        else if (!SERVICE_CALL.test(name))
          callUnseen(
            code,
            { cause: "unseen_code", name, state: this.places.unseenState(name), values: [], lent: [], outputs: [] },
            NOWHERE,
          );
      }
    }
    code.task = undefined;
    code.guard = TRUE;
    if (this.options.epilogue) enter(code, this.options.epilogue, undefined, new Map(), NOWHERE);
    return code;
  }

  /** A status task runs while its variable is TRUE, and an event task when that rises. */
  private triggerOf(code: Lowering, { task }: BoundTask, memory: Place): Term {
    if (task.kind !== "event" && task.kind !== "status") return TRUE;
    const signal = termOf(code, this.application.bindExpression(task.event ?? "").expression, BOOL);
    if (task.kind === "status") return signal;
    const rises = and(signal, not(code.read(memory, NOWHERE)));
    code.write(memory, signal, NOWHERE);
    return rises;
  }
}

const pointersLeftBy = (code: Lowering): [Place, Term][] =>
  code.written.filter(({ type }) => isAddress(type)).map((cell) => [cell, code.latest(cell)]);

/** The VAR_STAT variables of a POU and of its methods. */
function staticVariablesOf(symbol: IecSymbol): Variable[] {
  if (symbol.kind === "property")
    return [symbol.get, symbol.set].flatMap((accessor) => (accessor ? staticVariablesOf(accessor) : []));
  if (!("modifiers" in symbol)) return [];
  const inner = [...symbol.members.values()].flatMap((member) =>
    member.kind === "variable" ? [] : staticVariablesOf(member),
  );
  return [...symbol.variables.filter(({ section }) => section === "VAR_STAT"), ...inner];
}
