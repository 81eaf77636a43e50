// Lays two large versions out only near their change. Unchanged blocks further away are sealed: their code is not
// followed, and their outputs may take any value, the same in both versions. That holds only while both versions call
// them alike, so each one for which the formulas do not show this is opened, and the layout is done again.
import { lineOf, type Place } from "../cycle/index.ts";
import { elementCount } from "../semantics/layout.ts";
import { allVariables, type Block, isPin } from "../semantics/symbols.ts";
import type { Type } from "../semantics/types.ts";
import type { Footprints } from "./footprints.ts";
import { cellsBehind } from "./outputs.ts";
import type { Aspect, Product } from "./product.ts";
import type { Model } from "./version.ts";

/** All in nodes of code, as `Footprints.sizeOf` counts them. */
export interface Limits {
  /** With less than this to seal, the whole layout is quick enough. */
  leastSaving: number;
  /** The part of all code that has to be sealed, since the rest is laid out in each round. */
  leastShare: number;
  /** To seal a timer saves next to nothing. */
  leastBlock: number;
  /** How much is opened around the change, so that proofs and examples can use it. */
  near: number;
}

export const LIMITS: Limits = { leastSaving: 30_000, leastShare: 0.7, leastBlock: 100, near: 6000 };

/** A change may reach one more block in each round. After that many, everything is opened. */
const MOST_ROUNDS = 6;

export class Focus {
  /** By key. What lies inside them is open too. */
  private readonly opened = new Set<string>();
  private readonly checked = new Set<string>();
  private nearLeft: number;
  private roundsLeft: number;

  constructor(
    private readonly footprints: Footprints,
    private readonly limits: Limits,
  ) {
    this.nearLeft = limits.near;
    const own = footprints.fresh.symbols.filter(({ library }) => !library);
    const types = own.flatMap((symbol): Type[] =>
      symbol.kind === "list" ? symbol.variables.map(({ type }) => type) : symbol.kind === "program" ? [symbol] : [],
    );
    const whole = types.reduce((sum, type) => sum + footprints.sizeOf(type), 0);
    const saving = whole < limits.leastSaving ? 0 : types.reduce((sum, type) => sum + this.savingIn(type), 0);
    this.roundsLeft = saving >= Math.max(limits.leastSaving, limits.leastShare * whole) ? MOST_ROUNDS : 0;
  }

  /** For `CycleOptions.seals`, as things stand now. */
  sealing(): Model["seals"] {
    if (this.roundsLeft <= 0) return undefined;
    const opened = new Set(this.opened);
    return (instance) => {
      const reads = instance.life === "live" ? this.readsOf(instance.type) : undefined;
      return reads && !lineOf(instance).some(({ key }) => opened.has(key)) ? reads : undefined;
    };
  }

  /** The calls of each sealed instance, which have to be the same in both versions. */
  callsIn({ fresh }: Product): Aspect[] {
    return [...fresh.model.cycle.sealed.keys()].map(({ name }) => ({ kind: "value", name, oldName: name }));
  }

  /** Whether the versions have to be laid out again. `affected` are the aspects and calls whose formulas differ. */
  widen(product: Product, affected: Aspect[]): boolean {
    const [old, fresh] = product.versions.map(({ model }) => model) as [Model, Model];
    const reached = affected.flatMap(({ kind, name }) => (kind === "value" && product.findNew(name)) || []);
    const opening = [
      ...this.unlikeIn(old, fresh),
      ...[old, fresh].flatMap(reachedIntoIn),
      ...reached.flatMap(({ parent }, at) => (parent && fresh.cycle.sealed.get(parent) === reached[at] ? parent : [])),
      ...(affected.length > 0 && this.nearLeft > 0 ? this.near(fresh, [...product.changedCells(1), ...reached]) : []),
    ];
    for (const { key } of opening) this.opened.add(key);
    this.roundsLeft--;
    return opening.length > 0;
  }

  private readsOf(type: Type) {
    const isWorthIt = type.kind === "function_block" && this.footprints.sizeOf(type) >= this.limits.leastBlock;
    return isWorthIt ? this.footprints.readsOf(type as Block) : undefined;
  }

  private savingIn(type: Type, outer: Type[] = []): number {
    const size = this.footprints.sizeOf(type);
    if (size === 0 || this.readsOf(type)) return size;
    if (type.kind === "array") return elementCount(type) * this.savingIn(type.element, outer);
    if (!("variables" in type) || outer.includes(type)) return 0;
    const stored = allVariables(type).filter(({ section }) => section !== "VAR_IN_OUT");
    return stored.reduce((sum, variable) => sum + this.savingIn(variable.type, [...outer, type]), 0);
  }

  /** The instances that are not sealed in both versions, that start unlike, or whose insides the world can see. */
  private unlikeIn(old: Model, fresh: Model): Place[] {
    const before = new Map([...old.cycle.sealed.keys()].map((instance) => [instance.key, instance]));
    const unlike = [...fresh.cycle.sealed.keys()].filter((instance) => {
      const partner = before.get(instance.key);
      before.delete(instance.key);
      if (partner?.type !== instance.type) return true;
      if (this.checked.size === this.checked.add(instance.key).size) return false;
      const cells = old.cycle.places.cellsOf(partner);
      const startsAlike = (cell: Place, at: number) => {
        const { known } = fresh.cycle.initialOf(cell);
        return known !== undefined && Object.is(known, old.cycle.initialOf(cells[at] as Place).known);
      };
      return (
        !fresh.cycle.places.cellsOf(instance).every(startsAlike) || isOnShow(old, partner) || isOnShow(fresh, instance)
      );
    });
    return [...unlike, ...before.values()];
  }

  /** The sealed instances that the cells and the assumptions depend on, the nearest first. */
  private near(model: Model, cells: Place[]): Place[] {
    const { cycle, harness } = model;
    const near: Place[] = [];
    for (const cell of cellsBehind(cycle, [model.cellOf(harness.assumed), ...cells])) {
      if (!cell.parent || cycle.sealed.get(cell.parent) !== cell) continue;
      this.nearLeft -= this.footprints.sizeOf(cell.parent.type);
      if (this.nearLeft < 0) break;
      near.push(cell.parent);
    }
    return near;
  }
}

/** Whether more of the instance than its pins has an address or a channel, or is published. */
function isOnShow({ cycle, roles }: Model, instance: Place): boolean {
  if (lineOf(instance).some(({ variable }) => variable?.address)) return true;
  return cycle.places
    .partsOf(instance)
    .flatMap((part) => (part.variable && isPin(part.variable) ? [] : cycle.places.cellsOf(part)))
    .some((cell) => cycle.mappingOf(cell) !== undefined || roles.accessTo(cell) !== undefined);
}

/** The sealed instances of which other code uses more than the pins. */
function reachedIntoIn({ cycle }: Model): Place[] {
  const reached: Place[] = [];
  for (const cell of cycle.sealed.size > 0 ? cycle.cells : []) {
    for (let part = cell; part.parent; part = part.parent) {
      const state = cycle.sealed.get(part.parent);
      if (state && part !== state && !(part.variable && isPin(part.variable))) reached.push(part.parent);
    }
  }
  return reached;
}
