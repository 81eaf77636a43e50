import { circumstancesOf } from "./circumstances.ts";
import type { Aspect } from "./product.ts";
import type { Bench, Lever, Schedule } from "./schedule.ts";
import type { Simulation } from "./side-by-side.ts";
import type { Resources } from "./solver.ts";
import { type Story, type StoryVariable, storyOf } from "./story.ts";

export interface Difference {
  name: string;
  /** A few words on how it differs. */
  summary: string;
  /** The values at the end of the example. A change of type or wiring needs none. */
  old?: string;
  new?: string;
  example?: Story;
}

/** Tells a run in which the versions differ. */
export function differenceOf(
  simulation: Simulation,
  aspect: Aspect,
  bench: Bench,
  schedule: Schedule,
  resources: Resources,
): Difference {
  const { product, machines } = simulation;
  const changed = new Set(schedule.flatMap(({ changes }) => [...changes.keys()]));
  const inputs = [...new Map([...changed].map((lever) => [lever.name, signalOf(simulation, lever)])).values()];
  const { name } = aspect;
  if (aspect.kind !== "value") {
    const example = storyOf(bench, schedule, inputs, resources);
    const [runner, verb] =
      aspect.kind === "new_stops" ? [machines.fresh, "it can now stop"] : [machines.old, "it no longer stops"];
    const { object = "", line, message = "" } = runner.machine.fault ?? {};
    return {
      name,
      summary: `${verb} in line ${line} of ${object.split("/").at(-1)} (${message.replace(/\.$/, "")})`,
      example,
    };
  }
  const type = product.findNew(name)?.type as StoryVariable["type"];
  const outputs = [
    { name: `old ${aspect.oldName}`, type, read: machines.old.reader(aspect.oldName) },
    { name: `new ${name}`, type, read: machines.fresh.reader(name) },
  ];
  const example = storyOf(bench, schedule, [...inputs, ...outputs], resources);
  const [old, now] = outputs.map((output) => example.values[output.name]);
  const value = type.kind === "bool" ? (now === "TRUE" ? "on" : "off") : `${now} instead of ${old}`;
  const when = circumstancesOf(simulation, aspect, { bench, schedule, story: example }, resources);
  return { name, summary: `${value} ${when}`, old, new: now, example };
}

/** An input is set only in the versions that look at it. */
function signalOf({ product, machines }: Simulation, { name, type, variable }: Lever): StoryVariable {
  return { name, type, read: (product.fresh.inputs.has(variable) ? machines.fresh : machines.old).reader(name) };
}
