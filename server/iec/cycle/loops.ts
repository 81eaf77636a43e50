import type { For, Repeat, While } from "../semantics/bound.ts";
import { BOOL, type Type, UNKNOWN } from "../semantics/types.ts";
import { assignTo, termOf, unseenValue } from "./expressions.ts";
import type { Lowering } from "./lowering.ts";
import { lineOf, type Place } from "./places.ts";
import { runList } from "./statements.ts";
import {
  and,
  choose,
  converted,
  FALSE,
  joinGuards,
  liesWithin,
  not,
  operation,
  type Term,
  TRUE,
  zeroOf,
} from "./terms.ts";

type Loop = For | While | Repeat;

/** The most passes of one loop that depend on values. */
const MOST_OPEN_PASSES = 130;
/** In reads and writes: what one loop may cost over all the times that it runs, and each time once that is used up. */
const MOST_WORK = 40_000;
const LEAST_WORK = 400;
/** What all loops together may cost beyond that least amount. */
const MOST_EXTRA_WORK = 120_000;

function goesOn(code: Lowering, statement: For): Term {
  const now = termOf(code, statement.counter);
  const last = termOf(code, statement.to);
  const step = termOf(code, statement.by);
  if (now.type.kind === "unknown" || last.type.kind === "unknown" || step.type.kind === "unknown")
    return unseenValue(code, [now, last, step], { ...statement.to, type: BOOL });
  const goesDown = operation("<", BOOL, step, zeroOf(step.type));
  const up = operation("<=", BOOL, converted(now, last.type), last);
  return goesDown === FALSE ? up : choose(goesDown, operation(">=", BOOL, converted(now, last.type), last), up);
}

function advance(code: Lowering, { counter, by }: For): void {
  const { type } = counter;
  const [now, step] = [termOf(code, counter), termOf(code, by)];
  const isUnseen = type.kind === "unknown" || step.type.kind === "unknown";
  assignTo(
    code,
    counter,
    isUnseen ? unseenValue(code, [now, step], counter) : operation("+", type, now, converted(step, type)),
    counter,
  );
}

/** Lays the loop out pass by pass. Each pass is guarded by all the tests before it. */
export function loop(code: Lowering, statement: Loop): void {
  const { guard: entry, activation, work } = code;
  const { loop: outer, leaves, departures } = activation;
  const ways = { exits: [] as Term[], continues: [] as Term[] };
  let openPasses = 0;
  const continueIf = (condition: Term) => {
    // Laying out more passes cannot make a loop exact whose test is unknown.
    if (condition.known === undefined) openPasses += code.isOpen(condition) ? MOST_OPEN_PASSES : 1;
    const holds = condition.known === undefined ? condition : condition.known ? TRUE : FALSE;
    if (holds !== TRUE) ways.exits.push(and(code.guard, not(holds)));
    code.guard = and(code.guard, holds);
  };
  const isOver = () => code.guard.known === false;
  /** False when no further pass can follow. */
  const pass = (): boolean => {
    if (statement.kind !== "repeat")
      continueIf(statement.kind === "for" ? goesOn(code, statement) : termOf(code, statement.condition, BOOL));
    const [{ guard }, stops, before] = [code, code.stops.length, activation.departures];
    if (guard.known === false) return false;
    ways.continues = [];
    runList(code, statement.body);
    code.guard = ways.continues.reduceRight(joinGuards, code.guard);
    if (statement.kind !== "for" && activation.departures > before) openPasses++;
    // The same holds for a function that searches what is unknown, such as a text.
    if (code.guard !== guard && activation.frame.body.pou.kind === "function" && code.isOpen(code.guard))
      openPasses += MOST_OPEN_PASSES;
    // An index that has run out of its array ends every cycle that gets this far.
    if (isOver() || code.stops.slice(stops).some((stop) => liesWithin(code.guard, stop.guard))) return false;
    if (statement.kind === "for") advance(code, statement);
    else if (statement.kind === "repeat") continueIf(not(termOf(code, statement.until, BOOL)));
    return !isOver();
  };

  if (statement.kind === "for") assignTo(code, statement.counter, termOf(code, statement.from), statement.counter);
  activation.loop = ways;
  code.loops++;
  const spent = code.spentOn.get(statement) ?? 0;
  const allowance = Math.max(Math.min(MOST_WORK - spent, MOST_EXTRA_WORK - code.extraWork), LEAST_WORK);
  while (pass()) {
    if (code.work - work < allowance && openPasses < MOST_OPEN_PASSES) continue;
    summarise(code, statement, pass);
    ways.exits.push(code.guard);
    break;
  }
  code.loops--;
  if (code.loops === 0) code.extraWork += Math.max(0, code.work - work - LEAST_WORK);
  code.spentOn.set(statement, spent + code.work - work);
  activation.loop = outer;
  if (activation.leaves === leaves) activation.departures = departures;
  code.guard = activation.leaves === leaves ? entry : ways.exits.reduceRight(joinGuards, FALSE);
}

/**
 * Stands in for all further passes. Whatever they write becomes unknown; one more pass from there shows whether that
 * was all, and covers every way in which the loop can be left.
 */
function summarise(code: Lowering, statement: Loop, pass: () => boolean): void {
  const unknown = (operands: Term[], type: Type = UNKNOWN) =>
    code.unknown("loop", "a loop", type, [...operands], statement);
  const written = new Set<Place>();
  const facts: Term[] = [];
  const { guard, activation } = code;
  for (let size = -1; size < written.size; ) {
    size = written.size;
    for (const cell of written) facts.push(code.read(cell, statement));
    code.scramble(written, unknown(facts), statement);
    const [first, before, leaves] = [code.writes.length, code.guard, activation.leaves];
    const isTaken = unknown([], BOOL);
    code.guard = and(before, isTaken);
    pass();
    facts.push(code.guard);
    code.guard = activation.leaves === leaves ? before : joinGuards(code.guard, and(before, not(isTaken)));
    for (const { target, value, guard: when } of code.writes.slice(first)) {
      facts.push(value, when);
      // The variables of the calls that the pass made are gone.
      if (target.life !== "call" || code.running.has(lineOf(target).at(-1) as Place)) written.add(target);
    }
  }
  const rest = code.guard;
  code.guard = guard;
  code.stop("watchdog", unknown(facts, BOOL), statement);
  // A pass may have left the loop by itself, with values that rest on all the passes before it.
  code.scramble(written, unknown(facts), statement);
  code.guard = rest;
}
