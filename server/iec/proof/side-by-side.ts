import type { Gauge } from "../sim/gauge.ts";
import type { Aspect, Product } from "./product.ts";
import { RUNTIME_ERRORS } from "./question.ts";
import type { Runner } from "./runner.ts";
import type { Bench, Lever } from "./schedule.ts";

/** The versions as the simulator runs them. */
export interface Simulation {
  product: Product;
  machines: SideBySide;
  levers: Lever[];
}

export type ValueAspect = Aspect & { kind: "value" };

/** Both versions on the simulator. */
export class SideBySide {
  readonly old: Runner;
  readonly fresh: Runner;
  private isNewActive = false;
  private cycles = 0;
  private readonly outputs: [Gauge, Gauge];

  /** `values` are all the variables in which a difference will be looked for. */
  constructor(
    private readonly product: Product,
    private readonly isOnline: boolean,
    private readonly values: ValueAspect[],
    runners: [Runner, Runner],
  ) {
    [this.old, this.fresh] = runners;
    this.outputs = [
      this.old.gauge(values.map(({ oldName }) => oldName)),
      this.fresh.gauge(values.map(({ name }) => name)),
    ];
  }

  get skipsCode(): boolean {
    return this.old.skipsCode || this.fresh.skipsCode;
  }

  /** Gives what tells whether the versions differ in the aspect just now. */
  detector(aspect: Aspect): () => boolean {
    const { old, fresh } = this;
    const fails = ({ machine }: Runner) => [...RUNTIME_ERRORS, "watchdog"].includes(machine.fault?.code as string);
    if (aspect.kind === "gap") return () => false;
    if (aspect.kind === "new_stops") return () => fails(fresh) && !old.machine.stop && fresh.assumedAfterStop();
    if (aspect.kind !== "value") return () => fails(old) && !fresh.machine.stop;
    const [before, after] = [old.handle(aspect.oldName), fresh.handle(aspect.name)];
    return () => !old.machine.stop && !fresh.machine.stop && !Object.is(before?.get(), after?.get());
  }

  benchFor(aspects: Aspect[], tickMs: number): Bench {
    const { old, fresh, product } = this;
    const [before, after] = this.outputs;
    const positions = aspects.flatMap((aspect) => (aspect.kind === "value" ? this.values.indexOf(aspect) : []));
    const stops = aspects.flatMap((aspect) => (aspect.kind === "value" ? [] : this.detector(aspect)));
    return {
      tickMs,
      start: () => {
        old.start();
        fresh.start();
        [this.isNewActive, this.cycles] = [!this.isOnline, 0];
      },
      restart: () => {
        old.restart();
        if (this.isNewActive) fresh.restart();
      },
      onlineChange: () => {
        if (this.cycles > 0) fresh.takeOver(old);
        this.isNewActive = true;
      },
      set: ({ variable }, value) => {
        const [before, after] = product.versions.map(({ inputs }) => inputs.get(variable)?.cell);
        if (before) old.handle(before.name)?.set(value);
        if (after) fresh.handle(after.name)?.set(value);
      },
      snapshot: () => {
        const { isNewActive, cycles } = this;
        const [first, second] = [old.machine.snapshot(), fresh.machine.snapshot()];
        return {
          size: first.size + second.size,
          restore: () => {
            first.restore();
            second.restore();
            [this.isNewActive, this.cycles] = [isNewActive, cycles];
          },
        };
      },
      cycle: () => {
        this.cycles++;
        old.cycle(tickMs);
        if (!this.isNewActive) return old.machine.stop ? "excluded" : "fine";
        fresh.cycle(tickMs);
        if (!fresh.machine.stop && !fresh.assumed) return "excluded";
        if (old.machine.stop || fresh.machine.stop) return stops.some((differs) => differs()) ? "bad" : "excluded";
        before.read();
        after.read();
        for (const at of positions) if (!Object.is(before.values[at], after.values[at])) return "bad";
        return "fine";
      },
    };
  }
}
