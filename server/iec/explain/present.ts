import type { Value } from "../semantics/bound.ts";
import type { Type } from "../semantics/types.ts";
import { formatValue, parseReadBack, valueType } from "../values.ts";
import type { Cycle } from "./cycle.ts";
import { compute, type Place, pinned, type Term, type Write } from "./terms.ts";

/** After the last write, which is where a value is when it is read from outside. */
export const END = Number.MAX_SAFE_INTEGER;

export function valueFrom(raw: string, type: Type): Value | undefined {
  // Some display modes leave out the type.
  const isNumber = type.kind === "int" || type.kind === "real";
  const value = (parseReadBack(raw) ?? (isNumber ? parseReadBack(`${type.name}#${raw}`) : undefined))?.value;
  if (type.kind === "enum" && value === undefined)
    return type.members.get(raw.replace(/.*\./, "").toLowerCase())?.value;
  return typeof value === "number" && type.kind !== "real" && Number.isInteger(value) ? BigInt(value) : value;
}

export function shown(value: Value, type: Type): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  const member = type.kind === "enum" && [...type.members.values()].find((candidate) => candidate.value === value);
  if (member) return `${type.name}.${member.name}`;
  const plain = valueType(
    type.kind === "string" ? "STRING" : type.kind === "real" || type.kind === "time" ? type.name : "",
  );
  return plain ? formatValue(value, plain) : String(value);
}

export const isReadable = ({ life, type }: Place): boolean =>
  life === "live" && ["bool", "int", "real", "time", "string", "enum"].includes(type.kind);

/** The values within a cycle, worked out from those that were read after one. */
export class Present {
  /** What was needed but has not been read yet. */
  readonly missing = new Map<string, Place>();
  private readonly known = new Map<string, Value | undefined>();

  /** `readings` has null for a name that the controller refused. */
  constructor(
    readonly cycle: Cycle,
    readonly readings: ReadonlyMap<string, string | null>,
    private readonly forced: ReadonlySet<string>,
  ) {}

  isForced(place: Place): boolean {
    return this.forced.has(place.key) || (!!place.parent && this.isForced(place.parent));
  }

  live(place: Place): Value | undefined {
    const raw = this.readings.get(place.key);
    if (raw === undefined && isReadable(place)) this.missing.set(place.key, place);
    return typeof raw === "string" ? valueFrom(raw, place.type) : undefined;
  }

  readonly pin = (place: Place): Place | undefined => pinned(place, (index) => this.evaluate(index));

  evaluate(term: Term): Value | undefined {
    if (term.kind === "fixed" || term.kind === "opaque") return term.value;
    if (term.kind === "running") return this.evaluate(term.when);
    if (term.kind === "operation") return compute(term, term.operands.map(this.evaluate, this));
    const place = this.pin(term.place);
    return place && this.at(place, term.at);
  }

  /** The writers whose value a read may see, the latest first. Those of the cycle before come last. */
  seenFrom(place: Place, at: number): Write[] {
    const writers = this.cycle.writersOf(place);
    const earlier = writers.filter(({ order }) => order < at).reverse();
    const isRenewed = place.life === "call" || this.isForced(place) || this.cycle.isInput(place);
    return isRenewed ? earlier : [...earlier, ...writers.slice(earlier.length).reverse()];
  }

  at(place: Place, at: number): Value | undefined {
    const writers = this.cycle.writersOf(place);
    const before = writers.findLastIndex(({ order }) => order < at) + 1;
    // A force is applied between cycles, so within one the code's own write counts.
    const isFinal = at === END || (before === writers.length && !this.isForced(place));
    if (place.life === "live" && (before === 0 || isFinal)) return this.live(place);
    const key = `${place.key}@${before}`;
    if (this.known.has(key)) return this.known.get(key);
    this.known.set(key, undefined);
    const value = this.replay(place, at);
    this.known.set(key, value);
    return value;
  }

  private replay(place: Place, at: number): Value | undefined {
    const isLive = place.life === "live";
    for (const { guard, value, order } of this.seenFrom(place, at)) {
      if (isLive && order >= at) break;
      const runs = this.evaluate(guard);
      if (runs) return this.evaluate(value);
      if (runs === undefined && !isLive) return undefined;
    }
    return isLive ? this.live(place) : place.life === "call" ? initialValue(place) : undefined;
  }
}

/** What a variable of a call starts with. */
export function initialValue({ variable, type, parent }: Place): Value | undefined {
  if (variable?.implicit || variable?.section === "VAR_IN_OUT") return undefined;
  if (variable?.initial) return variable.initial.kind === "constant" ? variable.initial.value : undefined;
  if (parent?.variable?.initial) return undefined;
  if (type.kind === "enum") return type.initial;
  return { bool: false, int: 0n, time: 0n, real: 0, string: "" }[type.kind as string];
}
