import type { Place } from "../cycle/index.ts";
import { excerptOf, programsBehind, programsNear, programsWriting, sealedCodeOf } from "./excerpts.ts";
import { cellsBehind } from "./outputs.ts";
import { type Aspect, Product } from "./product.ts";
import { leversOf } from "./question.ts";
import { Runner } from "./runner.ts";
import { SideBySide, type Simulation, type ValueAspect } from "./side-by-side.ts";
import type { Model } from "./version.ts";

/** With more, a cycle takes too long for a search. */
const MOST_PROGRAMS = 24;
const TRIAL_MS = 200;

/**
 * The two versions on the simulator. Where blocks are sealed, the project is large, and the simulator gets only the
 * programs that the witnesses depend on. The `near` one has even less: no sealed code, and no programs far from the change.
 */
export class Simulations {
  readonly near: Simulation;
  private readonly product: Product;
  private readonly values: ValueAspect[];
  private nearPrograms = new Set<string>();
  private complete: Simulation | undefined;

  constructor(
    cautious: Product,
    private readonly isOnline: boolean,
    witnesses: Aspect[],
  ) {
    const { old, fresh, world, alsoWritten } = cautious;
    const programs = fresh.model.cycle.sealed.size > 0 ? programsFor(cautious, witnesses) : undefined;
    const [before, after] = [old.model.asSimulated(programs), fresh.model.asSimulated(programs)];
    const isExact = before === old.model && after === fresh.model;
    this.product = isExact ? cautious : new Product(world, before, after, isOnline, alsoWritten);
    if (!isExact) this.product.mergeUnchanged(witnesses);
    this.values = witnesses.filter((aspect) => aspect.kind === "value");
    this.near = (programs && this.nearOne(programs)) ?? this.whole;
  }

  get hasWhole(): boolean {
    return this.complete !== undefined;
  }

  /** With all that the witnesses depend on. */
  get whole(): Simulation {
    this.complete ??= this.simulationOf((model) => new Runner(model));
    return this.complete;
  }

  /** Whether the `near` one has all the code that the witness depends on. */
  isNearEnoughFor(witness: Aspect): boolean {
    if (witness.kind !== "value") return false;
    return this.product.versions.every(({ model }, side) => {
      const { cycle } = model;
      const roots = cellsOf(this.product, [witness], side);
      const cells = new Set([...roots, ...cellsBehind(cycle, roots)]);
      if ([...cycle.sealed.values()].some((record) => cells.has(record))) return false;
      return [...programsWriting(cycle, cells)].every((key) => this.nearPrograms.has(key));
    });
  }

  /** Undefined where it would leave nothing out, or where it stops at once for want of that. */
  private nearOne(programs: Set<string>): Simulation | undefined {
    const { product } = this;
    const nearest = product.versions.flatMap(({ model }, side) => {
      const roots = [...product.changedCells(side), ...cellsOf(product, this.values, side)];
      return [...programsNear(model.cycle, roots, MOST_PROGRAMS)];
    });
    this.nearPrograms = programs.size > MOST_PROGRAMS ? new Set(nearest) : programs;
    if (this.nearPrograms === programs && product.fresh.model.cycle.sealed.size === 0) return undefined;
    const near = this.simulationOf(
      (model) => new Runner(model, excerptOf(model.harness.application, this.nearPrograms, sealedCodeOf(model.cycle))),
    );
    const { old } = near.machines;
    old.start();
    old.cycle(TRIAL_MS);
    return old.machine.stop ? undefined : near;
  }

  private simulationOf(runnerFor: (model: Model) => Runner): Simulation {
    const { product, isOnline, values } = this;
    const runners = product.versions.map(({ model }) => runnerFor(model)) as [Runner, Runner];
    return {
      product,
      machines: new SideBySide(product, isOnline, values, runners),
      levers: leversOf(product.versions),
    };
  }
}

/** In the old version for `side` 0, and else in the new one. The assumptions decide which runs count. */
function cellsOf(product: Product, aspects: Aspect[], side: number): Place[] {
  const { model } = product.versions[side] as Product["old"];
  const named = aspects.flatMap((aspect) =>
    aspect.kind === "value"
      ? ((side === 0 ? product.findOld(aspect.oldName) : product.findNew(aspect.name)) ?? [])
      : [],
  );
  return [...named, model.cellOf(model.harness.assumed)];
}

function programsFor(product: Product, witnesses: Aspect[]): Set<string> {
  const seeksStops = witnesses.some(({ kind }) => kind !== "value");
  const programs = product.versions.flatMap(({ model }, side) => [
    ...programsBehind(model.cycle, cellsOf(product, witnesses, side), seeksStops ? product.ownStops(side) : []),
  ]);
  return new Set(programs);
}
