// What the code's own assignments tell about whether an HMI writes a variable too.
import {
  type Cycle,
  compute,
  foldGraph,
  lineOf,
  type Operation,
  type Place,
  readsIn,
  type Term,
  TRUE,
  type Write,
} from "../cycle/index.ts";
import type { Value } from "../semantics/bound.ts";

const LIMITS = ["LIMIT", "MIN", "MAX"];
const EVERY_BIT = -1n;
const ORDERS = ["<", "<=", ">", ">="];

const bare = (term: Term): Term =>
  term.kind === "operation" && term.operator === "CONVERT" ? bare(term.operands[0] as Term) : term;

function cellReadBy(term: Term): Place | undefined {
  const read = bare(term);
  return read.kind === "read" ? read.place : undefined;
}

function isLimited(term: Term, cell: Place): boolean {
  const value = bare(term);
  if (value.kind !== "operation" || !LIMITS.includes(value.operator)) return false;
  return value.operands.some((operand) => cellReadBy(operand) === cell || isLimited(operand, cell));
}

/** As in `IF x > rMost THEN x := rMost`, or `IF x < 1 OR x > 9 THEN x := 5`. */
function correctsRange(guard: Term, value: Term, cell: Place): boolean {
  if (guard.kind !== "operation") return false;
  const { operator, operands } = guard;
  // The innermost condition is the last.
  if (operator === "AND") return correctsRange(operands[1] as Term, value, cell);
  if (operator === "OR") return operands.some((operand) => correctsRange(operand, value, cell));
  const compared = operands.map(cellReadBy);
  const source = cellReadBy(value);
  const isBound = value.known !== undefined || (source !== undefined && compared.includes(source));
  return ORDERS.includes(operator) && compared.includes(cell) && isBound;
}

/** A caller that gives an input its value, as opposed to a block that clears its own. */
const connectsPin = ({ target, site }: Write): boolean =>
  lineOf(target).some(({ variable, parent }) => variable?.section === "VAR_INPUT" && parent !== site.frame.instance);

/** The value of a term while `cell` holds `held`, whatever the other cells hold. */
function valueWhile(term: Term, cell: Place, held: Value | undefined, values: Map<Term, Value | undefined>) {
  const parts = (one: Term) => (one.kind === "operation" && one.known === undefined ? one.operands : []);
  return foldGraph(term, values, parts, (one) => {
    if (one.kind === "read" && one.place === cell) return held;
    if (one.kind !== "operation" || one.known !== undefined) return one.known;
    const operands = one.operands.map((operand) => values.get(operand));
    return one.operator === "AND" && operands.includes(0n) ? 0n : compute(one, operands);
  });
}

/** A command that the code only clears, or a setting that it only limits. Its value has to come from outside. */
export function isOnlyClearedOrLimited(cycle: Cycle, cell: Place): boolean {
  const initial = cycle.initialOf(cell).known;
  const values = new Map<Term, Value | undefined>();
  const atFirst = (term: Term) => valueWhile(term, cell, initial, values);
  return cycle.writersOf(cell).every((write) => {
    const { value, guard, bit } = write;
    if (connectsPin(write)) return false;
    if (bit !== undefined) return value.kind === "operation" && value.operands.at(-1)?.known === false;
    if (isLimited(value, cell) || correctsRange(guard, value, cell)) return true;
    return initial !== undefined && (atFirst(value) === initial || atFirst(guard) === false);
  });
}

/** The bits that an assignment may set in a word. It leaves the others as they are, or clears them. */
function bitsSetBy(term: Term, word: Place): bigint {
  const value = bare(term);
  if (typeof value.known === "bigint") return value.known;
  if (cellReadBy(value) === word) return 0n;
  if (value.kind !== "operation") return EVERY_BIT;
  const [a, b, c] = value.operands as [Term, Term, Term];
  if (value.operator === "WITH_BIT" && typeof b.known === "bigint")
    return bitsSetBy(a, word) | (c.known === false ? 0n : 1n << b.known);
  if (value.operator === "AND") return bitsSetBy(a, word) & bitsSetBy(b, word);
  return value.operator === "OR" || value.operator === "XOR" ? bitsSetBy(a, word) | bitsSetBy(b, word) : EVERY_BIT;
}

const isOperation = ({ kind }: Term): boolean => kind === "operation";

function readsOther({ operands }: Operation, word: Place): boolean {
  const deeper = operands.filter((operand) => operand.kind !== "read" && operand.kind !== "constant");
  const reads = deeper.length > 0 ? [...operands, ...readsIn(...deeper)] : operands;
  return reads.some((read) => read.kind === "read" && read.place !== word);
}

const testedBits = new WeakMap<Cycle, Map<Place, bigint>>();

/** For each word, the bits that the code picks out of it or of a copy, as by `w.3` or `w AND 16#0F`. */
function bitsTestedIn(cycle: Cycle): Map<Place, bigint> {
  const tested = new Map<Place, bigint>();
  const note = (term: Term, bits: bigint) => {
    const word = cellReadBy(term);
    const known = (word && tested.get(word)) ?? 0n;
    if (!word || (known | bits) === known) return;
    tested.set(word, known | bits);
    for (const { value } of cycle.writersOf(word)) note(value, bits);
  };
  const seen = new Set<Term>();
  const pending: Operation[] = [];
  const visit = (term: Term) => {
    if (term.kind !== "operation" || seen.has(term)) return;
    // Terms share their parts. To look at the last level twice costs less than to remember it.
    if (term.operands.some(isOperation)) seen.add(term);
    pending.push(term);
  };
  for (const { guard, value, target } of cycle.writes) {
    visit(guard);
    // A mask on the way back into the same word clears bits, and tests none.
    const isMasked = value.kind === "operation" && value.type.kind === "int" && value.operator !== "WITH_BIT";
    if (!isMasked || readsOther(value, target)) visit(value);
  }
  for (let term = pending.pop(); term; term = pending.pop()) {
    term.operands.forEach(visit);
    const { 0: a, 1: b } = term.operands as [Term, Term];
    if (term.operator === "BIT" && typeof b.known === "bigint") note(a, 1n << b.known);
    if (term.operator === "AND" && typeof b.known === "bigint") note(a, b.known);
    if (term.operator === "AND" && typeof a.known === "bigint") note(b, a.known);
  }
  return tested;
}

/** A word that the code shares with an HMI: it writes some bits, and tests others that it never sets. */
export function hasBitsFromOutside(cycle: Cycle, word: Place): boolean {
  if (word.type.kind !== "int") return false;
  const writes = cycle.writersOf(word);
  let set = 0n;
  for (const { value } of writes) {
    set |= bitsSetBy(value, word);
    if (set === EVERY_BIT) return false;
  }
  const isPartial = ({ value }: Write) => readsIn(value).some(({ place }) => place === word);
  if (writes.some(connectsPin) || !writes.some(isPartial)) return false;
  if (!testedBits.has(cycle)) testedBits.set(cycle, bitsTestedIn(cycle));
  return ((testedBits.get(cycle)?.get(word) ?? 0n) & ~set) !== 0n;
}

/** The code assigns it in every cycle of a task, so what an HMI wrote would not last. */
export const isAlwaysAssigned = (cycle: Cycle, cell: Place): boolean =>
  cycle
    .writersOf(cell)
    .some(({ guard, task = "", bit }) => bit === undefined && (guard === TRUE || isDue(cycle, task, guard)));

const isDue = ({ due }: Cycle, task: string, guard: Term): boolean =>
  due.has(task) && cellReadBy(guard) === due.get(task);
