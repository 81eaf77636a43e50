// The few words that say when an output differs.
import { shown } from "../cycle/readings.ts";
import type { Value } from "../semantics/bound.ts";
import type { Node } from "./graph.ts";
import type { Aspect } from "./product.ts";
import { wiringOf } from "./renames.ts";
import { Sampler } from "./samples.ts";
import { type Bench, type Lever, replay, type Schedule } from "./schedule.ts";
import type { Simulation } from "./side-by-side.ts";
import { type Resources, timeLeft } from "./solver.ts";
import { type Story, timeText } from "./story.ts";

const MOST_CONDITIONS = 2;
const OTHER_VALUES = 8;

/** A run that ends with a difference. The machines stand at its end. */
export interface Example {
  bench: Bench;
  schedule: Schedule;
  story: Story;
}

/** An input is named as a condition only if the difference is gone when the run is repeated with another value of it. */
export function circumstancesOf(
  { product, machines, levers }: Simulation,
  aspect: Aspect,
  example: Example,
  resources: Resources,
): string {
  const [before, after] = product
    .sidesOf(aspect)
    .map((roots, side) => new Set(product.versions[side]?.behind(roots))) as [Set<Node>, Set<Node>];
  const ofOneVersion = levers.filter(({ variable }) => before.has(variable) !== after.has(variable));
  const moved = ofOneVersion.find((one) =>
    ofOneVersion.some((other) => other !== one && other.name === one.name),
  )?.name;
  const [was, is] = moved ? [product.findOld(moved), product.findNew(moved)] : [];
  if (was && is) {
    const [from, to] = [wiringOf(product.old.model.cycle, was), wiringOf(product.fresh.model.cycle, is)];
    if (from !== to) return `because ${moved} moves from ${from || "no channel"} to ${to || "no channel"}`;
  }

  const atEnd = new Map(
    levers
      .filter(({ variable }) => before.has(variable) || after.has(variable))
      .map((lever) => [lever, (after.has(lever.variable) ? machines.fresh : machines.old).reader(lever.name)()]),
  );
  let sampler: Sampler | undefined;
  const sample = ({ type }: Lever): Value => {
    sampler ??= new Sampler(product.prepared([aspect]));
    return sampler.value(type);
  };
  const conditionsAmong = (candidates: Lever[], isTelling: () => boolean): string => {
    const conditions: string[] = [];
    for (const lever of candidates) {
      const value = atEnd.get(lever);
      if (value === undefined || conditions.length === MOST_CONDITIONS || timeLeft(resources) <= 0) continue;
      const others = typeof value === "boolean" ? [!value] : Array.from({ length: OTHER_VALUES }, () => sample(lever));
      if (others.some((other) => agreeWith(example, lever, other, resources) && isTelling()))
        conditions.push(conditionText(lever, value));
    }
    return conditions.join(" and ");
  };
  const added = conditionsAmong(ofOneVersion, () => true);
  if (added) return `while ${added}`;

  // Any permit can turn both versions off. The one that turns both on is the one that only one version still obeys.
  const { text, input } = lastEventOf(example.story);
  const output = machines.fresh.reader(aspect.name);
  const switches = [...atEnd.keys()].filter(
    ({ name, type, isWritten }) => type.kind === "bool" && !isWritten && name !== input,
  );
  const obeyed = typeof output() === "boolean" && conditionsAmong(switches, () => output() === true);
  return obeyed ? `${text}, while ${obeyed}` : text;
}

/** Whether the whole run shows no difference when the lever is held at that value. */
function agreeWith({ bench, schedule }: Example, lever: Lever, value: Value, resources: Resources): boolean {
  if (timeLeft(resources) <= 0) return false;
  const held = schedule.map((step) => ({ ...step, changes: new Map([...step.changes, [lever, value]]) }));
  let done = 0;
  replay(bench, held, resources, { afterStep: () => done++ });
  return done === held.length;
}

const conditionText = ({ name, type }: Lever, value: Value): string =>
  typeof value === "boolean" ? `${value ? "" : "NOT "}${name}` : `${name} = ${shown(value, type)}`;

function lastEventOf({ events, cycles, cycleMs }: Story): { text: string; input: string | undefined } {
  const last = events.at(-1);
  const waited = (cycles - (last?.cycle ?? 1)) * cycleMs;
  const happening = last?.onlineChange ? "the online change" : last?.restart ? "a warm restart" : undefined;
  const [input, value] = (happening ? undefined : Object.entries(last?.set ?? {})[0]) ?? [];
  const event = happening ?? (input ? `${input} := ${value}` : "a start");
  return { text: waited > 0 ? `at ${timeText(waited)} after ${event}` : `after ${event}`, input };
}
