// What proving and comparing share: from versions of the code to a system, and what a verdict on it rests on.
import { listed } from "../../common/wording.ts";
import type { Inexact, Place, Site, Stop, Unknown } from "../cycle/index.ts";
import type { Application } from "../semantics/analysis.ts";
import { positionAt } from "../semantics/code-span.ts";
import { qualifiedName } from "../semantics/symbols.ts";
import { intervalOf } from "../sim/tasks.ts";
import { drawnSuffix } from "../syntax/diagnostic.ts";
import { assuming } from "./clock.ts";
import { type Node, nodesBelow } from "./graph.ts";
import { isRetained } from "./roles.ts";
import type { Lever } from "./schedule.ts";
import { type System, substituted } from "./system.ts";
import type { Version } from "./version.ts";

export const RUNTIME_ERRORS: Stop["code"][] = ["division_by_zero", "bad_index", "bad_pointer"];
const ALONE_MS = 10;

const among = <Item>(system: System, entries: Iterable<[Node, Item]>[]): [Node, Item][] => {
  const nodes = new Set(system.nodes);
  return entries.flatMap((some) => [...some]).filter(([node]) => nodes.has(node));
};

const unknownsIn = ({ nodes }: System, versions: Version[]): Unknown[] =>
  nodes.flatMap(({ operator, name = "" }) =>
    operator === "UNKNOWN" ? versions.flatMap(({ unknowns }) => unknowns.get(name) ?? []) : [],
  );

export const restsOnSealed = (system: System, versions: Version[]): boolean =>
  unknownsIn(system, versions).some(({ cause }) => cause === "sealed");

/** Leaves out restarts and tasks where they cannot matter, and says what inputs can be. */
export function prepared(given: System, versions: Version[]): System {
  const { graph, restart } = (versions[0] as Version).world;
  const retains = among(
    given,
    versions.map(({ cells }) => cells),
  ).some(([, cell]) => isRetained(cell));
  const due = [
    ...new Set(
      among(
        given,
        versions.map((version) => version.due),
      ).map(([node]) => node),
    ),
  ];
  // With nothing retained, a restart only starts all over again.
  const system = substituted(given, (node) =>
    node === restart && !retains ? graph.FALSE : due.length === 1 && node === due[0] ? graph.TRUE : undefined,
  );
  const numbers = among(
    system,
    versions.map(({ inputs }) => inputs),
  ).flatMap(([input]) => {
    if (input.type.kind !== "real") return [];
    return graph.compare(
      "<",
      graph.apply("ABS", input.type, [input]),
      graph.constant(Number.POSITIVE_INFINITY, input.type),
    );
  });
  return assuming(system, ...numbers, ...(due.length > 1 ? [graph.or(...due)] : []));
}

/** Those of `stops` that add nothing to what the system depends on. A cycle that stops has no end to look at. */
export function stopsWithin({ nodes }: System, stops: Node[]): Node[] {
  const inside = new Set(nodes);
  const foreign = new Set<Node>();
  for (const node of nodesBelow(stops)) {
    const isLeaf = node.operator === "VARIABLE" || node.operator === "UNKNOWN";
    if (!inside.has(node) && (isLeaf || node.operands.some((operand) => foreign.has(operand)))) foreign.add(node);
  }
  return stops.filter((stop) => !foreign.has(stop));
}

/** The states of the system that an HMI could write, although nothing says that one does. */
export const hmiSuspectsIn = (system: System, versions: Version[]): Place[] =>
  versions.flatMap(({ cells, model }) =>
    among(system, [cells]).flatMap(([, cell]) => (model.roles.couldBeWrittenByHmi(cell) ? cell : [])),
  );

export interface Timing {
  /** The interval of the fastest task that matters. */
  tickMs: number;
  cyclesPerStep: number;
  /** The same, where only one cyclic task matters and its interval is a whole number of milliseconds. */
  cycleMs?: number;
}

/** `system` is the one before `prepared`. */
export function timingOf(system: System, versions: Version[]): Timing {
  const application: Application = (versions.at(-1) as Version).model.harness.application;
  const names = among(
    system,
    versions.map(({ due }) => due),
  ).map(([, name]) => name);
  const tasks = application.tasks.filter(({ name }) => names.length === 0 || names.includes(name));
  const crosses = unknownsIn(system, versions).some(({ cause }) => cause === "other_task");
  const intervals = (some: typeof tasks) => some.map((task) => intervalOf(task, application.tasks));
  const tickMs = tasks.length === 0 ? ALONE_MS : Math.min(...intervals(tasks));
  const cyclesPerStep = Math.ceil(Math.max(tickMs, ...intervals(crosses ? application.tasks : tasks)) / tickMs);
  const isSteady = tasks.length === 1 && tasks[0]?.task.kind === "cyclic" && Number.isInteger(tickMs);
  return { tickMs, cyclesPerStep, cycleMs: isSteady || tasks.length === 0 ? tickMs : undefined };
}

/** Where two versions name an input differently, the later one's name is used. */
export function leversOf(versions: Version[]): Lever[] {
  const levers = new Map<Node, Lever>();
  for (const version of versions) {
    for (const [variable, { cell, isWritten }] of version.inputs)
      levers.set(variable, {
        name: cell.name,
        type: cell.type,
        variable,
        isWritten,
        initial: version.initial(cell).value,
      });
  }
  return [...levers.values()];
}

export function placeText({ frame, start }: Site): string {
  const place = positionAt(frame.body, start);
  return `${qualifiedName(frame.body.pou)}:${place.line}${drawnSuffix(place)}`;
}

const OPEN_BECAUSE: Record<Inexact, string> = {
  unseen_code: "library code that is not available",
  unconfirmed_model: "library models with unconfirmed parts",
  sealed: "unchanged blocks that were not followed",
  other_task: "variables that another task may change at any moment",
  pointer: "computed pointers",
  overlap: "memory that variables of different kinds share",
  large_array: "very large arrays",
  string: "string functions",
  loop: "loops with too many passes",
  unsupported: "operators that are not modelled",
};

/** What the system leaves free, by cause. */
function leftOpenIn(system: System, versions: Version[]): string[] {
  const names = new Map<Inexact, Set<string>>();
  for (const { cause, name, site } of unknownsIn(system, versions))
    names.set(
      cause,
      (names.get(cause) ?? new Set()).add(
        ["loop", "string", "pointer"].includes(cause) || !name ? placeText(site) : name,
      ),
    );
  return [...names].map(([cause, some]) => `${OPEN_BECAUSE[cause]} (${listed([...some], 4)})`);
}

const NOT_REPEATED =
  "There is no proof, since the solver found a run that goes wrong. On the simulator that run went right, so there is no example either.";

/** Why there is no verdict. */
export function obstacleIn(system: System, versions: Version[], isReachable: boolean, hasTime = false): string {
  const ending = hasTime ? "Neither a proof nor an example was found." : "The time ran out.";
  const stops = versions.flatMap(({ model }) => [...model.cycle.stops, ...model.cycle.initialStops]);
  const gap = stops.find(({ code }) => code === "not_modelled");
  if (gap) return `At ${placeText(gap.site)}: ${gap.message}`;
  const open = leftOpenIn(system, versions);
  const remedy = restsOnSealed(system, versions) ? " With a longer timeout_s, more of those blocks are followed." : "";
  if (open.length > 0) return `${isReachable ? "" : `${ending} `}It depends on ${open.join(", and on ")}.${remedy}`;
  return isReachable ? NOT_REPEATED : ending;
}

/** What a verdict rests on, in sentences. */
export function assumptionsOf(system: System, versions: Version[], cycleMs: number | undefined): string[] {
  const { world, model } = versions.at(-1) as Version;
  const inputs = among(
    system,
    versions.map((version) => version.inputs),
  ).map(([, { cell }]) => cell);
  const namesOf = (cells: Place[]) => listed([...new Set(cells.map(({ name }) => name))], 12);
  const reals = inputs.filter(({ type }) => type.kind === "real");
  const open = leftOpenIn(system, versions);
  const isPossible = (...codes: Stop["code"][]) => model.cycle.stops.some(({ code }) => codes.includes(code));
  const timed =
    cycleMs === undefined ? "Any time may pass between two cycles." : `Every cycle takes exactly ${cycleMs} ms.`;
  return [
    inputs.length > 0 && `These may take any value before every cycle: ${namesOf(inputs)}.`,
    "Nothing else is written from outside the program, and nothing is forced.",
    reals.length > 0 && "REAL inputs are numbers, not NaN or infinite.",
    system.nodes.includes(world.restart)
      ? "A warm restart, which keeps retained values, may come before any cycle."
      : "A restart may come at any time; no retained variable matters here.",
    world.clocks.in(system).length > 0 && timed,
    open.length > 0 && `Left open, with any result: ${open.join("; ")}.`,
    (open.length > 0 || isPossible("bad_pointer")) &&
      "Libraries and pointers reach only the variables whose address they were given.",
    isPossible(...RUNTIME_ERRORS, "watchdog") &&
      "No cycle divides by zero, leaves an array or follows a null pointer. runtime_errors checks that.",
  ].filter((sentence) => sentence !== false);
}
