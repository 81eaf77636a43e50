// Conditions on the state from which invariants are put together.
import { BOOL, type Type, wrap } from "../semantics/types.ts";
import { sourcesOf } from "./ages.ts";
import type { Node } from "./graph.ts";
import type { State, System } from "./system.ts";

const MOST_CONDITIONS = 150;
const MOST_FACTS = 400;
const MOST_RELATED_TIMERS = 6;
const MOST_VALUES = 40;

export interface Atoms {
  /** Flags, steps of sequences and phases of timers. Any two may be related. */
  conditions: Node[];
  /** Statements about numbers, which may hold always or under one condition. */
  facts: Node[];
}

/** The constants that each state is compared with, directly or after a little arithmetic. */
function thresholdsOf({ nodes, states }: System): Map<Node, Set<Node>> {
  const origins = new Map<Node, Node[]>();
  const thresholds = new Map<Node, Set<Node>>();
  for (const node of nodes) {
    const operands = node.operator === "SEL" ? node.operands.slice(1) : node.operands;
    const from = states.has(node)
      ? [node]
      : [...new Set(operands.flatMap((operand) => origins.get(operand) ?? []))].slice(0, 4);
    if (node.type !== BOOL) origins.set(node, from);
    if (node.type !== BOOL && !["MIN", "MAX", "LIMIT", "MOD"].includes(node.operator)) continue;
    for (const limit of operands.filter(({ value }) => value !== undefined && typeof value !== "boolean"))
      for (const state of from) thresholds.set(state, (thresholds.get(state) ?? new Set()).add(limit));
  }
  return thresholds;
}

/** `tickMs` is the length of a cycle in milliseconds, where it is fixed. */
export function atomsOf(system: System, tickMs = 0, hasFewHubs = false): Atoms {
  const { graph, states } = system;
  const conditions = new Set<Node>();
  const facts = new Set<Node>();
  const thresholds = thresholdsOf(system);
  const ages = [...states].flatMap(([variable, { isAge }]) => (isAge ? variable : []));
  const numbers = [...states].flatMap(([variable, { isAge, group }]) =>
    variable.type === BOOL || isAge || group === undefined ? [] : variable,
  );
  for (const [variable, { next, initial, partner }] of states) {
    const { type } = variable;
    if (partner && states.has(partner)) facts.add(graph.same(variable, partner));
    if (type === BOOL) conditions.add(variable);
    if (!numbers.includes(variable)) continue;
    const spare = spareBitsOf(variable, next, initial);
    if (spare)
      facts.add(
        graph.same(graph.apply("AND", type, [variable, graph.constant(spare, type)]), graph.constant(0n, type)),
      );
    const sources = sourcesOf(next).filter((source) => source !== variable);
    const values = new Set([...(initial ? [initial] : []), ...sources.filter(({ value }) => value !== undefined)]);
    const limits = [...values, ...(thresholds.get(variable) ?? [])].flatMap((limit) => valuesNear(limit, type));
    const isStep = type.kind === "int" && values.size <= MOST_VALUES;
    const is = [...values].map((value) => graph.same(variable, value));
    if (sources.every(({ value }) => value !== undefined)) facts.add(graph.or(...is));
    else
      for (const limit of [...new Set(limits)].slice(0, 12).map((value) => graph.constant(value, type)))
        facts.add(graph.compare("<=", variable, limit)).add(graph.compare(">=", variable, limit));
    for (const equal of is.slice(0, MOST_VALUES)) (isStep && values.size > 1 ? conditions : facts).add(equal);
    const counted = isStep ? [...(thresholds.get(variable) ?? [])].slice(0, MOST_VALUES) : [];
    for (const { value } of counted)
      if (typeof value === "bigint")
        conditions.add(graph.same(variable, graph.constant(wrap(value, type as never), type)));
  }
  const related = timerAtoms(system, ages, tickMs, conditions);
  for (const [index, a] of numbers.slice(0, 16).entries())
    for (const b of numbers.slice(0, index)) if (a.type === b.type) related.push(graph.same(a, b));
  const useful = (nodes: Iterable<Node>) => [...new Set(nodes)].filter(({ value }) => value === undefined);
  return {
    conditions: useful(conditions).slice(0, hasFewHubs ? MOST_FACTS : MOST_CONDITIONS),
    facts: useful([...facts, ...related]).slice(0, MOST_FACTS),
  };
}

/** Of a status word, which the code assigns bit by bit: the bits that it never sets. */
function spareBitsOf(word: Node, next: Node, initial: Node | undefined): bigint | undefined {
  if (word.type.kind !== "int" || typeof initial?.value !== "bigint") return undefined;
  let [used, hasBits] = [initial.value, false];
  const parts = new Set([next]);
  for (const part of parts) {
    const [whole, second, third] = part.operands as [Node, Node, Node];
    if (part.operator === "SEL") parts.add(second).add(third);
    else if (part.operator === "WITH_BIT" && typeof second.value === "bigint") {
      [used, hasBits] = [used | (1n << second.value), true];
      parts.add(whole);
    } else if (typeof part.value === "bigint") used |= part.value;
    else if (part !== word) return undefined;
  }
  return hasBits ? wrap(~used, word.type) : undefined;
}

function valuesNear({ value }: Node, type: Type): (bigint | number)[] {
  if (type.kind === "real") return typeof value === "number" ? [type.bits === 32 ? Math.fround(value) : value] : [];
  if (typeof value !== "bigint" || (type.kind !== "int" && type.kind !== "time")) return [];
  return [value, value - 1n, value + 1n].filter((near) => wrap(near, type) === near);
}

/** What is known of a timer's age does not depend on how long its delay is, so an hour costs no more than a second. */
function timerAtoms({ graph, states, nodes }: System, ages: Node[], tickMs: number, conditions: Set<Node>): Node[] {
  const facts: Node[] = [];
  const delaysOf = (age: Node): Node[] => {
    const { next, group } = states.get(age) as State;
    const own = new Set([next, ...sourcesOf(next)]);
    const limits = nodes.filter(({ type, operands }) => type === BOOL && operands.some((operand) => own.has(operand)));
    const siblings = [...states].flatMap(([variable, state]) =>
      state.group === group && variable.type === age.type ? variable : [],
    );
    return [
      ...new Set([...limits.flatMap(({ operands }) => operands.filter(({ value }) => value)), ...siblings]),
    ].filter((one) => one !== age);
  };
  for (const age of ages) {
    const { type } = age;
    const { group } = states.get(age) as State;
    const flags = [...states]
      .flatMap(([variable, state]) => (state.group === group && variable.type === BOOL ? variable : []))
      .slice(0, 4);
    for (const a of flags) for (const b of flags) if (a !== b) conditions.add(graph.and(a, graph.not(b)));
    const delays = delaysOf(age).slice(0, 5);
    for (const limit of delays)
      facts.push(graph.compare("<", age, limit), ...(limit.value ? [] : [graph.same(age, limit)]));
    const tick = type.kind === "time" ? (BigInt(tickMs) * 1_000_000n) / type.unit : 0n;
    const others = ages.slice(0, MOST_RELATED_TIMERS).includes(age) ? ages.slice(0, MOST_RELATED_TIMERS) : [];
    // With a fixed cycle, a timer that another one starts follows it by that one's delay and a cycle or two.
    const spans = [0n, ...others.flatMap(delaysOf).flatMap(({ value }) => (typeof value === "bigint" ? value : []))];
    const lags = tick > 0n ? [...new Set(spans)].slice(0, 4).map((span) => graph.constant(span + 2n * tick, type)) : [];
    for (const other of others.filter((one) => one !== age && one.type === type)) {
      facts.push(graph.same(age, other), graph.compare("<=", age, other));
      for (const lag of lags) facts.push(graph.compare("<=", graph.apply("-", type, [age, other]), lag));
    }
  }
  return facts;
}
