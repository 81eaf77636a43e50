import type { Value } from "../semantics/bound.ts";
import type { Cycle } from "./cycle.ts";
import { type Present, shown } from "./present.ts";
import type { Place, Site } from "./terms.ts";
import type { Step } from "./way.ts";

type Finding = Pick<Step, "cause" | "remark" | "sites">;

/** Where the value of a place comes from that no running code decides. `given` is what its code would make it. */
export function outsideRoot(present: Present, place: Place, given?: Value): Finding {
  const { cycle } = present;
  if (present.isForced(place))
    return {
      cause: "force",
      remark: `forced${given === undefined ? "" : `; its code gives ${shown(given, place.type)}`}`,
    };
  if (cycle.isInput(place)) {
    const mapping = cycle.mappingOf(place);
    const channel = mapping && `${mapping.device.replace(/.*\//, "")} ${mapping.channel.name}`;
    const address = mapping?.channel.address ?? place.variable?.address?.text;
    return { cause: "input", remark: ["input", channel, address && `(${address})`].filter(Boolean).join(" ") };
  }
  const { variable } = place;
  if (variable?.constant) return { cause: "code", remark: "a constant" };
  if (variable?.implicit) return { cause: "unknown", remark: "the runtime sets it, for a chart or a device" };
  const exposure = cycle.exposuresOf(place).find(({ how }) => how === "pointer");
  if (exposure)
    return { cause: "unknown", remark: "may be written through a pointer or interface from @", sites: [exposure.site] };
  let part = place;
  while (part.parent && part.parent.type.kind !== "function_block") part = part.parent;
  if (part.parent && part.variable?.section !== "VAR_INPUT" && !cycle.flat.called.has(part.parent.key))
    return { cause: "not_called", remark: `no code calls ${part.parent.name}` };
  return {
    cause: "outside",
    remark: "no code writes it (an initial value, or set by an HMI)",
  };
}

export const isSettable = ({ cause }: Finding): boolean =>
  cause === "input" || cause === "force" || cause === "outside";

/** What else may write a place, beside the assignments that were followed. */
export function doubtsAbout(cycle: Cycle, place: Place): { text: string; sites: Site[] }[] {
  const doubts: { text: string; sites: Site[] }[] = [];
  const doubt = (text: string, ...sites: Site[]) =>
    doubts.push({ text: `${place.name} ${text.replace(/\.$/, "")}.`, sites });
  const writers = cycle.writersOf(place);
  const exposures = cycle.exposuresOf(place);
  const [pointer, library] = ["pointer", "library"].map((wanted) => exposures.find(({ how }) => how === wanted));
  if (pointer && writers.length > 0) doubt("may also be written through a pointer or interface from @", pointer.site);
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
  const unsure = writers.find(({ site }) => site.frame.body.problem)?.site;
  if (unsure)
    doubt(`is written at @, which may run otherwise than it reads: ${unsure.frame.body.problem?.message}`, unsure);
  const followed = new Set(writers.map(({ site }) => site.frame.body.pou.path));
  const elsewhere = (place.variable && !place.variable.library ? cycle.application.references(place.variable) : [])
    .filter(({ access, part }) => access === "write" && part === "implementation")
    .find(({ path }) => !cycle.flat.visited.has(path) && !followed.has(path));
  if (elsewhere)
    doubt(`has a writer in ${elsewhere.path}, which runs only at start-up, through an interface or pointer, or never`);
  return doubts;
}
