// The parts of a large application that the simulator has to run to show a difference.
import { groupedBy } from "../../common/groups.ts";
import { type Call, type Cycle, type Frame, lineOf, type Place, type Site, type Stop } from "../cycle/index.ts";
import type { Application } from "../semantics/analysis.ts";
import { unconfirmedIn } from "../semantics/reliance.ts";
import { hasAttribute, holding, type Pou, type VariableList } from "../semantics/symbols.ts";
import type { Type } from "../semantics/types.ts";
import { hasComputedStart } from "./footprints.ts";
import { cellsBehind } from "./outputs.ts";

/** A variable that more programs write, such as an alarm count, says nothing about which of them are near. */
const MOST_WRITERS = 4;

/** The keys of the programs that are running in the frames. */
function programsIn(frames: Iterable<Frame>): Set<string> {
  const running = new Set(frames);
  for (const { caller } of running) if (caller) running.add(caller.frame);
  return new Set([...running].flatMap(({ body: { pou } }) => (pou.kind === "program" ? keyOf(pou) : [])));
}

const keyOf = ({ name }: { name: string }): string => name.toLowerCase();

/** The key of the list or program that holds the cell. */
function ownerOf(cell: Place): string[] {
  const { variable, type } = lineOf(cell).at(-1) as Place;
  const owner = variable?.owner ?? type;
  return owner.kind === "list" || owner.kind === "program" ? [keyOf(owner)] : [];
}

const framesWriting = (cycle: Cycle, cell: Place): Frame[] => cycle.writersOf(cell).map(({ site }) => site.frame);

export const programsWriting = (cycle: Cycle, cells: Iterable<Place>): Set<string> =>
  programsIn([...cells].flatMap((cell) => framesWriting(cycle, cell)));

export interface Cone {
  cells: Set<Place>;
  /** The keys of the programs that write those, and of the lists and programs that hold them. */
  parts: Set<string>;
}

/**
 * All that decides the `goals` and the `stops`. With `canRun`, also all that keeps those programs from stopping where
 * they do not.
 */
export function coneOf(cycle: Cycle, goals: Place[], stops: readonly Stop[], canRun: boolean): Cone {
  // A library's model may connect its blocks in ways that the layout does not show, as through the name of an axis.
  const hidden = cycle.calls.filter(({ callee }) => unconfirmedIn(callee).length > 0);
  const records = hidden.flatMap(({ from, to }) => cycle.writes.slice(from, to).map(({ target }) => target));
  const known = groupedBy(cycle.knownReads, ({ site }) => (site as Site).frame);
  let [roots, guarded] = [goals, stops];
  for (let size = -1; ; ) {
    const guards = guarded.map(({ guard }) => guard);
    const cells = new Set([...roots, ...cellsBehind(cycle, roots, guards)]);
    const parts = new Set([
      ...programsWriting(cycle, cells),
      ...programsIn(guarded.map(({ site }) => site.frame)),
      ...[...cells].flatMap(ownerOf),
    ]);
    if (cells.size + parts.size === size) return { cells, parts };
    size = cells.size + parts.size;
    const runs = (frame: Frame) => [...programsIn([frame])].every((key) => parts.has(key));
    if (canRun) guarded = cycle.stops.filter(({ site }) => runs(site.frame));
    const settings = [...known].flatMap(([frame, reads]) => (runs(frame) ? reads.map(({ place }) => place) : []));
    roots = [...goals, ...settings, ...(records.some((record) => cells.has(record)) ? records : [])];
  }
}

/** Those that hold the `goals`, and about `most` of the programs that the `origins` and the goals depend on. */
export function partsNear(cycle: Cycle, origins: Place[], goals: Place[], most: number): Set<string> {
  const near = new Set<string>();
  const roots = [...origins, ...goals];
  for (const cell of new Set([...roots, ...cellsBehind(cycle, roots)])) {
    const frames = framesWriting(cycle, cell);
    const programs = programsIn(frames);
    // Each writer comes with the programs that call it.
    if (programs.size > MOST_WRITERS * programsIn(frames.slice(0, 1)).size) continue;
    for (const key of programs) near.add(key);
    if (near.size >= most) break;
  }
  return new Set([...near, ...goals.flatMap(ownerOf)]);
}

/** The POUs that are called only on sealed instances. */
export function sealedCodeOf({ calls, sealed }: Cycle): Set<Pou> {
  const isSealed = ({ instance }: Call) => instance !== undefined && sealed.has(instance);
  const pous = new Set(calls.filter(isSealed).map(({ callee }) => callee));
  for (const call of calls) if (!isSealed(call)) pous.delete(call.callee);
  return pous;
}

/** A test of whether a type holds a block that runs code at a start. It keeps every type that it was asked about. */
function startUpTest(): (type: Type | VariableList) => boolean {
  const startsWithCode = holding(
    (symbol): boolean =>
      symbol.kind === "function_block" &&
      ((symbol.base !== undefined && startsWithCode(symbol.base)) ||
        [...symbol.members].some(([key, member]) => key === "fb_init" || hasAttribute(member, "call_after_init"))),
  );
  return startsWithCode;
}

export const isLeftOut = (pou: Pou, parts: ReadonlySet<string>): boolean =>
  pou.kind === "program" && !pou.library && !parts.has(keyOf(pou));

/** The application with only those programs and lists, and with an empty body for each of the `skipped` POUs. */
export function excerptOf(
  application: Application,
  parts: ReadonlySet<string>,
  skipped: ReadonlySet<Pou> = new Set(),
): Application {
  const startsWithCode = startUpTest();
  const reachable = new Set(application.reachable());
  // An FB_init may write globals, so such a program still gets its initial values.
  for (const symbol of application.symbols)
    if (symbol.kind === "program" && isLeftOut(symbol, parts) && !startsWithCode(symbol)) reachable.delete(symbol.path);
  const { lists } = application;
  const isOrdered = lists.some(({ library, variables }) => !library && variables.some(hasComputedStart));
  const reachesOthers = (list: VariableList) => startsWithCode(list) || list.variables.some(({ address }) => address);
  const overrides: Partial<Application> = {
    body: (pou) =>
      isLeftOut(pou, parts) || skipped.has(pou) ? { pou, source: "", statements: [] } : application.body(pou),
    reachable: () => reachable,
    // The others get their initial values when code names them, but then in another order.
    lists: isOrdered ? lists : lists.filter((list) => parts.has(keyOf(list)) || list.library || reachesOthers(list)),
  };
  return Object.assign(Object.create(application), overrides);
}
