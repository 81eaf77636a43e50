import { Failure } from "../../common/failure.ts";
import type { Project } from "../model.ts";
import type { Application } from "../semantics/analysis.ts";
import { placeOf } from "./condition.ts";
import { Cycle } from "./cycle.ts";
import { END, type Present, shown } from "./present.ts";
import { goalFrom, subjectOf } from "./question.ts";
import { Readings, type ReadValues } from "./readings.ts";
import { type Link, Report } from "./report.ts";
import { channelOf, doubtsAbout, unseenWriter } from "./roots.ts";
import { type Rung, rungsOf, withValues } from "./rungs.ts";
import { Search } from "./search.ts";
import type { Place } from "./terms.ts";
import { type Goal, isDeadEnd, otherThan, rootWay, type Step, type Way } from "./way.ts";
import { type Answer, WhatIf } from "./what-if.ts";

export type { Link } from "./report.ts";
export type { Rung } from "./rungs.ts";

const MOST_READS = 40;
const MOST_ALTERNATIVES = 3;

/** Why other values of the roots need not be enough: the `doubt` for the answer, and the `note` for another way. */
const CAVEATS = [
  {
    key: "edge",
    note: "an edge is needed",
    doubt: "An edge is needed: a signal that has its level already must drop and come again.",
  },
  { key: "counts", note: "it is counted", doubt: "This is counted, so it may have to happen many times." },
  {
    key: "later",
    note: "only the next step",
    doubt: "This is the next step of a sequence. Later steps have conditions of their own.",
  },
  {
    key: "undecided",
    note: "not confirmed",
    doubt: "This could not be confirmed on the code, so it may not be enough.",
  },
] as const;

export interface Question {
  name: string;
  /** A literal or enum member. Default: any other value than the present one. */
  expected?: string;
  forced?: readonly string[];
  /** Why no code runs, if none does. */
  halted?: string;
}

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
  const readings = new Readings(cycle, forced, readValues);
  const { present, ways, confirmed } = await answerTo(question, place, expected, readings);

  const report = new Report(project);
  const [best, ...others] = ways;
  const chain = best ? report.chain(best) : [];
  const steps = chain.map(({ step }) => step);
  for (const step of steps) admitUnseenWriter(cycle, step);
  const places = steps.flatMap((step) => (step.place?.life === "live" ? step.place : []));
  const doubts = places.flatMap((one) => doubtsAbout(cycle, one).map(({ text, sites }) => report.text(text, sites)));
  if (best && !isDeadEnd(best) && confirmed !== false) doubts.push(...caveatsOf(best).map(({ doubt }) => doubt));
  if (confirmed === false)
    doubts.push(
      "Changing these did not help when tried: the same signals also act the other way, or must come in turn.",
    );
  if (steps.some(({ cause }) => cause === "outside" || cause === "unknown"))
    doubts.push(...[...cycle.flat.gaps].slice(0, 3).map((gap) => `Not followed: ${gap}.`));
  const rungs = rungsOf(report, steps, present);

  // A second look shows what is changing, as long as that keeps the reads within one for each level.
  if (chain.some(({ depth }) => depth >= readings.requests)) {
    const changed = await readings.lookAgain([...places, ...rungs.flatMap(({ operands }) => [...operands.values()])]);
    const names = places
      .filter(({ key, type }) => /bool|enum/.test(type.kind) && changed.has(key))
      .map(({ name }) => name);
    const advice = "so this may be over already. Ask again, or record a trace.";
    if (names.length > 0) doubts.push(`${names.join(", ")} changed between two reads, ${advice}`);
  }

  const rootsOf = (way: Way) => report.chain(way).flatMap((entry) => (entry.step.cause ? report.link(entry) : []));
  const alternative = (way: Way): Link[] => {
    const notes = caveatsOf(way).map(({ note }) => note);
    return rootsOf(way).map((root, at, { length }) =>
      at < length - 1 ? root : { ...root, remark: [root.remark, ...notes].join("; ") },
    );
  };
  return {
    name: place.name,
    value: shown(present.live(place) ?? "", place.type),
    output: cycle.isInput(place) ? undefined : channelOf(cycle, place) || undefined,
    causes: best ? rootsOf(best) : [],
    chain: chain.map((entry) => report.link(entry)),
    alternatives: others
      .filter((way) => !isDeadEnd(way))
      .slice(0, MOST_ALTERNATIVES)
      .map(alternative),
    confirmed,
    doubts: [...new Set(doubts)],
    rungs: rungs.map((rung) => withValues(rung, present)),
  };
}

/** Searches, and reads what the search has missed, until it misses nothing. */
async function answerTo(
  { halted }: Question,
  place: Place,
  expected: Goal | undefined,
  readings: Readings,
): Promise<Answer & { present: Present }> {
  for (let wanted = [place]; ; ) {
    const present = await readings.add(wanted, !halted);
    const value = present.live(place);
    if (value === undefined) {
      const remedy = "If it is new in the project, it reaches the controller with online_change.";
      throw new Failure("bad_variable", `${place.name} cannot be read from the controller.`, remedy);
    }
    const goal = expected ?? otherThan(value);
    if (goal.accepts(value)) return { present, ways: [] };
    const { name } = present.cycle.application;
    if (halted) return { present, ways: rootWay({ key: "", name, cause: "stopped", remark: halted }) };
    const answer = waysTo(present, place, goal);
    wanted = [...present.missing.values()];
    if (wanted.length === 0 || readings.requests === MOST_READS) return { present, ...answer };
  }
}

function waysTo(present: Present, place: Place, goal: Goal): Answer {
  try {
    const ways = new Search(present).need({ kind: "read", type: place.type, place, at: END }, goal);
    return present.missing.size > 0 ? { ways } : new WhatIf(present, place, goal).sift(ways);
  } catch (error) {
    if (!(error instanceof RangeError && /call stack/.test(error.message))) throw error;
    const message = `${place.name} rests on too long a run of assignments to follow, such as one in nested loops.`;
    throw new Failure("too_deep", message, "Ask about a variable that feeds it; find_references shows its writers.");
  }
}

/** A root that seems to have no writer may have one in code that was not followed. */
function admitUnseenWriter(cycle: Cycle, step: Step): void {
  const { cause, place } = step;
  if ((cause !== "outside" && cause !== "not_called") || !place || cycle.writersOf(place).length > 0) return;
  const elsewhere = unseenWriter(cycle, place);
  if (elsewhere) Object.assign(step, { cause: "unknown", remark: `it is ${elsewhere}` });
}

const caveatsOf = (way: Way) => CAVEATS.filter(({ key }) => way[key]);
