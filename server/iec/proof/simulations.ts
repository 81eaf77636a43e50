import type { Place } from "../cycle/index.ts";
import { coneOf, excerptOf, partsNear, programsWriting, sealedCodeOf } from "./excerpts.ts";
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
  private nearParts = new Set<string>();
  private complete: Simulation | undefined;

  constructor(
    cautious: Product,
    private readonly isOnline: boolean,
    witnesses: Aspect[],
  ) {
    const { old, fresh, world, alsoWritten } = cautious;
    const parts = fresh.model.cycle.sealed.size > 0 ? partsFor(cautious, witnesses) : undefined;
    const [before, after] = [old.model.asSimulated(parts), fresh.model.asSimulated(parts)];
    const isExact = before === old.model && after === fresh.model;
    this.product = isExact ? cautious : new Product(world, before, after, isOnline, alsoWritten);
    if (!isExact) this.product.mergeUnchanged(witnesses);
    this.values = witnesses.filter((aspect) => aspect.kind === "value");
    this.near = (parts && this.nearOne(parts)) ?? this.whole;
  }

  get hasWhole(): boolean {
    return this.complete !== undefined;
  }

  /** With all that the witnesses depend on. */
  get whole(): Simulation {
    this.complete ??= this.simulationOf((model) => new Runner(model));
    return this.complete;
  }

  /** Whether the simulation has all the code that the witness depends on. */
  isEnough(simulation: Simulation, witness: Aspect): boolean {
    if (simulation === this.complete) return true;
    if (witness.kind !== "value") return false;
    return this.product.versions.every(({ model }, side) => {
      const { cycle } = model;
      const { cells, parts } = coneOf(cycle, cellsOf(this.product, [witness], side), [], false);
      const needsSealed = [...cycle.sealed.values()].some((record) => cells.has(record));
      return !needsSealed && [...parts].every((key) => this.nearParts.has(key));
    });
  }

  /** Undefined where it would leave nothing out, or where it stops at once for want of that. */
  private nearOne(parts: Set<string>): Simulation | undefined {
    const { product } = this;
    const nearest = product.versions.flatMap(({ model }, side) => [
      ...partsNear(model.cycle, product.changedCells(side), cellsOf(product, this.values, side), MOST_PROGRAMS),
    ]);
    const { cycle } = product.fresh.model;
    const far = programsWriting(cycle, cycle.written);
    for (const key of nearest) far.delete(key);
    if (far.size < MOST_PROGRAMS) far.clear();
    if (far.size === 0 && cycle.sealed.size === 0) return undefined;
    this.nearParts = new Set([...parts].filter((key) => !far.has(key)));
    const near = this.simulationOf(
      (model) => new Runner(model, excerptOf(model.harness.application, this.nearParts, sealedCodeOf(model.cycle))),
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

function partsFor(product: Product, witnesses: Aspect[]): Set<string> {
  const seeksStops = witnesses.some(({ kind }) => kind !== "value");
  const parts = product.versions.flatMap(({ model }, side) => [
    ...coneOf(model.cycle, cellsOf(product, witnesses, side), seeksStops ? product.ownStops(side) : [], true).parts,
  ]);
  return new Set(parts);
}
