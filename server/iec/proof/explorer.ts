import type { Value } from "../semantics/bound.ts";
import type { Type } from "../semantics/types.ts";
import { Evaluator, type Valuation } from "./evaluator.ts";
import { type Node, nodesBelow } from "./graph.ts";
import { Sampler } from "./samples.ts";
import { type Resources, timeLeft } from "./solver.ts";
import type { System } from "./system.ts";

/** In steps of logic: how long a search from the start goes on without news. */
const PATIENCE = 3_000_000;

type Values = (Value | undefined)[];

interface Lead {
  state: Values;
  inputs: Values;
}

function place(values: Values, positions: number[], given: Values): void {
  for (let index = 0; index < positions.length; index++) values[positions[index] as number] = given[index];
}

function picked(values: Values, positions: number[]): Values {
  const some: Values = new Array(positions.length);
  for (let index = 0; index < positions.length; index++) some[index] = values[positions[index] as number];
  return some;
}

/** What an explorer is after. */
export interface Observer {
  /** Formulas over the states. */
  watched: readonly Node[];
  /** Gets their values in each state that is reached, and gives whether those have told it something new. */
  visit(values: Values): boolean;
  /** Whether a state with these values may be gone on from, although no run has reached it. */
  allows?(values: Values): boolean;
}

/**
 * Runs a system on random inputs, and goes on from the states that were news. It is far cheaper than the solver at
 * refuting a guess about the states.
 */
export class Explorer {
  private readonly evaluator: Evaluator;
  private readonly sampler: Sampler;
  private readonly inputs: Node[];
  private readonly restricted: Set<Node>;
  /** Positions in the evaluator. */
  private readonly at: Record<"states" | "nexts" | "inputs" | "watched", number[]>;
  private readonly leads: Lead[] = [];
  /** In steps of the system. */
  private readonly patience: number;

  constructor(
    private readonly system: System,
    private readonly observer: Observer,
  ) {
    const { states } = system;
    const nodes = nodesBelow([...system.nodes, system.bad, ...observer.watched]);
    this.evaluator = new Evaluator(nodes);
    this.sampler = new Sampler(system);
    this.restricted = this.sampler.restricted;
    this.inputs = nodes.filter((node) => node.operands.length === 0 && node.value === undefined && !states.has(node));
    const positions = (some: Iterable<Node>) => [...some].map(this.evaluator.positionOf);
    this.at = {
      states: positions(states.keys()),
      nexts: positions([...states.values()].map(({ next }) => next)),
      inputs: positions(this.inputs),
      watched: positions(observer.watched),
    };
    this.patience = Math.max(100, Math.min(2 * states.size, PATIENCE / (this.evaluator.cost + 1)));
  }

  /** With `stopsAtBad`, it gives the values in the first bad step that it finds. */
  fromStart(resources: Resources, stopsAtBad = false): Valuation | undefined {
    const cold = [...this.system.states].map(([{ type }, { initial }]) => initial?.value ?? this.sampler.value(type));
    return this.explore(cold, this.patience, resources, stopsAtBad) ? this.evaluator.valuation : undefined;
  }

  /** `state` has a value for each of the system's states, in their order. */
  from(state: Values, resources: Resources): void {
    this.explore(state, this.patience / 4, resources);
  }

  /** Goes on from states that differ a little from those that were news, as far as the observer allows them. */
  around(resources: Resources): void {
    const { leads, sampler, observer } = this;
    const types = [...this.system.states.keys()].map(({ type }) => type);
    const watching = new Evaluator(nodesBelow([...this.system.states.keys(), ...observer.watched]));
    const [states, watched] = [[...this.system.states.keys()], observer.watched].map((nodes) =>
      nodes.map(watching.positionOf),
    ) as [number[], number[]];
    const isAllowed = (state: Values) => {
      place(watching.values, states, state);
      watching.run(() => undefined);
      return observer.allows?.(picked(watching.values, watched));
    };
    for (let idle = 0; types.length > 0 && idle < this.patience && timeLeft(resources) > 0; ) {
      const known = leads.length;
      const lead = leads[known - 1 - sampler.below(Math.min(known, sampler.pick([8, known, known])))] as Lead;
      const state = [...lead.state];
      for (let count = sampler.pick([2, 6, 20]); count > 0; count--) {
        const index = sampler.below(types.length);
        const before = state[index];
        state[index] = typeof before === "boolean" ? !before : sampler.value(types[index] as Type);
        if (!isAllowed(state)) state[index] = before;
      }
      if (isAllowed(state)) this.run({ state, inputs: lead.inputs }, 4);
      idle = leads.length > known ? 0 : idle + 6;
    }
  }

  private explore(state: Values, patience: number, resources: Resources, stopsAtBad = false): boolean {
    const { leads, sampler } = this;
    const first = leads.push({ state, inputs: this.inputs.map(({ type }) => sampler.value(type)) }) - 1;
    for (let idle = 0; idle < patience && timeLeft(resources) > 0; ) {
      const known = leads.length;
      // The newest leads are the farthest out.
      const back = sampler.below(Math.min(known - first, sampler.pick([2, 8, 32, known])));
      const steps = sampler.pick([4, 8, 24]);
      if (this.run(leads[known - 1 - back] as Lead, steps, stopsAtBad)) return true;
      idle = leads.length > known ? 0 : idle + steps;
    }
    return false;
  }

  /** Steps that break an assumption, or that are bad, lead nowhere. */
  private run(lead: Lead, steps: number, stopsAtBad = false): boolean {
    const { evaluator, at, system, observer } = this;
    const { values, valuation } = evaluator;
    let { state, inputs } = lead;
    let unknowns = new Map<string, Value>();
    const unknown = (node: Node, operands?: Values): Value => {
      const key = `${node.name} ${node.type.kind} ${operands}`;
      if (!unknowns.has(key)) unknowns.set(key, this.sampler.value(node.type));
      return unknowns.get(key) as Value;
    };
    for (let count = 0, isVisited = false; count < steps; count++) {
      const tried = this.changed(inputs);
      place(values, at.states, state);
      place(values, at.inputs, tried);
      if (unknowns.size > 0) unknowns = new Map();
      evaluator.run(unknown);
      if (!isVisited && observer.visit(picked(values, at.watched))) this.leads.push({ state, inputs });
      isVisited = true;
      if (valuation(system.assumed) !== true) continue;
      if (stopsAtBad && valuation(system.bad) === true) return true;
      const next = picked(values, at.nexts);
      if (valuation(system.bad) === false && !next.includes(undefined))
        [state, inputs, isVisited] = [next, tried, false];
    }
    return false;
  }

  /** Whatever resets a sequence has to stay off for it to get anywhere, so most inputs stay as they are. */
  private changed(before: Values): Values {
    const { sampler, inputs, restricted } = this;
    const values = inputs.map(({ type }, index) =>
      type.kind === "time" && sampler.below(2) === 0 ? sampler.value(type) : before[index],
    );
    for (let count = inputs.length > 0 ? sampler.pick([0, 1, 1, 1, 2, 2, 4, inputs.length]) : 0; count > 0; count--) {
      const index = sampler.below(inputs.length);
      const { type } = inputs[index] as Node;
      values[index] = type.kind === "bool" ? !values[index] : sampler.value(type);
    }
    if (restricted.size === 0) return values;
    const chosen = new Map(
      inputs.flatMap((node, index) => (restricted.has(node) ? [[node, values[index] as Value] as const] : [])),
    );
    sampler.satisfy(
      chosen,
      () => undefined,
      ({ type }) => sampler.value(type),
    );
    return inputs.map((node, index) => chosen.get(node) ?? values[index]);
  }
}
