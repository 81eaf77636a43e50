import {
  CLOCK,
  Cycle,
  type CycleOptions,
  foldGraph,
  LONG_CLOCK,
  type Place,
  partsOf,
  type Stop,
  type Term,
  type Unknown,
} from "../cycle/index.ts";
import type { ProjectObject } from "../model.ts";
import { unconfirmedIn } from "../semantics/reliance.ts";
import type { Variable } from "../semantics/symbols.ts";
import { BOOL, UNKNOWN } from "../semantics/types.ts";
import { Clocks } from "./clock.ts";
import { excerptOf, isLeftOut } from "./excerpts.ts";
import { BY_FORMULA, Graph, type Node, nodesBelow } from "./graph.ts";
import type { Harness } from "./harness.ts";
import { isRetained, publishedIn, type Role, Roles } from "./roles.ts";
import type { State } from "./system.ts";

/** Much is known as soon as the code is laid out, so that may take a little longer than the time for the question. */
const LAYOUT_GRACE_MS = 1500;

/** What all versions of the code in one question share. */
export class World {
  readonly graph = new Graph();
  readonly clocks = new Clocks(this.graph);
  /** A warm restart comes before this cycle. */
  readonly restart = this.graph.variable("restart", BOOL);
}

/** A version of the code, laid out. */
export class Model {
  readonly cycle: Cycle;
  readonly roles: Roles;
  /** Whether to read an interleaved cycle as one in which each task runs once, and to its end. */
  readonly takesTurns: boolean = false;
  private simulated: Model | undefined;

  /** A `cautious` model leaves open what proofs must not rely on: the order of tasks, and guesses in library models. */
  constructor(
    readonly harness: Harness,
    readonly objects: readonly ProjectObject[],
    cautious: boolean,
    deadline?: number,
    readonly seals?: CycleOptions["seals"],
  ) {
    const trusts = cautious ? (pou: Parameters<typeof unconfirmedIn>[0]) => unconfirmedIn(pou).length === 0 : undefined;
    this.cycle = new Cycle(harness.application, {
      objects,
      interleaved: cautious,
      deadline: deadline && deadline + LAYOUT_GRACE_MS,
      trusts,
      seals,
      epilogue: harness.step,
      skipsUses: true,
    });
    this.roles = new Roles(this.cycle, harness, publishedIn(objects));
  }

  /** The model as the simulator runs it, with only those programs and lists. Later calls must ask for no more than the first. */
  asSimulated(parts?: ReadonlySet<string>): Model {
    this.simulated ??= this.withoutCaution(parts);
    return this.simulated;
  }

  private withoutCaution(parts?: ReadonlySet<string>): Model {
    const { due, calls, holdsPlainCycle } = this.cycle;
    if (parts && calls.some(({ callee }) => isLeftOut(callee, parts))) {
      const application = excerptOf(this.harness.application, parts);
      return new Model({ ...this.harness, application }, this.objects, false, undefined, this.seals);
    }
    if (!holdsPlainCycle || calls.some(({ callee }) => unconfirmedIn(callee).length > 0))
      return new Model(this.harness, this.objects, false, undefined, this.seals);
    return due.size > 0 ? Object.assign(Object.create(this), { takesTurns: true }) : this;
  }

  cellOf(variable: Variable): Place {
    return this.cycle.places.static(variable) as Place;
  }
}

/** How a version's cells become variables. */
export interface Naming {
  roleOf(cell: Place): Role;
  inputName(cell: Place): string;
  stateName(cell: Place): string;
  /** Whether to keep what an unknown depends on, so that it can be matched with that of another version. */
  matchesUnknowns: boolean;
}

export interface Input {
  cell: Place;
  /** Where the code writes the cell too: whether it is written from outside before this cycle. */
  isWritten?: Node;
}

/** `Focus` makes sure that both versions call the instance alike, so its results need no operands to be matched. */
const isSealedResult = ({ cause, type }: Unknown): boolean => cause === "sealed" && type.kind !== "unknown";

/** Translates a model into formulas, as far as they are asked for. */
export class Version {
  readonly inputs = new Map<Node, Input>();
  /** The cell of each state. */
  readonly cells = new Map<Node, Place>();
  /** By name, which stays when a node is rebuilt. */
  readonly unknowns = new Map<string, Unknown>();
  readonly due = new Map<Node, string>();
  private readonly nodes = new Map<Term, Node>();
  private readonly histories = new Map<Place, Place>();
  private readonly states = new Map<Node, State>();
  private readonly setup: Map<Place, Term>;
  private readonly naming: Naming;
  /** The task of each cell that says whether one is due. */
  private readonly tasks: Map<Place, string>;

  constructor(
    readonly world: World,
    readonly model: Model,
    naming: Partial<Naming> = {},
  ) {
    const roleOf = (cell: Place) => model.roles.of(cell);
    this.naming = {
      roleOf,
      inputName: ({ key }) => key,
      stateName: ({ key }) => key,
      matchesUnknowns: false,
      ...naming,
    };
    this.tasks = new Map([...model.cycle.due].map(([task, cell]) => [cell, task]));
    this.setup = model.cycle.effectOf(model.harness.setup);
  }

  node(term: Term): Node {
    return this.translate(term, this.nodes, (cell) => this.atStart(cell));
  }

  /** What the cell holds after the cycle. Where two tasks write it, either may have been the last. */
  end(cell: Place): Node {
    const { cycle, takesTurns } = this.model;
    if (takesTurns || (cycle.shared.get(cell)?.size ?? 0) < 2) return this.node(cycle.endOf(cell));
    return this.world.graph.unknown(`${BY_FORMULA}end`, cell.type, [this.history(cell)]);
  }

  /** When the code stops for one of these reasons. */
  stops(...codes: Stop["code"][]): Node[] {
    const { stops, initialStops } = this.model.cycle;
    const among = (list: readonly Stop[]) => list.filter(({ code }) => codes.includes(code));
    return [
      ...among(stops).map(({ guard }) => this.node(guard)),
      ...among(initialStops).map(({ guard }) => this.cold(guard)),
    ];
  }

  initial(cell: Place): Node {
    const term = this.setup.get(cell);
    return term
      ? this.translate(term, new Map(), (inner) => this.cold(this.model.cycle.initialOf(inner)))
      : this.cold(this.model.cycle.initialOf(cell));
  }

  stateOf = (variable: Node): State | undefined => {
    const cell = this.cells.get(variable);
    if (!cell) return this.world.clocks.stateOf(variable);
    let state = this.states.get(variable);
    if (!state) {
      const initial = this.initial(cell);
      const group =
        cell.parent?.type.kind === "function_block" ? cell.parent.key : cell.key.replace(/_(on|since)$/, "");
      state = { initial: initial.value === undefined ? undefined : initial, next: this.nextOf(variable, cell), group };
      this.states.set(variable, state);
    }
    return state;
  };

  state(cell: Place): Node {
    const variable = this.world.graph.variable(`state ${this.naming.stateName(cell)}`, cell.type);
    this.cells.set(variable, cell);
    return variable;
  }

  /** All that the nodes are computed from, in this cycle or an earlier one. */
  behind(roots: Node[]): Node[] {
    return nodesBelow(roots, (variable) => [this.stateOf(variable)?.next ?? []].flat());
  }

  /** The cell whose history this is, if it is one. */
  sharedCellOf(cell: Place): Place | undefined {
    return cell.parent && this.histories.get(cell.parent) === cell ? cell.parent : undefined;
  }

  private nextOf(variable: Node, cell: Place): Node {
    const { cycle } = this.model;
    const shared = this.sharedCellOf(cell);
    if (!shared) return this.node(cycle.endOf(cell));
    const writes = cycle.writersOf(shared).flatMap(({ guard, value }) => [this.node(guard), this.node(value)]);
    const tasks = cycle.writersOf(shared).map(({ task }) => task);
    return this.world.graph.unknown(`history in ${tasks}`, UNKNOWN, [variable, this.atStart(shared), ...writes]);
  }

  /** A state that stands for all that was ever written to a cell which tasks share, at any point of their cycles. */
  history(shared: Place): Node {
    const name = `${shared.name} history`;
    const cell = this.histories.get(shared) ?? {
      name,
      key: name.toLowerCase(),
      type: UNKNOWN,
      life: "hidden",
      parent: shared,
    };
    this.histories.set(shared, cell);
    return this.state(cell);
  }

  private cold(term: Term): Node {
    if (term.known !== undefined) return this.world.graph.constant(term.known, term.type);
    return this.translate(term, new Map(), (cell) => this.world.graph.unknown("the clock at the start", cell.type));
  }

  private atStart(cell: Place): Node {
    const { graph, clocks, restart } = this.world;
    if (cell === CLOCK || cell === LONG_CLOCK) return (cell === CLOCK ? clocks.short : clocks.long).now;
    const task = this.tasks.get(cell);
    if (task !== undefined) {
      if (this.model.takesTurns) return graph.TRUE;
      const due = graph.variable(`due ${task.toLowerCase()}`, BOOL);
      this.due.set(due, task);
      return due;
    }
    const role = this.naming.roleOf(cell);
    if (role === "fixed" && this.initial(cell).value !== undefined) return this.initial(cell);
    const input = () => graph.variable(`input ${this.naming.inputName(cell)}`, cell.type);
    if (role === "input") {
      this.inputs.set(input(), { cell });
      return input();
    }
    const kept = isRetained(cell) ? this.state(cell) : graph.choose(restart, this.afterRestart(cell), this.state(cell));
    if (role !== "both") return kept;
    const isWritten = graph.variable(`written ${this.naming.inputName(cell)}`, BOOL);
    this.inputs.set(input(), { cell, isWritten });
    return graph.choose(isWritten, input(), kept);
  }

  private afterRestart(cell: Place): Node {
    const term = this.setup.get(cell);
    const kept = (inner: Place) =>
      isRetained(inner) && /state|both/.test(this.naming.roleOf(inner))
        ? this.state(inner)
        : this.cold(this.model.cycle.initialOf(inner));
    return term ? this.translate(term, new Map(), kept) : this.initial(cell);
  }

  private translate(root: Term, nodes: Map<Term, Node>, start: (cell: Place) => Node): Node {
    const { graph } = this.world;
    const { matchesUnknowns } = this.naming;
    const undisturbed = (term: Term) =>
      this.model.takesTurns && term.kind === "unknown" ? term.undisturbed : undefined;
    const parts = (term: Term) => {
      const plain = undisturbed(term);
      if (plain) return [plain];
      const isCut =
        term.kind === "unknown" && (!matchesUnknowns || term.cause === "other_task" || isSealedResult(term));
      return term.known !== undefined || isCut ? [] : partsOf(term);
    };
    return foldGraph(root, nodes, parts, (term) => {
      if (term.known !== undefined) return graph.constant(term.known, term.type);
      const operands = parts(term).map((part) => nodes.get(part) as Node);
      if (term.kind === "start") return start(term.place);
      if (term.kind === "operation") return graph.apply(term.operator, term.type, operands);
      return term.kind === "unknown" && !undisturbed(term) ? this.unknown(term, operands) : (operands[0] as Node);
    });
  }

  private unknown(term: Unknown, given: Node[]): Node {
    const [source] = term.operands;
    const isShared = term.cause === "other_task" && source?.kind === "start" && this.naming.matchesUnknowns;
    const operands = isShared ? [this.history(source.place)] : given;
    const standsForMany = isShared || term.cause === "loop";
    const node = this.world.graph.unknown(`${standsForMany ? BY_FORMULA : ""}${term.key}`, term.type, operands);
    this.unknowns.set(node.name as string, term);
    return node;
  }
}
