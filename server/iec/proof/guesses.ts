import type { Value } from "../semantics/bound.ts";
import type { Atoms } from "./candidates.ts";
import type { Node } from "./graph.ts";

/** Twice an atom's index, plus one where it is negated. */
export type Literal = number;

type Truths = readonly (Value | undefined)[];

const has = (set: Int32Array, literal: Literal): boolean =>
  (((set[literal >> 5] as number) >>> (literal & 31)) & 1) === 1;
const add = (set: Int32Array, literal: Literal): void => {
  (set[literal >> 5] as number) |= 1 << (literal & 31);
};

function overlap(set: Int32Array, other: Int32Array): boolean {
  for (let word = 0; word < set.length; word++) if ((set[word] as number) & (other[word] as number)) return true;
  return false;
}

/** Gives whether the set had any of the `others`. */
function drop(set: Int32Array, others: Int32Array): boolean {
  if (!overlap(set, others)) return false;
  for (let word = 0; word < set.length; word++) (set[word] as number) &= ~(others[word] as number);
  return true;
}

/** Guesses of the form "this or that holds" about the states that a system reaches. They shrink as states refute them. */
export class Guesses {
  readonly watched: Node[];
  /** For each literal of a hub, the literals that are guessed to hold whenever it does not. */
  private readonly rows: { hub: Literal; row: Int32Array }[] = [];
  /** The literals that are guessed to hold always. */
  private readonly certain: Int32Array;
  private readonly failing: Int32Array;

  /** Each guess is about one atom, or about a hub and any other. */
  constructor({ conditions, facts }: Atoms, isHub: (condition: Node) => boolean) {
    this.watched = [...conditions, ...facts];
    const words = Math.ceil(this.watched.length / 16);
    [this.certain, this.failing] = [new Int32Array(words), new Int32Array(words)];
    for (let literal = 0; literal < 2 * this.watched.length; literal++)
      if (literal % 2 === 0 || literal < 2 * conditions.length) add(this.certain, literal);
    for (const [index, condition] of conditions.entries())
      for (const literal of isHub(condition) ? [2 * index, 2 * index + 1] : [])
        this.rows.push({ hub: literal, row: this.certain.slice() });
  }

  /** Whether all guesses hold where the atoms have these values. */
  allows(truths: Truths): boolean {
    const failing = this.failingIn(truths);
    if (truths.includes(undefined) || overlap(this.certain, failing)) return false;
    for (const { hub, row } of this.rows) if (has(failing, hub) && overlap(row, failing)) return false;
    return true;
  }

  /** Drops the guesses that fail where the atoms have these values, and gives whether there were any. */
  visit(truths: Truths): boolean {
    // `essential` leaves out what other guesses imply, which is right only if all were put to the same tests.
    if (truths.includes(undefined)) return false;
    const failing = this.failingIn(truths);
    let dropped = drop(this.certain, failing);
    for (const { hub, row } of this.rows) if (has(failing, hub) && drop(row, failing)) dropped = true;
    return dropped;
  }

  private failingIn(truths: Truths): Int32Array {
    const failing = this.failing.fill(0);
    for (let index = 0; index < truths.length; index++) add(failing, 2 * index + (truths[index] ? 1 : 0));
    return failing;
  }

  /** What is left, each guess once: all of `always` hold, and for each hub, it or all of its `others`. */
  essential(): { always: Literal[]; hubs: { hub: Literal; others: Literal[] }[] } {
    const { certain, rows } = this;
    const literals = Array.from({ length: 2 * this.watched.length }, (_, literal) => literal);
    const isOpen = (literal: Literal) => !has(certain, literal) && !has(certain, literal ^ 1);
    const isHub = new Set(rows.map(({ hub }) => hub));
    const open = literals.filter(isOpen);
    const hubs = rows
      .filter(({ hub }) => isOpen(hub))
      .map(({ hub, row }) => ({
        hub,
        others: open.filter((other) => has(row, other) && other !== (hub ^ 1) && !(other < hub && isHub.has(other))),
      }));
    return {
      always: literals.filter((literal) => has(certain, literal)),
      hubs: hubs.filter(({ others }) => others.length > 0),
    };
  }
}
