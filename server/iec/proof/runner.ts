import { Failure } from "../../common/failure.ts";
import type { Value } from "../semantics/bound.ts";
import { Compilation, type Compiled } from "../sim/compilation.ts";
import { type Gauge, gaugeFor } from "../sim/gauge.ts";
import type { Handle } from "../sim/index.ts";
import { Simulator } from "../sim/machine.ts";
import { functionOf } from "../sim/routines.ts";
import { compileTasks } from "../sim/tasks.ts";
import type { Model } from "./version.ts";

/** One version of the code on the simulator, with its harness. */
export class Runner {
  readonly machine: Simulator;
  private readonly setup: Compiled;
  private readonly step: Compiled;
  private readonly verdicts: Compiled;
  private readonly holdsHandle: Handle;
  private readonly assumedHandle: Handle;

  constructor({ harness, objects, cycle }: Model, application = harness.application) {
    const compilation = new Compilation(application, objects);
    // The model says what rests on a library without code, so the rest can run. Code with errors may do anything.
    compilation.skipsUnseenCode = cycle.stops.every(({ code }) => code !== "not_modelled");
    for (const variable of harness.step.variables) if (variable.section === "VAR_STAT") compilation.addressOf(variable);
    const entries = [harness.setup, harness.step, harness.verdicts].map((routine) => functionOf(compilation, routine));
    this.machine = new Simulator(compilation, compileTasks(compilation), entries);
    [this.setup, this.step, this.verdicts] = this.machine.entries as [Compiled, Compiled, Compiled];
    this.holdsHandle = this.machine.variable(harness.holds.name);
    this.assumedHandle = this.machine.variable(harness.assumed.name);
  }

  get skipsCode(): boolean {
    return this.machine.compilation.skipsUnseenCode && this.machine.obstacles.length > 0;
  }

  start(): void {
    this.machine.start(0);
    this.machine.attempt(this.setup);
  }

  restart(): void {
    this.machine.reset("warm");
    this.machine.attempt(this.setup);
  }

  takeOver(running: Runner): void {
    this.machine.takeOver(running.machine, "online_change");
    this.machine.attempt(this.setup);
  }

  /** Whether the assumptions hold for the values that the stopped cycle has left. */
  assumedAfterStop(): boolean {
    const { stop } = this.machine;
    this.machine.attempt(this.verdicts);
    this.machine.stop = stop;
    return this.assumed;
  }

  cycle(ms: number): void {
    this.machine.advance(ms);
    if (!this.machine.stop) this.machine.attempt(this.step);
  }

  get holds(): boolean {
    return this.holdsHandle.get() === true;
  }

  get assumed(): boolean {
    return this.assumedHandle.get() === true;
  }

  /** Undefined for what the simulator has no variable for. */
  handle(name: string): Handle | undefined {
    try {
      return this.machine.variable(name);
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  }

  gauge(names: readonly string[]): Gauge {
    return gaugeFor(this.machine.compilation, this.machine.linked, names);
  }

  /** Gives what reads the variable, in the model's form. */
  reader(name: string): () => Value | undefined {
    const handle = this.handle(name);
    const isWhole = handle !== undefined && !["bool", "real", "string"].includes(handle.type.family);
    return () => {
      try {
        return isWhole ? BigInt(handle.get()) : handle?.get();
      } catch (error) {
        // An index in the name may be out of range just now.
        if (error instanceof Failure) return undefined;
        throw error;
      }
    };
  }
}
