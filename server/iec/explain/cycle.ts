import { addTo } from "../../common/groups.ts";
import type { Application, Mapping } from "../semantics/analysis.ts";
import { BOOL, DINT } from "../semantics/types.ts";
import { placeOf } from "./condition.ts";
import type { Exposure } from "./expressions.ts";
import { Flattening } from "./flatten.ts";
import {
  and,
  bitOf,
  fixed,
  graft,
  operation,
  type Place,
  pinned,
  readsIn,
  type Term,
  TRUE,
  type Write,
} from "./terms.ts";

type Pin = (place: Place) => Place | undefined;

const cycles = new WeakMap<Application, Cycle>();

/** What an application does in one cycle, by the variable that is written. */
export class Cycle {
  readonly flat: Flattening;
  private readonly byRoot = new Map<string, Write[]>();
  private readonly byKey = new Map<string, Write[]>();
  private readonly channels = new Map<string, Mapping>();

  static of(application: Application): Cycle {
    const cycle = cycles.get(application) ?? new Cycle(application);
    cycles.set(application, cycle);
    return cycle;
  }

  private constructor(readonly application: Application) {
    this.flat = new Flattening(application);
    for (const write of this.flat.writes) addTo(this.byRoot, write.target.root, write);
    for (const mapping of application.mappings) {
      const keys = [placeOf(mapping.target)?.key, mapping.channel.address?.toLowerCase()];
      for (const key of keys) if (key) this.channels.set(key, mapping);
    }
  }

  /** In the order of the cycle. A write to the whole, or through an open index, becomes one to this very place. */
  writersOf(place: Place): Write[] {
    let writers = this.byKey.get(place.key);
    writers ??= (this.byRoot.get(place.root) ?? []).flatMap((write) => narrowed(write, place) ?? []);
    this.byKey.set(place.key, writers);
    return writers;
  }

  exposuresOf(place: Place): Exposure[] {
    return this.flat.exposures.filter((exposure) => overlap(exposure.place, place) !== undefined);
  }

  /** The channel that the place, or a whole that it is part of, is mapped to. */
  mappingOf(place: Place): Mapping | undefined {
    const own = this.channels.get(place.key) ?? this.channels.get(place.variable?.address?.text.toLowerCase() ?? "");
    return own ?? (place.parent && this.mappingOf(place.parent));
  }

  isInput(place: Place): boolean {
    if (place.root.startsWith("%i") || place.variable?.address?.area === "I") return true;
    return this.mappingOf(place)?.channel.direction === "input" || (!!place.parent && this.isInput(place.parent));
  }

  /** The places that `starts` depend on, nearest first, as long as `goesOn` agrees. */
  *cone(starts: Iterable<Place>, goesOn: (place: Place) => boolean, pin?: Pin): Generator<Place> {
    const found = new Map([...starts].map((place) => [place.key, place]));
    for (const place of found.values()) {
      yield place;
      if (!goesOn(place)) continue;
      for (const next of this.sourcesOf(place, pin)) if (!found.has(next.key)) found.set(next.key, next);
    }
  }

  /** The lasting variables that a term rests on. */
  restsOn(term: Term): Set<string> {
    const starts = readsIn(term).map(({ place }) => place);
    const places = [...this.cone(starts, ({ life }) => life !== "live")];
    return new Set(places.filter(({ life }) => life === "live").map(({ key }) => key));
  }

  isFedBack({ value, target }: Write): boolean {
    return this.restsOn(value).has(target.key);
  }

  /** What the writers of a place read, less the elements whose open index `pin` does not fill in. */
  sourcesOf(place: Place, pin: Pin = (open) => pinned(open, () => undefined)): Place[] {
    const reads = this.writersOf(place).flatMap(({ value, guard }) => readsIn(guard, readsIn(value)));
    return reads.flatMap((read) => pin(read.place) ?? []);
  }
}

/** When one of the two is part of the other; undefined if never. Only `open` may have open indexes. */
function overlap(open: Place, place: Place): Term | undefined {
  if (open.root !== place.root) return undefined;
  let condition = TRUE;
  for (const [depth, selector] of open.selectors.entries()) {
    const other = place.selectors[depth];
    if (typeof other !== "string") break;
    if (typeof selector === "string") {
      if (selector !== other) return undefined;
      continue;
    }
    for (const [at, index] of other.slice(1, -1).split(",").entries())
      condition = and(condition, operation("=", BOOL, selector[at] ?? TRUE, fixed(BigInt(index), DINT)));
  }
  return condition;
}

function narrowed(write: Write, place: Place): Write | undefined {
  const condition = overlap(write.target, place);
  if (!condition) return undefined;
  const isPartial = write.target.selectors.length > place.selectors.length;
  const bit = isPartial && place.type.kind === "int" ? bitOf(write.target) : undefined;
  const value = isPartial ? mergedInto(place, write, bit) : partOf(write, place);
  return { ...write, target: place, value, guard: and(write.guard, condition), bit };
}

/** What the whole is after a write to a part of it. */
function mergedInto(whole: Place, { value, order, site }: Write, bit: number | undefined): Term {
  const { type, name } = whole;
  if (bit === undefined) return { kind: "opaque", type, name, cause: "computed", why: "is written in parts", site };
  return operation("WITH_BIT", type, { kind: "read", type, place: whole, at: order }, fixed(BigInt(bit), DINT), value);
}

/** What a part is after a write to the whole. */
function partOf({ target, value }: Write, part: Place): Term {
  const { type } = part;
  const depth = target.selectors.length;
  if (depth === part.selectors.length) return value;
  if (value.kind === "read") return { ...value, type, place: graft(part, depth, value.place) };
  if (value.kind === "opaque") return { ...value, type };
  const bit = bitOf(part);
  return operation(bit === undefined ? "PART" : "BIT", type, value, fixed(BigInt(bit ?? 0), DINT));
}
