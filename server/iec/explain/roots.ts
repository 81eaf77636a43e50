import type { Value } from "../semantics/bound.ts";
import { derivesFrom, type Variable } from "../semantics/symbols.ts";
import type { Cycle } from "./cycle.ts";
import { type Present, shown } from "./present.ts";
import type { Place, Site } from "./terms.ts";
import type { Step } from "./way.ts";

export type Finding = Pick<Step, "cause" | "remark" | "sites">;

/** `Line_IO DI 1 (%IX0.1)`, as far as it is known. */
export function channelOf(cycle: Cycle, place: Place): string {
  const mapping = cycle.mappingOf(place);
  const address = mapping?.channel.address ?? place.variable?.address?.text;
  return [mapping?.device.replace(/.*\//, ""), mapping?.channel.name, address && `(${address})`]
    .filter(Boolean)
    .join(" ");
}

/** Whoever holds a whole instance works through its methods, which `unseenWriter` covers. */
const dataExposures = (cycle: Cycle, place: Place) =>
  cycle.exposuresOf(place).filter((exposure) => exposure.place.type.kind !== "function_block");

/** Where the value of a place comes from that no running code decides. `given` is what its code would make it. */
export function outsideRoot(present: Present, place: Place, given?: Value): Finding {
  const { cycle } = present;
  if (present.isForced(place))
    return {
      cause: "force",
      remark: `forced${given === undefined ? "" : `; its code gives ${shown(given, place.type)}`}`,
    };
  if (cycle.isInput(place)) return { cause: "input", remark: `input ${channelOf(cycle, place)}`.trimEnd() };
  const { variable } = place;
  if (variable?.constant) return { cause: "code", remark: "a constant" };
  if (variable?.implicit && !cycle.mappingOf(place))
    return { cause: "unknown", remark: "the runtime sets it, for a chart or a device" };
  const exposure = dataExposures(cycle, place).find(({ how }) => how === "pointer");
  if (exposure) return { cause: "unknown", remark: "may be written through a pointer from @", sites: [exposure.site] };
  let part = place;
  while (part.parent && part.parent.type.kind !== "function_block") part = part.parent;
  if (part.parent && part.variable?.section !== "VAR_INPUT" && !cycle.flat.called.has(part.parent.key)) {
    const [handed] = cycle.exposuresOf(part.parent);
    if (!handed) return { cause: "not_called", remark: `no code calls ${part.parent.name}` };
    return {
      cause: "unknown",
      remark: `${part.parent.name} runs only through what @ hands it to`,
      sites: [handed.site],
    };
  }
  return {
    cause: "outside",
    remark: "no code writes it (an initial value, or set by an HMI)",
  };
}

export const isSettable = ({ cause }: Finding): boolean =>
  cause === "input" || cause === "force" || cause === "outside";

/** Whether somebody could set it, or wait for it. */
export const isChangeable = (root: Finding): boolean => root.cause === "timer" || isSettable(root);

/** What else may write a place, beside the assignments that were followed. */
export function doubtsAbout(cycle: Cycle, place: Place): { text: string; sites: Site[] }[] {
  const doubts: { text: string; sites: Site[] }[] = [];
  const doubt = (text: string, ...sites: Site[]) =>
    doubts.push({ text: `${place.name} ${text.replace(/\.$/, "")}.`, sites });
  const writers = cycle.writersOf(place);
  const exposures = dataExposures(cycle, place);
  const [pointer, library] = ["pointer", "library"].map((wanted) => exposures.find(({ how }) => how === wanted));
  if (pointer && writers.length > 0) doubt("may also be written through a pointer from @", pointer.site);
  // A single value on a library's pin is nearly always an input.
  if (library && !cycle.isInput(place) && (writers.length === 0 || library.place.key !== place.key))
    doubt("is handed to a library at @, which may write it", library.site);
  const tasks = new Set(writers.flatMap(({ task }) => task ?? []));
  if (tasks.size > 1) doubt(`is written by the tasks ${[...tasks].join(" and ")}, so the last writer varies`);
  for (let part: Place | undefined = place; part; part = part.parent) {
    if (part.type.kind === "union") doubt("shares its memory with the other members of a union");
    if (part.variable !== part.parent?.variable && part.variable?.address?.area === "M")
      doubt(`lies at ${part.variable.address.text}, where other variables or a fieldbus may write`);
  }
  const unsure = writers.find(({ site }) => site.frame.body.problem?.message.startsWith("SFC") === false)?.site;
  if (unsure)
    doubt(`is written at @, which may run otherwise than it reads: ${unsure.frame.body.problem?.message}`, unsure);
  const elsewhere = writers.length > 0 && unseenWriter(cycle, place);
  if (elsewhere) doubt(`is also ${elsewhere}`);
  return doubts;
}

/** Tells of an assignment in code that no task is seen to call. It searches the project, so ask it for few places. */
export function unseenWriter(cycle: Cycle, place: Place): string | undefined {
  const { application, flat } = cycle;
  let whole = place;
  while (whole.parent && (whole.variable?.section === "FIELD" || whole.variable === whole.parent.variable))
    whole = whole.parent;
  const instance = whole.parent?.type;
  const followed = new Set(cycle.writersOf(place).map(({ site }) => site.frame.body.pou.path));
  const uses = (variable: Variable | undefined) =>
    (variable && !variable.library ? application.references(variable) : []).filter(
      ({ path, part }) => part === "implementation" && !flat.visited.has(path) && !followed.has(path),
    );
  // A field belongs to many variables, and an inherited variable to many blocks.
  const naming = whole.variable === place.variable ? undefined : new Set(uses(whole.variable).map(({ path }) => path));
  const isOthers = (name: string) => {
    const [block, owner] = [application.lookup(name), whole.variable?.owner];
    if (block?.kind !== "function_block" || instance?.kind !== "function_block") return false;
    return owner?.kind === "function_block" && derivesFrom(block, owner) && !derivesFrom(instance, block);
  };
  const writer = uses(place.variable).find(
    ({ access, path }) => access === "write" && (naming?.has(path) ?? true) && !path.split("/").some(isOthers),
  );
  return writer && `written in ${writer.path}, which runs only at start-up, through an interface or pointer, or never`;
}
