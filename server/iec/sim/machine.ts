import { Failure } from "../../common/failure.ts";
import { skipsInit } from "../semantics/startup.ts";
import type { Variable } from "../semantics/symbols.ts";
import type { Value } from "../values.ts";
import { type Carrier, carrierFor } from "./carry.ts";
import type { Compilation, Compiled, Linked } from "./compilation.ts";
import { handleFor } from "./handles.ts";
import { DEPTH, FUEL, type Memory, STACK, Stop, WATCHDOG_PASSES } from "./memory.ts";
import { type Snapshot, Snapshots } from "./snapshots.ts";
import type { CompiledTask } from "./tasks.ts";
import { TEST_FUEL } from "./test-watchdog.ts";
import type { Fault, Handle, Machine, MachineTask, ResetKind } from "./types.ts";

interface RunningTask extends MachineTask {
  body: Compiled;
  condition: Compiled | undefined;
  onEdge: boolean;
  conditionHeld: boolean;
  /** In microseconds, like the clock. */
  interval: number;
  due: number;
}

interface Force {
  expression: string;
  handle: Handle;
  value: Value;
  before: Value;
}

const keyOf = (expression: string): string => expression.replace(/\s+/g, "").toLowerCase();

/** The variables that outlast each event. An online change keeps all. */
const KEPT = {
  warm: (variable: Variable) => skipsInit(variable) || variable.retain || variable.persistent,
  cold: (variable: Variable) => skipsInit(variable) || variable.persistent,
  download: (variable: Variable) => variable.persistent,
  online_change: undefined,
};

/** Runs a compiled application on a virtual clock. A cycle takes no time, so no task interrupts another. */
export class Simulator implements Machine {
  readonly tasks: RunningTask[];
  readonly obstacles: Fault[];
  readonly linked: Linked;
  /** The functions that were named as `entries`. */
  readonly entries: Compiled[];
  /** What stopped the machine. */
  stop: Stop | undefined;
  private readonly memory: Memory;
  private readonly handles = new Map<string, Handle>();
  private readonly forces = new Map<string, Force>();
  private readonly carriers = new WeakMap<Compilation, Partial<Record<keyof typeof KEPT, Carrier>>>();
  private snapshots: Snapshots | undefined;
  private listeners: ((task: MachineTask) => void)[] = [];

  constructor(
    readonly compilation: Compilation,
    tasks: CompiledTask[],
    entries: string[] = [],
  ) {
    this.linked = compilation.link([
      ...tasks.flatMap(({ body, condition }) => [body, condition ?? "undefined"]),
      ...entries,
    ]);
    this.memory = this.linked.memory;
    this.entries = this.linked.entries.slice(2 * tasks.length);
    this.obstacles = compilation.obstacles.map((obstacle) => obstacle());
    this.tasks = tasks.map(({ name, priority, intervalMs, onEdge }, index) => ({
      name,
      priority,
      intervalMs,
      cycles: 0,
      body: this.linked.entries[2 * index] as Compiled,
      condition: this.linked.entries[2 * index + 1],
      onEdge,
      conditionHeld: false,
      interval: Math.max(1, Math.round(intervalMs * 1000)),
      due: 0,
    }));
    this.start(0);
  }

  get fault(): Fault | undefined {
    return this.stop?.fault;
  }

  get nowMs(): number {
    return this.memory.microseconds / 1000;
  }

  /** A cold start that keeps nothing, with the clock at `microseconds`. */
  start(microseconds: number): void {
    this.stop = undefined;
    this.forces.clear();
    for (const task of this.tasks) Object.assign(task, { cycles: 0, conditionHeld: false });
    this.skipTo(microseconds);
    this.attempt(this.linked.initialise);
  }

  /** Runs generated code with a fresh watchdog, and keeps the reason if it stops. */
  attempt(code: () => unknown, object = this.compilation.application.path): void {
    this.memory.registers[FUEL] = this.compilation.watchdog ? TEST_FUEL : WATCHDOG_PASSES;
    try {
      code();
    } catch (error) {
      if (!(error instanceof Stop || error instanceof RangeError)) throw error;
      const message = `A pointer or a chain of calls ran beyond the controller's memory (${error.message}).`;
      this.stop =
        error instanceof Stop
          ? error
          : new Stop({ code: "bad_pointer", message, object, part: "implementation", line: 1 });
    }
  }

  /** Forgets what has stopped it, and goes on with the data as they are. */
  resume(): void {
    this.stop = undefined;
    this.memory.registers[STACK] = this.memory.regions.stack;
    this.memory.registers[DEPTH] = 0;
  }

  /** Between two cycles of a machine without forces. See `Snapshots` for the memory that it covers. */
  snapshot(): Snapshot {
    this.snapshots ??= new Snapshots(this.memory, this.compilation.image.unused);
    const { size, restore } = this.snapshots.take();
    const tasks = this.tasks.map(({ cycles, conditionHeld, due }) => ({ cycles, conditionHeld, due }));
    const { stop } = this;
    return {
      size,
      restore: () => {
        restore();
        this.resume();
        this.stop = stop;
        for (const [index, task] of this.tasks.entries()) Object.assign(task, tasks[index]);
      },
    };
  }

  private skipTo(microseconds: number): void {
    this.memory.setClock(microseconds);
    for (const task of this.tasks) task.due = (Math.floor(microseconds / task.interval) + 1) * task.interval;
  }

  advance(ms: number): void {
    const { tasks, memory } = this;
    const end = memory.microseconds + Math.round(ms * 1000);
    while (!this.stop) {
      let next: RunningTask | undefined;
      for (const task of tasks) if (task.due <= end && (!next || task.due < next.due)) next = task;
      if (!next) break;
      memory.setClock(next.due);
      next.due += next.interval;
      this.run(next);
    }
    if (!this.stop) memory.setClock(end);
  }

  idle(ms: number): void {
    this.skipTo(this.memory.microseconds + Math.round(ms * 1000));
  }

  cycle(): void {
    for (const task of this.tasks) if (!this.stop) this.run(task);
  }

  private run(task: RunningTask): void {
    if (this.forces.size > 0) this.applyForces();
    if (task.condition && !this.isTriggered(task, task.condition)) return;
    this.attempt(task.body);
    if (this.stop) return;
    task.cycles++;
    if (this.forces.size > 0) this.applyForces();
    for (const listener of this.listeners) listener(task);
  }

  private isTriggered(task: RunningTask, condition: Compiled): boolean {
    const held = task.conditionHeld;
    this.attempt(() => {
      task.conditionHeld = Boolean(condition());
    });
    return !this.stop && task.conditionHeld && !(task.onEdge && held);
  }

  onCycle(listener: (task: MachineTask) => void): () => void {
    this.listeners = [...this.listeners, listener];
    return () => {
      this.listeners = this.listeners.filter((other) => other !== listener);
    };
  }

  variable(expression: string): Handle {
    const handle = this.handles.get(expression) ?? handleFor(this.compilation, this.linked, expression);
    this.handles.set(expression, handle);
    return handle;
  }

  force(expression: string, value: Value): void {
    const handle = this.variable(expression);
    const before = this.forces.get(keyOf(expression))?.before ?? handle.get();
    handle.set(value);
    this.forces.set(keyOf(expression), { expression, handle, value, before });
  }

  private applyForces(): void {
    for (const { handle, value } of this.forces.values()) whereItExists(() => handle.set(value));
  }

  unforce(expression: string, restore = false): void {
    const force = this.forces.get(keyOf(expression));
    this.forces.delete(keyOf(expression));
    if (restore) force?.handle.set(force.before);
  }

  forced(): string[] {
    return [...this.forces.values()].map(({ expression }) => expression);
  }

  /** A search restarts a machine very often, and finding what to keep takes far longer than copying it. */
  private carrier(from: Compilation, how: keyof typeof KEPT): Carrier {
    const known = this.carriers.get(from) ?? {};
    known[how] ??= carrierFor(from, this.compilation, KEPT[how]);
    this.carriers.set(from, known);
    return known[how];
  }

  reset(kind: ResetKind): void {
    const before = this.memory.bytes.slice(0, this.memory.regions.heap);
    this.start(this.memory.microseconds);
    this.carrier(this.compilation, kind)(before, this.memory.bytes);
    this.memory.activeSteps.forget();
  }

  takeOver(machine: Machine, how: "online_change" | "download"): void {
    const previous = machine as Simulator;
    this.start(previous.memory.microseconds);
    this.carrier(previous.compilation, how)(previous.memory.bytes, this.memory.bytes);
    this.memory.activeSteps.forget();
    if (how === "download") return;
    for (const task of this.tasks) {
      const old = previous.tasks.find(({ name }) => name === task.name);
      if (old) Object.assign(task, { cycles: old.cycles, conditionHeld: old.conditionHeld });
    }
    for (const [key, force] of previous.forces) {
      whereItExists(() => {
        const handle = this.variable(force.expression);
        if (handle.typeName === force.handle.typeName) this.forces.set(key, { ...force, handle });
      });
    }
  }
}

/** A forced variable may lie behind a pointer that has become null, or be gone after an online change. */
function whereItExists(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}
