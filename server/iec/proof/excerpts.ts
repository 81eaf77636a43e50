// The parts of a large application that the simulator has to run to show a difference.
import type { Call, Cycle, Frame, Place, Stop } from "../cycle/index.ts";
import type { Application } from "../semantics/analysis.ts";
import { unconfirmedIn } from "../semantics/reliance.ts";
import { hasAttribute, holding, type Pou } from "../semantics/symbols.ts";
import { cellsBehind } from "./outputs.ts";

/** A variable that more programs write, such as an alarm count, says nothing about which of them are near. */
const MOST_WRITERS = 4;

/** The keys of the programs that are running in the frames. */
function programsIn(frames: Iterable<Frame>): Set<string> {
  const running = new Set(frames);
  for (const { caller } of running) if (caller) running.add(caller.frame);
  return new Set([...running].flatMap(({ body: { pou } }) => (pou.kind === "program" ? keyOf(pou) : [])));
}

const keyOf = ({ name }: Pou): string => name.toLowerCase();
const framesWriting = (cycle: Cycle, cell: Place): Frame[] => cycle.writersOf(cell).map(({ site }) => site.frame);

export const programsWriting = (cycle: Cycle, cells: Iterable<Place>): Set<string> =>
  programsIn([...cells].flatMap((cell) => framesWriting(cycle, cell)));

/** The programs that decide the cells and the stops, and those without which they could stop where they do not. */
export function programsBehind(cycle: Cycle, cells: Place[], stops: readonly Stop[]): Set<string> {
  // A library's model may connect its blocks in ways that the layout does not show, as through the name of an axis.
  const hidden = cycle.calls.filter(({ callee }) => unconfirmedIn(callee).length > 0);
  const records = hidden.flatMap(({ from, to }) => cycle.writes.slice(from, to).map(({ target }) => target));
  let [roots, guarded] = [cells, stops];
  for (let size = -1; ; ) {
    const behind = new Set([
      ...roots,
      ...cellsBehind(
        cycle,
        roots,
        guarded.map(({ guard }) => guard),
      ),
    ]);
    const programs = programsIn([
      ...[...behind].flatMap((cell) => framesWriting(cycle, cell)),
      ...guarded.map(({ site }) => site.frame),
    ]);
    if (behind.size + programs.size === size) return programs;
    size = behind.size + programs.size;
    guarded = cycle.stops.filter(({ site }) => [...programsIn([site.frame])].every((key) => programs.has(key)));
    if (records.some((record) => behind.has(record))) roots = [...cells, ...records];
  }
}

/** About `most` of the programs that the cells depend on, the nearest first. */
export function programsNear(cycle: Cycle, cells: Place[], most: number): Set<string> {
  const near = new Set<string>();
  for (const cell of new Set([...cells, ...cellsBehind(cycle, cells)])) {
    const frames = new Set(framesWriting(cycle, cell));
    if (programsIn(frames).size > MOST_WRITERS * depthOf(frames)) continue;
    for (const key of programsIn(frames)) near.add(key);
    if (near.size >= most) break;
  }
  return near;
}

/** How many programs call each other on the way to the first frame. */
const depthOf = ([first]: Set<Frame>): number => (first ? programsIn([first]).size : 0);

/** The POUs that are called only on sealed instances. */
export function sealedCodeOf({ calls, sealed }: Cycle): Set<Pou> {
  const isSealed = ({ instance }: Call) => instance !== undefined && sealed.has(instance);
  const pous = new Set(calls.filter(isSealed).map(({ callee }) => callee));
  for (const call of calls) if (!isSealed(call)) pous.delete(call.callee);
  return pous;
}

const startsWithCode = holding(
  (symbol) =>
    symbol.kind === "function_block" &&
    ((symbol.base !== undefined && startsWithCode(symbol.base)) ||
      [...symbol.members].some(([key, member]) => key === "fb_init" || hasAttribute(member, "call_after_init"))),
);

export const isLeftOut = (pou: Pou, programs: ReadonlySet<string>): boolean =>
  pou.kind === "program" && !pou.library && !programs.has(keyOf(pou));

/** The application with only those programs, and with an empty body for each of the `skipped` POUs. */
export function excerptOf(
  application: Application,
  programs: ReadonlySet<string>,
  skipped: ReadonlySet<Pou> = new Set(),
): Application {
  const reachable = new Set(application.reachable());
  // An FB_init may write globals, so such a program still gets its initial values.
  for (const symbol of application.symbols)
    if (symbol.kind === "program" && isLeftOut(symbol, programs) && !startsWithCode(symbol))
      reachable.delete(symbol.path);
  const overrides: Partial<Application> = {
    body: (pou) =>
      isLeftOut(pou, programs) || skipped.has(pou) ? { pou, source: "", statements: [] } : application.body(pou),
    reachable: () => reachable,
  };
  return Object.assign(Object.create(application), overrides);
}
