import { Failure } from "../../common/failure.ts";
import { OutOfTime } from "../cycle/index.ts";
import type { ProjectObject } from "../model.ts";
import type { Application } from "../semantics/analysis.ts";
import { relianceLines, relianceOn } from "../semantics/reliance.ts";
import type { Fault } from "../sim/index.ts";
import { decide } from "./decide.ts";
import { Frontier } from "./frontier.ts";
import { conjunctsOf, type Node, nodesBelow } from "./graph.ts";
import { type Claim, harnessFor } from "./harness.ts";
import { canStart } from "./induction.ts";
import { landmarksBefore } from "./landmarks.ts";
import {
  assumptionsOf,
  leversOf,
  obstacleIn,
  placeText,
  prepared,
  RUNTIME_ERRORS,
  stopsWithin,
  timingOf,
} from "./question.ts";
import { isPlain } from "./roles.ts";
import { Runner } from "./runner.ts";
import type { Bench, Schedule } from "./schedule.ts";
import { Search, shorteningMs } from "./search.ts";
import { type Resources, share, timeLeft } from "./solver.ts";
import { type Story, type StoryVariable, storyOf, testFor } from "./story.ts";
import { type System, systemOf } from "./system.ts";
import { Model, Version, World } from "./version.ts";
import { MOST_WATCHED, Watch } from "./watch.ts";

export interface Proof {
  verdict: "proved" | "violated" | "undecided";
  assumptions: string[];
  /** Why it is undecided. */
  reason?: string;
  example?: Story;
  /** A TEST that fails in the same way. */
  test?: string;
  /** Where the code stops, for `runtimeErrors`. */
  fault?: Fault;
}

function questionOf(version: Version, claim: Claim): System {
  const { graph } = version.world;
  const { model } = version;
  const [holds, assumed] = [model.harness.holds, model.harness.assumed].map((variable) =>
    version.end(model.cellOf(variable)),
  );
  const errors = claim.runtimeErrors ? version.stops(...RUNTIME_ERRORS) : [];
  const bad = graph.or(graph.not(holds ?? graph.TRUE), ...errors, ...version.stops("not_modelled"));
  // A cycle that stops never computes what an assumption may say of its results.
  const isComputed = (part: Node) => nodesBelow([part]).some(({ operator }) => operator === "/" || operator === "SEL");
  const given = conjunctsOf(assumed ?? graph.TRUE).map((part) => (isComputed(part) ? graph.or(part, ...errors) : part));
  const system = systemOf(graph, version.stateOf, graph.and(...given), bad);
  const excluded = claim.runtimeErrors ? [] : stopsWithin(system, version.stops(...RUNTIME_ERRORS));
  return systemOf(graph, version.stateOf, graph.and(system.assumed, ...excluded.map(graph.not)), bad);
}

function benchFor(runner: Runner, claim: Claim, tickMs: number): Bench {
  return {
    tickMs,
    start: () => runner.start(),
    restart: () => runner.restart(),
    onlineChange: () => undefined,
    snapshot: () => runner.machine.snapshot(),
    set: ({ name }, value) => runner.handle(name)?.set(value),
    cycle() {
      runner.cycle(tickMs);
      const { fault } = runner.machine;
      if (!fault) return runner.assumed ? (runner.holds ? "fine" : "bad") : "excluded";
      return claim.runtimeErrors && RUNTIME_ERRORS.some((code) => code === fault.code) && runner.assumedAfterStop()
        ? "bad"
        : "excluded";
    },
  };
}

function frontierFor(system: System, { cells, model }: Version, runner: Runner): Frontier {
  const states = [...system.states.keys()].flatMap((state) => cells.get(state) ?? []);
  const holds = model.cellOf(model.harness.holds);
  const watched = [...landmarksBefore(model.cycle, [holds], MOST_WATCHED).landmarks.keys(), ...states.filter(isPlain)];
  const frontier = new Frontier(
    new Watch(
      [runner],
      watched.map((cell) => ({ names: [cell.name], type: cell.type, cell })),
    ),
    system,
  );
  frontier.aimAt(model.cycle, [holds]);
  return frontier;
}

/** Fails where no first cycle meets the assumptions, since anything would follow from them. False when that is open. */
export async function checkAssumptions(version: Version, assume: string[], resources: Resources): Promise<boolean> {
  if (assume.length === 0) return true;
  const { world, model } = version;
  const system = prepared(
    systemOf(world.graph, version.stateOf, version.end(model.cellOf(model.harness.assumed)), world.graph.FALSE),
    [version],
  );
  const answer = await canStart(world.clocks.withAnyStep(system), resources);
  if (answer !== "unsat") return answer === "sat";
  const remedy = "An assumption has to hold at the end of every cycle, the first included. Correct it or leave it out.";
  throw new Failure("bad_assumption", `Nothing can meet the assumptions: ${assume.join("; ")}.`, remedy);
}

/** The simulator cannot show these to go wrong, so all that can be found is that they never happen. */
async function openHazard(version: Version, { assumed }: System, resources: Resources): Promise<string | undefined> {
  const { graph, clocks } = version.world;
  const noSearch = { atRandom: () => undefined, bySolver: async () => undefined };
  for (const { guard, site, message } of version.model.cycle.hazards) {
    const system = prepared(systemOf(graph, version.stateOf, assumed, version.node(guard)), [version]);
    const { verdict } = await decide(system, clocks, undefined, () => noSearch, { ...resources, progress() {} });
    if (verdict !== "proved") return `No error was found, but ${placeText(site)} ${message}.`;
  }
  return undefined;
}

/** Decides whether a claim holds at the end of every cycle. `objects` are the project's. */
export async function prove(
  application: Application,
  objects: readonly ProjectObject[],
  claim: Claim,
  resources: Resources,
): Promise<Proof> {
  try {
    return await proveOn(
      new Model(harnessFor(application, claim), objects, true, resources.deadline),
      claim,
      resources,
    );
  } catch (error) {
    if (error instanceof OutOfTime) return { verdict: "undecided", assumptions: [], reason: error.message };
    throw error;
  }
}

async function proveOn(model: Model, claim: Claim, resources: Resources): Promise<Proof> {
  const { harness } = model;
  const world = new World();
  const version = new Version(world, model);
  const question = questionOf(version, claim);
  const { tickMs, cyclesPerStep, cycleMs } = timingOf(question, [version]);
  const system = prepared(question, [version]);
  const canBeMet = await checkAssumptions(version, claim.assume, share(resources, 0.5));

  let replays: { runner: Runner; bench: Bench; search: Search } | undefined;
  const replaying = () => {
    if (replays) return replays;
    const simulated = model.asSimulated();
    // The simulator computes much of what the model leaves open, so the inputs of that matter to a search.
    const isSame = simulated === model && version.unknowns.size === 0;
    const exact = isSame ? version : new Version(world, simulated, { matchesUnknowns: true });
    const hunted = exact === version ? system : prepared(questionOf(exact, claim), [exact]);
    const runner = new Runner(simulated);
    const bench = benchFor(runner, claim, tickMs);
    const hunt = {
      world,
      system: hunted,
      levers: leversOf([exact]),
      bench,
      frontier: frontierFor(hunted, exact, runner),
      changedDelays: [],
      cyclesPerStep,
      skipsCode: runner.skipsCode,
    };
    replays = { runner, bench, search: new Search(hunt) };
    return replays;
  };
  const decision = await decide(system, world.clocks, cycleMs, () => replaying().search, resources);
  const assumptions = [
    ...claim.assume.map((text) => `At the end of every cycle: ${text}`),
    ...assumptionsOf(system, [version], decision.verdict === "proved" ? decision.cycleMs : undefined),
  ].filter((sentence) => !(claim.runtimeErrors && sentence.includes("runtime_errors")));
  if (decision.verdict === "undecided")
    return {
      verdict: "undecided",
      assumptions,
      reason: obstacleIn(system, [version], decision.isReachable, timeLeft(resources) > 0),
    };
  if (decision.verdict === "proved") {
    const reason = canBeMet
      ? claim.runtimeErrors && (await openHazard(version, question, resources))
      : "It was not found whether the assumptions can be met.";
    return reason ? { verdict: "undecided", assumptions, reason } : { verdict: "proved", assumptions };
  }

  const { runner, bench, search } = replaying();
  const finishing = { ...resources, deadline: performance.now() + shorteningMs(resources) };
  const schedule = search.shortest(decision.found, finishing);
  const example = storyOf(bench, schedule, signalsOf(runner, model, schedule, harness.watched), resources);
  const advances = !harness.runsAlone || world.clocks.in(system).length > 0;
  const assertions = harness.text.always.map((condition) => `ASSERT(${condition});`);
  return {
    verdict: "violated",
    assumptions: [...assumptions, ...relianceLines(relianceOn(model.cycle.calls.map(({ callee }) => callee)))],
    example,
    test: testFor({ name: claim.name, harness, schedule, tickMs, advances, assertions }),
    fault: runner.machine.fault,
  };
}

/** The inputs that a run changes, then those of `names` that are variables. */
function signalsOf(runner: Runner, { harness }: Model, schedule: Schedule, names: string[]): StoryVariable[] {
  const inputs = schedule.flatMap(({ changes }) => [...changes.keys()].map(({ name }) => name));
  const all = new Map([...inputs, ...names].map((name) => [name.toLowerCase(), name]));
  return [...all.values()].flatMap((name) => {
    const { kind, type } = harness.application.bindExpression(name).expression;
    const isVariable = kind !== "constant" && isPlain({ name, key: name, type, life: "live" }) && runner.handle(name);
    return isVariable ? { name, type, read: runner.reader(name) } : [];
  });
}
