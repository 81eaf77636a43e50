import { LINT, type Type } from "../semantics/types.ts";
import { isAddress, lineOf, type Place, type Places } from "./places.ts";
import { constant, foldGraph, type Term } from "./terms.ts";

/** Where a pointer, a reference or an interface may lead: addresses, anywhere in some variables, or anywhere at all. */
export type Targets = ReadonlySet<bigint | Place | "anywhere">;

interface Holder {
  place: Place;
  /** Whether it starts at the address. */
  starts: boolean;
}

const ANYWHERE: Targets = new Set(["anywhere"]);
const NULL: Targets = new Set([0n]);

/** The declared variable that a place lies in. A pointer to the place is taken to stay inside it. */
function variableAround(place: Place): Place {
  const isInstance = ({ kind }: Type) => kind === "function_block" || kind === "program";
  return lineOf(place).find(({ parent }) => !parent || isInstance(parent.type)) as Place;
}

/** One of the two where it holds the other, since long chains of choices mostly add nothing. */
function united(a: Targets, b: Targets): Targets {
  if (a === b) return a;
  const [fewer, more] = a.size < b.size ? [a, b] : [b, a];
  for (const target of fewer) if (!more.has(target)) return new Set([...a, ...b]);
  return more;
}

function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return (hash >>> 2) + 1;
}

/**
 * Gives places addresses, and finds out where a term may point. An address is a number for its outermost variable in
 * the upper half and the true offset in the lower, so that constant pointer arithmetic is exact.
 */
export class Pointers {
  /** The variables whose address the code takes. */
  readonly exposed = new Set<Place>();
  /** The cells whose address from an earlier cycle the last layout has used. */
  remembered: ReadonlySet<Place> = new Set();
  /** What each cell may point to when a cycle starts. */
  private readonly atStart = new Map<Place, Targets>();
  private readonly roots = new Map<number, Place>();
  private readonly numbers = new Map<Place, number>();
  private readonly holders = new Map<bigint, Holder[]>();
  /** The variables of calls that have a number. */
  private ofCalls: Place[] = [];
  private found = new Map<Term, Targets>();
  private consulted = new Set<Place>();
  private exposedWhenAsked = Number.POSITIVE_INFINITY;

  constructor(private readonly places: Places) {}

  addressOf(place: Place, type: Type = LINT): Term {
    const root = lineOf(place).at(-1) as Place;
    let number = this.numbers.get(root);
    if (number === undefined) {
      // From the name, so that two versions of a project agree. The variables of calls only need to differ.
      number = root.life === "call" ? 2 ** 30 + this.ofCalls.push(root) : hashOf(root.key);
      while (this.roots.has(number)) number++;
      this.roots.set(number, root);
      this.numbers.set(root, number);
    }
    this.exposed.add(place);
    return constant((BigInt(number) << 32n) + BigInt(this.places.offsetIn(root, place) >> 3), type, place.name);
  }

  /** Before each layout, so that the addresses in it do not depend on how many came before it. */
  forgetCalls(): void {
    for (const root of this.ofCalls) {
      this.roots.delete(this.numbers.get(root) as number);
      this.numbers.delete(root);
    }
    this.ofCalls = [];
    this.holders.clear();
  }

  /** The places that hold the address, from the outermost to the cell. */
  placesAt(address: bigint): Holder[] {
    const root = this.roots.get(Number(address >> 32n));
    const known = this.holders.get(address);
    if (known || !root) return known ?? [];
    const line: Holder[] = [];
    const sizeOf = ({ type }: Place) => Math.max(1, this.places.layouts.of(type).size);
    let offset = Number(BigInt.asUintN(32, address));
    for (let place: Place | undefined = offset < sizeOf(root) ? root : undefined; place; ) {
      const outer: Place = place;
      line.push({ place, starts: offset === 0 });
      const startOf = (part: Place) => this.places.offsetIn(outer, part) >> 3;
      const parts = this.places.partsOf(outer);
      const candidates =
        parts[0] && outer.type.kind === "array" ? parts.slice(Math.floor(offset / sizeOf(parts[0]))) : parts;
      place = candidates.find((part) => offset >= startOf(part) && offset < startOf(part) + sizeOf(part));
      offset -= place ? startOf(place) : 0;
    }
    this.holders.set(address, line);
    return line;
  }

  /** Every variable that a pointer of unknown origin may lead into. */
  everythingExposed(): Place[] {
    this.exposedWhenAsked = Math.min(this.exposedWhenAsked, this.lastingExposed());
    return [...new Set([...this.exposed].map(variableAround))];
  }

  private lastingExposed(): number {
    return [...this.exposed].filter(({ life }) => life !== "call").length;
  }

  targetsOf(pointer: Term): Targets {
    const parts = (term: Term): readonly Term[] => {
      if (term.known !== undefined) return [];
      if (term.kind === "read") return isAddress(term.type) ? [term.value] : [];
      if (term.kind !== "operation") return [];
      if (term.operator === "SEL" || term.operator === "MUX") return term.operands.slice(1);
      return isAddress(term.type) && isAddress(term.operands[0]?.type as Type) ? term.operands.slice(0, 1) : [];
    };
    return foldGraph(pointer, this.found, parts, (term) => {
      if (typeof term.known === "bigint") return new Set([term.known]);
      if (term.kind === "start" && isAddress(term.type)) {
        this.consulted.add(term.place);
        return this.atStart.get(term.place) ?? NULL;
      }
      const inner = parts(term).map((part) => this.found.get(part) as Targets);
      if (inner.length === 0) return ANYWHERE;
      const all = inner.reduce(united);
      const moves = term.kind === "operation" && (term.operator === "+" || term.operator === "-");
      return moves ? new Set([...all].map((target) => this.loosened(target))) : all;
    });
  }

  /** Whether the cell may hold an address within `whole` when a cycle starts. */
  mayLeadInto(cell: Place, whole: Place): boolean {
    return [...(this.atStart.get(cell) ?? [])].some((target) => {
      if (target === "anywhere") return [...this.exposed].some((place) => lineOf(place).includes(whole));
      const line = typeof target === "bigint" ? this.placesAt(target).map(({ place }) => place) : lineOf(target);
      return line.includes(whole);
    });
  }

  /** The variable around an address. */
  loosened(target: bigint | Place | "anywhere"): bigint | Place | "anywhere" {
    if (typeof target !== "bigint" || target === 0n) return target;
    const cell = this.placesAt(target);
    const outermost = cell.find(({ starts }) => starts) ?? cell.at(-1);
    return outermost ? variableAround(outermost.place) : "anywhere";
  }

  /** Takes note of what pointers hold between cycles. True when the cycle was laid out on too little of that. */
  learn(pointers: readonly [Place, Term][]): boolean {
    const asked = this.consulted;
    this.remembered = asked;
    this.consulted = new Set();
    let isStale = this.lastingExposed() > this.exposedWhenAsked;
    for (let grew = true; grew; ) {
      grew = false;
      this.found = new Map();
      for (const [cell, value] of pointers) {
        const before = this.atStart.get(cell) ?? NULL;
        const lasting = [...this.targetsOf(value)].map((target) => (this.isOfCall(target) ? "anywhere" : target));
        const after = new Set([...before, ...lasting]);
        if (after.size === before.size) continue;
        this.atStart.set(cell, after);
        grew = true;
        isStale ||= asked.has(cell);
      }
    }
    this.consulted = new Set();
    this.found = new Map();
    this.exposedWhenAsked = Number.POSITIVE_INFINITY;
    for (const place of this.exposed) if (place.life === "call") this.exposed.delete(place);
    return isStale;
  }

  private isOfCall(target: bigint | Place | "anywhere"): boolean {
    const place = typeof target === "bigint" ? this.roots.get(Number(target >> 32n)) : target;
    return typeof place === "object" && place.life === "call";
  }
}
