// Two versions of the code, side by side on the same inputs.
import { addTo } from "../../common/groups.ts";
import { lineOf, type Place, type Stop } from "../cycle/index.ts";
import { BOOL, typeName } from "../semantics/types.ts";
import { type Classes, correspondences } from "./correspondence.ts";
import { cellsNearEdits } from "./edits.ts";
import { type Node, nodesBelow } from "./graph.ts";
import { prepared, RUNTIME_ERRORS, stopsWithin } from "./question.ts";
import { Renames, wiringOf } from "./renames.ts";
import { isConstant, type Role } from "./roles.ts";
import type { Resources } from "./solver.ts";
import { type State, type System, systemOf } from "./system.ts";
import { type Model, type Naming, Version, type World } from "./version.ts";

/** Something in which the versions may differ. */
export type Aspect =
  /** Under the name that each version has for it. */
  | { kind: "value"; name: string; oldName: string }
  /** That version stops where the other one does not. */
  | { kind: "new_stops" | "old_stops"; name: string }
  /** Either version reaches code that is not modelled. */
  | { kind: "gap"; name: string };

function cellFinder({ cycle }: Model): (name: string) => Place | undefined {
  const cells = new Map<string, Place | undefined>();
  for (const cell of cycle.cells) cells.set(cell.key, cell);
  return (name) => {
    const key = name.toLowerCase();
    if (!cells.has(key)) {
      const { expression, problems } = cycle.application.bindExpression(name);
      const place = problems.length === 0 ? cycle.placeOf(expression) : undefined;
      cells.set(key, place && cycle.places.cellsOf(place)[0] === place ? place : undefined);
    }
    return cells.get(key);
  };
}

export class Product {
  readonly old: Version;
  readonly fresh: Version;
  readonly renames: Renames;
  readonly findOld: (name: string) => Place | undefined;
  readonly findNew: (name: string) => Place | undefined;
  /** The online change comes before this cycle. */
  readonly changeNow: Node;
  private readonly hasChanged: Node;
  private readonly isNewActive: Node;
  /** For each state of the new version, the old one's, and whether an online change carries its value over. */
  private readonly partners = new Map<Node, { state: Node; isCarried: boolean }>();
  /** The pairs that start equal. */
  private readonly candidates = new Map<Node, Node>();
  private merge: (node: Node) => Node = (node) => node;

  /**
   * With `isOnline`, the new version may take over from the old one before any cycle. `alsoWritten` are the keys of
   * states that are taken to be written from outside too.
   */
  constructor(
    readonly world: World,
    old: Model,
    fresh: Model,
    private readonly isOnline: boolean,
    readonly alsoWritten: ReadonlySet<string> = new Set(),
  ) {
    const { graph } = world;
    this.renames = new Renames(old.cycle, fresh.cycle);
    [this.findOld, this.findNew] = [cellFinder(old), cellFinder(fresh)];
    const naming = (own: Model, other: Model, find: (name: string) => Place | undefined): Naming => ({
      roleOf: (cell) => {
        const partner = find(this.renames.otherName(cell));
        const isWritten = alsoWritten.has(cell.key) || (partner !== undefined && alsoWritten.has(partner.key));
        const role = isWritten ? "both" : sharedRole(own, cell, other, partner);
        const takesOver = isOnline && own === fresh && role === "fixed" && partner !== undefined;
        return takesOver && mayInherit(own, cell, other, partner) ? "state" : role;
      },
      inputName: (cell) =>
        `${own === old ? cell.name : this.renames.otherName(cell)} ${wiringOf(own.cycle, cell)}`.toLowerCase(),
      stateName: ({ key }) => (own === old ? key : `new ${key}`),
      matchesUnknowns: true,
    });
    this.old = new Version(world, old, naming(old, fresh, this.findNew));
    this.fresh = new Version(world, fresh, naming(fresh, old, this.findOld));
    [this.changeNow, this.hasChanged] = [graph.variable("online change", BOOL), graph.variable("changed", BOOL)];
    this.isNewActive = isOnline ? graph.or(this.changeNow, this.hasChanged) : graph.TRUE;
  }

  get versions(): Version[] {
    return [this.old, this.fresh];
  }

  /**
   * Takes two states for one where both versions compute them by the very same formula from the same things. All code
   * that a change cannot reach drops out of the question like that, with no solver.
   */
  mergeUnchanged(aspects: Aspect[]): void {
    const roots = [this.assumed(), ...aspects.flatMap((aspect) => this.sidesOf(aspect).flat())];
    const nodes = nodesBelow(roots, (variable) => {
      const partner = this.pair(variable);
      const next = (this.fresh.cells.has(variable) ? this.fresh : this.old).stateOf(variable)?.next;
      return [next ?? [], partner ?? []].flat();
    });
    const users = new Map<Node, Node[]>();
    for (const node of nodes)
      for (const operand of this.candidates.has(node) ? [this.nextOf(node)] : node.operands)
        addTo(users, operand, node);
    const reached = new Set(this.differing(this.candidates).keys());
    for (const node of reached) for (const user of users.get(node) ?? []) reached.add(user);
    this.merge = this.world.graph.substitution((node) => (reached.has(node) ? undefined : this.candidates.get(node)));
  }

  /** Also takes states for one that stay equal although their formulas or their names differ. False if it could not tell. */
  async mergeEquivalent(aspects: Aspect[], guess: (system: System) => Classes, resources: Resources): Promise<boolean> {
    const system = this.prepared(aspects);
    const found = await correspondences(system, guess(system), resources);
    if (!found) return false;
    const [first, second] = [this.merge, this.world.graph.substitution((node) => found.get(node))];
    this.merge = (node) => second(first(node));
    return true;
  }

  /** When the versions differ in the aspect. FALSE where they cannot. */
  differenceIn(aspect: Aspect): Node {
    const { graph } = this.world;
    const [old, fresh] = this.sidesOf(aspect).map((nodes) => nodes.map(this.merge)) as [Node[], Node[]];
    if (aspect.kind === "value")
      return old[0] && fresh[0] && (fresh[0].type === old[0].type || old[0].type.kind === "string")
        ? graph.not(graph.same(old[0], fresh[0]))
        : graph.TRUE;
    if (aspect.kind === "gap") return graph.or(...old, ...fresh);
    const [own, other] = aspect.kind === "new_stops" ? [fresh, old] : [old, fresh];
    const only = (stops: Node[], shared: Set<Node>) => graph.or(...stops.filter((stop) => !shared.has(stop)));
    return graph.and(only(own, new Set(other)), graph.not(only(other, new Set(own))));
  }

  /** Can the versions differ in any of the aspects? */
  question(aspects: Aspect[]): System {
    const { graph } = this.world;
    const bad = graph.and(this.isNewActive, graph.or(...aspects.map((aspect) => this.differenceIn(aspect))));
    const system = systemOf(
      graph,
      this.stateOf,
      graph.or(graph.not(this.isNewActive), this.merge(this.assumed())),
      bad,
    );
    if (aspects.some(({ kind }) => kind === "old_stops")) return system;
    const excluded = stopsWithin(system, this.old.stops(...RUNTIME_ERRORS).map(this.merge));
    return systemOf(graph, this.stateOf, graph.and(system.assumed, ...excluded.map(graph.not)), bad);
  }

  prepared(aspects: Aspect[]): System {
    return prepared(this.question(aspects), this.versions);
  }

  /** What the aspect comes to in the old version and in the new. */
  sidesOf(aspect: Aspect): [Node[], Node[]] {
    if (aspect.kind === "gap") return [this.old.stops("not_modelled"), this.fresh.stops("not_modelled")];
    if (aspect.kind !== "value")
      return [this.old.stops(...RUNTIME_ERRORS, "watchdog"), this.fresh.stops(...RUNTIME_ERRORS, "watchdog")];
    const [old, fresh] = [this.findOld(aspect.oldName), this.findNew(aspect.name)];
    return [old ? [this.old.end(old)] : [], fresh ? [this.fresh.end(fresh)] : []];
  }

  /** The stops of one version that the other does not have in the very same form. The old one is `side` 0. */
  ownStops(side: number): Stop[] {
    const [own, other] = side === 0 ? [this.old, this.fresh] : [this.fresh, this.old];
    const shared = new Set(other.model.cycle.stops.map(({ guard }) => this.merge(other.node(guard))));
    return own.model.cycle.stops.filter(({ guard }) => !shared.has(this.merge(own.node(guard))));
  }

  /** What one version writes at and near the lines in which it differs from the other. */
  changedCells(side: number): Place[] {
    const [own, other] = side === 0 ? [this.old.model, this.fresh.model] : [this.fresh.model, this.old.model];
    return cellsNearEdits(own.cycle, other.cycle);
  }

  private assumed(): Node {
    const { model } = this.fresh;
    return this.fresh.end(model.cellOf(model.harness.assumed));
  }

  private nextOf(state: Node): Node {
    return (this.fresh.stateOf(state) as State).next;
  }

  /** The pairs whose formulas differ if all `pairs` are equal before a cycle, each with when their values do. */
  private differing(pairs: ReadonlyMap<Node, Node>): Map<Node, Node> {
    const { graph } = this.world;
    const merge = graph.substitution((node) => pairs.get(node));
    const differences = [...pairs].map(
      ([state, old]) =>
        [state, graph.not(graph.same(merge(this.nextOf(state)), (this.old.stateOf(old) as State).next))] as const,
    );
    return new Map(differences.filter(([, differs]) => differs !== graph.FALSE));
  }

  private pair(state: Node): Node | undefined {
    const cell = this.fresh.cells.get(state);
    const shared = cell && this.fresh.sharedCellOf(cell);
    const own = shared ?? cell;
    const other = own && this.findOld(this.renames.otherName(own));
    if (!cell || !own || !other || typeName(other.type) !== typeName(own.type)) return undefined;
    const partner = shared ? this.old.history(other) : this.old.state(other);
    const spelling = (place: Place) => lineOf(place).map(({ key, type }) => `${key} ${typeName(type)}`.toLowerCase());
    const isCarried = String(spelling(own)) === String(spelling(other));
    this.partners.set(state, { state: partner, isCarried });
    const startsEqual = this.old.initial(other) === this.fresh.initial(own);
    if (startsEqual && (isCarried || !this.isOnline)) this.candidates.set(state, partner);
    return partner;
  }

  private readonly stateOf = (variable: Node): State | undefined => {
    const { graph } = this.world;
    if (variable === this.hasChanged) return { initial: graph.FALSE, next: this.isNewActive };
    if (!this.fresh.cells.has(variable)) {
      const state = this.old.stateOf(variable);
      return state && { ...state, next: this.merge(state.next) };
    }
    const { initial, next, group } = this.fresh.stateOf(variable) as State;
    const partner = this.partners.get(variable);
    const waiting = partner?.isCarried ? (this.old.stateOf(partner.state) as State).next : variable;
    return {
      initial,
      next: graph.choose(this.isNewActive, this.merge(next), this.merge(waiting)),
      group: `new ${group}`,
      partner: partner && this.merge(partner.state),
    };
  };
}

/** Whether an online change may leave another value in the cell than the one that the new version gives it at a start. */
function mayInherit(fresh: Model, cell: Place, old: Model, partner: Place): boolean {
  if (isConstant(cell)) return false;
  const startsAlike = Object.is(fresh.cycle.initialOf(cell).known, old.cycle.initialOf(partner).known);
  return !startsAlike || old.roles.of(partner) !== "fixed";
}

/**
 * An input of one version is written from outside in the other too. Each then keeps a value of its own until that
 * happens, since their code or their initial values differ.
 */
function sharedRole(own: Model, cell: Place, other: Model, partner: Place | undefined): Role {
  const role = own.roles.of(cell);
  if (!partner) return role;
  const otherRole = other.roles.of(partner);
  // An output of the controller that only one version drives keeps its value in the other.
  const isOutput = own.cycle.directionOf(cell) === "output" && own.roles.accessTo(cell) !== "write";
  if (isOutput && [role, otherRole].toSorted().join() === "input,state") return "state";
  if (role === "input" && otherRole === "input")
    return Object.is(own.cycle.initialOf(cell).known, other.cycle.initialOf(partner).known) ? role : "both";
  const isReadInput = role === "input" ? own.cycle.isRead(cell) : otherRole === "input" && other.cycle.isRead(partner);
  if (isReadInput || role === "input" || other.roles.isLeftToHmi(partner)) return "both";
  return role;
}
