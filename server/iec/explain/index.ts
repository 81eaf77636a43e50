import { Failure } from "../../common/failure.ts";
import type { Project } from "../model.ts";
import type { Application } from "../semantics/analysis.ts";
import { placeOf } from "./condition.ts";
import { Cycle } from "./cycle.ts";
import { END, isReadable, Present, shown } from "./present.ts";
import { goalFrom, subjectOf } from "./question.ts";
import { type Link, Report } from "./report.ts";
import { channelOf, doubtsAbout, unseenWriter } from "./roots.ts";
import { type Rung, rungsOf } from "./rungs.ts";
import { Search } from "./search.ts";
import type { Place } from "./terms.ts";
import { type Goal, isDeadEnd, otherThan, rootWay, type Way } from "./way.ts";
import { WhatIf } from "./what-if.ts";

export type { Link } from "./report.ts";
export type { Rung } from "./rungs.ts";

/** How many values beyond those that are needed go into one read, in the hope that no other has to follow. */
const READ_AHEAD = 400;
const MOST_READS = 40;
const MOST_ALTERNATIVES = 3;

export interface Question {
  name: string;
  /** A literal or enum member. Default: any other value than the present one. */
  expected?: string;
  forced?: readonly string[];
  /** Why no code runs, if none does. */
  halted?: string;
}

/** The controller's own text for each name, or null where it has none. */
export type ReadValues = (names: string[]) => Promise<readonly (string | null)[]>;

export interface Explanation {
  name: string;
  value: string;
  /** The output channel that it is mapped to. */
  output?: string;
  /** The roots, which would all have to change. Empty if the value is the expected one. */
  causes: Link[];
  /** From the variable down to its causes, each link below the one that it decides. */
  chain: Link[];
  /** Other sets of roots, each of which would do instead. */
  alternatives: Link[][];
  /** Whether the code, tried with the causes changed, gives another value. Missing if that could not be tried. */
  confirmed?: boolean;
  /** What cannot be known. */
  doubts: string[];
  rungs: Rung[];
}

/** Why a variable has its value: what would have to change for it to have another. */
export async function explain(
  project: Project,
  application: Application,
  question: Question,
  readValues: ReadValues,
): Promise<Explanation> {
  const cycle = Cycle.of(application);
  const place = subjectOf(cycle, question.name);
  const expected = question.expected === undefined ? undefined : goalFrom(place, question.expected);
  const forced = new Set(
    question.forced?.flatMap((name) => placeOf(application.bindExpression(name).expression)?.key ?? []),
  );
  const readings = new Map<string, string | null>();
  let reads = 0;
  const read = async (places: Place[]) => {
    const values = await readValues(places.map(({ name }) => name));
    for (const [at, { key }] of places.entries()) readings.set(key, values[at] ?? null);
    reads++;
  };

  let present = new Present(cycle, readings, forced);
  let result: { ways: Way[]; confirmed?: boolean } = { ways: [] };
  for (let wanted = [place]; wanted.length > 0 && reads < MOST_READS; wanted = [...present.missing.values()]) {
    await read(question.halted ? wanted : withSources(cycle, wanted, readings));
    present = new Present(cycle, readings, forced);
    const value = present.live(place);
    if (value === undefined) {
      const remedy = "If it is new in the project, it reaches the controller with online_change.";
      throw new Failure("bad_variable", `${place.name} cannot be read from the controller.`, remedy);
    }
    const goal = expected ?? otherThan(value);
    if (goal.accepts(value)) break;
    if (question.halted) {
      result = { ways: rootWay({ key: "", name: application.name, cause: "stopped", remark: question.halted }) };
      break;
    }
    result = waysTo(present, place, goal);
  }

  const report = new Report(project);
  const [best, ...others] = result.ways;
  const steps = best ? report.chain(best) : [];
  for (const { step } of steps) {
    const isUnwritten = step.cause === "outside" || step.cause === "not_called";
    const elsewhere =
      isUnwritten && step.place && cycle.writersOf(step.place).length === 0 && unseenWriter(cycle, step.place);
    if (elsewhere) Object.assign(step, { cause: "unknown", remark: `it is ${elsewhere}` });
  }
  const places = steps.flatMap(({ step }) => (step.place?.life === "live" ? step.place : []));
  const doubts = places.flatMap((one) => doubtsAbout(cycle, one).map(({ text, sites }) => report.text(text, sites)));
  if (best?.edge) doubts.push("An edge is needed: a signal that has its level already must drop and come again.");
  if (best?.later && !isDeadEnd(best))
    doubts.push("This is the next step of a sequence. Later steps have conditions of their own.");
  if (result.confirmed === false)
    doubts.push("Changing these alone is not enough: the same signals also act the other way, or must come in turn.");
  if (steps.some(({ step }) => step.cause === "outside" || step.cause === "unknown"))
    doubts.push(...[...cycle.flat.gaps].slice(0, 3).map((gap) => `Not followed: ${gap}.`));
  const value = shown(present.live(place) ?? "", place.type);
  const rungs = rungsOf(
    report,
    steps.map(({ step }) => step),
    present,
  );

  // A second look shows what is changing, as long as that keeps the reads within one for each level.
  const first = new Map(readings);
  if (steps.some(({ depth }) => depth >= reads)) {
    const again = [...places, ...rungs.flatMap(({ operands }) => [...operands.values()])];
    await read([...new Map(again.filter(isReadable).map((one) => [one.key, one])).values()]);
  }
  const changed = places.filter(({ key, type }) => /bool|enum/.test(type.kind) && first.get(key) !== readings.get(key));
  if (changed.length > 0)
    doubts.push(
      `${changed.map(({ name }) => name).join(", ")} changed between two reads, so this may be over already. Ask again, or record a trace.`,
    );
  const drawn = new Present(cycle, new Map([...readings, ...first]), forced);

  const rootsOf = (way: Way) => report.chain(way).flatMap((entry) => (entry.step.cause ? report.link(entry) : []));
  return {
    name: place.name,
    value,
    output: cycle.isInput(place) ? undefined : channelOf(cycle, place) || undefined,
    causes: best ? rootsOf(best) : [],
    chain: steps.map((entry) => report.link(entry)),
    alternatives: others
      .filter((way) => !isDeadEnd(way))
      .slice(0, MOST_ALTERNATIVES)
      .map(rootsOf),
    confirmed: result.confirmed,
    doubts: [...new Set(doubts)],
    rungs: rungs.map(({ operands, ...rung }) => {
      const values = [...operands].flatMap(([operand, one]): [string, string][] => {
        const live = drawn.live(one);
        return live === undefined ? [] : [[operand, shown(live, one.type)]];
      });
      return { ...rung, values: new Map(values) };
    }),
  };
}

function waysTo(present: Present, place: Place, goal: Goal): { ways: Way[]; confirmed?: boolean } {
  try {
    const ways = new Search(present).need({ kind: "read", type: place.type, place, at: END }, goal);
    return present.missing.size > 0 ? { ways } : new WhatIf(present, place, goal).sift(ways);
  } catch (error) {
    if (!(error instanceof RangeError && /call stack/.test(error.message))) throw error;
    const message = `${place.name} rests on too long a run of assignments to follow, such as one in nested loops.`;
    throw new Failure("too_deep", message, "Ask about a variable that feeds it; find_references shows its writers.");
  }
}

function withSources(cycle: Cycle, wanted: Place[], readings: ReadonlyMap<string, unknown>): Place[] {
  const batch: Place[] = [];
  for (const place of cycle.cone(wanted, ({ key }) => !readings.has(key))) {
    if (isReadable(place) && !readings.has(place.key) && batch.push(place) >= wanted.length + READ_AHEAD) break;
  }
  return batch;
}
