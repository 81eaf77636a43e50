import type { Cycle, Place } from "../cycle/index.ts";
import type { Value } from "../semantics/bound.ts";
import type { Snapshot } from "../sim/snapshots.ts";
import { landmarksBefore } from "./landmarks.ts";
import { type News, Novelty, type Trait } from "./novelty.ts";
import type { Sampler } from "./samples.ts";
import type { Lever, Schedule, ScheduleStep } from "./schedule.ts";
import type { System } from "./system.ts";
import { MOST_WATCHED, type Watch } from "./watch.ts";

/** For all snapshots together. Each also counts for the objects around it. */
const MOST_BYTES = 150_000_000;
const BYTES_AROUND = 1500;
const MOST_PER_TRAIT = 200;
const TRIES_EACH = 12;
const FAR = 5;
const SHORTER = 0.8;
const FARTHER = 1.05;

/** A run so far. Runs that start alike share their beginning. */
export interface Trail {
  before: Trail | undefined;
  step: ScheduleStep;
  /** A measure of how long it is to repeat and to tell. */
  length: number;
  /** Whether the new version runs, or there is only one. */
  isNewActive: boolean;
}

export function scheduleOf(trail: Trail | undefined): Schedule {
  const steps: ScheduleStep[] = [];
  for (let part = trail; part; part = part.before) steps.push(part.step);
  return steps.reverse();
}

/** Where a run has got to, kept so that others can go on from there. */
export interface Position {
  trail: Trail | undefined;
  /** The inputs that were set on the way. */
  held: ReadonlyMap<Lever, Value>;
  snapshot: Snapshot;
}

interface Way {
  positions: Position[];
  shortest: Position;
  /** The one at which the rest of the machine has got farthest, and how far. */
  farthest: Position;
  progress: number;
  trait: Trait;
  isMinor: boolean;
  tries: number;
  /** The higher, the less often it is tried. */
  price: number;
}

/** An input whose value was seen to decide what becomes of a watched variable. */
export interface Influence {
  lever: Lever;
  variable: number;
  value: Value;
  cycles: number;
}

/**
 * The states of a new kind that runs have reached. Going on from each in turn takes random runs deep into a sequence, one
 * step after the other, where no single run would get. All searches on the same machines share it.
 */
export class Frontier {
  readonly novelty: Novelty;
  readonly influences = new Map<string, Influence>();
  /** For each switch, how often a change of it alone was tried, and how often that threw the machine back. */
  readonly setbacks = new Map<Lever, { tried: number; harmed: number }>();
  /** How many traits runs have shown, without the classes of numbers. */
  traits = 0;
  /** Of all runs so far, in cycles. */
  effort = 0;
  /** The part of it since anything new was found. */
  idle = 0;
  /** For each watched variable, how far it is from the goals. */
  distances: number[] = [];
  /** In cycles, on each kind of run. */
  readonly spent = new Map<object, number>();
  private readonly ways = new Map<Trait, Way>();
  private readonly all: Way[] = [];
  /** Those on which the versions differ in a number. */
  private readonly gaps: Way[] = [];
  /** Those with a new pair of traits that have not had their tries yet. */
  private readonly pending: Position[] = [];
  private onParting: (() => void) | undefined;
  /** By name, how far each variable is from the goals. */
  private inputs = new Map<string, number>();
  private bytes = 0;

  constructor(
    readonly watch: Watch,
    { nodes }: System,
  ) {
    this.novelty = new Novelty(
      watch,
      nodes.flatMap(({ type, value }) => (type.kind === "int" && value !== undefined ? Number(value) : [])),
    );
  }

  /**
   * Prefers the states that say something about the goals, or about what they are computed from. Until the versions have
   * parted, only the `origins` count, which are the variables in which they can part first.
   */
  aimAt(cycle: Cycle, outputs: Place[], origins: Place[] = []): void {
    const parted = new Set([...this.novelty.differed].map((index) => this.watch.variables[index]?.cell));
    const isEarly = parted.size === 0 && origins.length > 0;
    const goals = isEarly ? origins : [...outputs, ...origins.filter((cell) => !parted.has(cell))];
    this.onParting = isEarly ? () => this.aimAt(cycle, outputs, origins) : undefined;
    const { landmarks: distances, inputs } = landmarksBefore(cycle, goals, MOST_WATCHED);
    this.inputs = inputs;
    this.distances = this.watch.variables.map(({ cell }) => Math.min((cell && distances.get(cell)) ?? FAR, FAR));
    for (const way of this.all) way.price = this.priceOf(way);
  }

  distanceOf({ name }: Lever): number {
    return this.inputs.get(name) ?? Number.POSITIVE_INFINITY;
  }

  private priceOf({ trait, isMinor }: Way): number {
    const distance = this.distances[trait.variable] ?? FAR;
    return (isMinor ? 24 : 1) * (trait.isDifference ? 1 : 2) * 1.5 ** distance;
  }

  /** Keeps the position at the end of `trail` if it is of a new kind, or a far shorter way to a known one. */
  keep({ fresh, changed, combined }: News, { length }: Trail, take: () => Position): void {
    const joined: Way[] = [];
    const shortened: Way[] = [];
    const advanced: Way[] = [];
    for (const trait of fresh) if (trait.row >= 0 && this.all.length > 0) trait.depth = Math.log2(1 + length / 16);
    const progress = changed.length > 0 ? this.novelty.progress() : 0;
    for (const trait of changed) {
      const way = this.ways.get(trait);
      if (way && length < SHORTER * (way.shortest.trail?.length ?? 0)) shortened.push(way);
      if (way && progress > FARTHER * way.progress) advanced.push(way);
      if (way && way.positions.length < MOST_PER_TRAIT && combined.includes(trait)) joined.push(way);
    }
    if (fresh.length + joined.length + shortened.length + advanced.length === 0 || this.bytes > MOST_BYTES) return;
    const position = take();
    this.bytes += position.snapshot.size + BYTES_AROUND;
    if (combined.length > 0) this.pending.push(position);
    for (const { positions } of joined) positions.push(position);
    for (const way of shortened) way.shortest = position;
    for (const way of advanced) [way.farthest, way.progress] = [position, progress];
    for (const trait of fresh) {
      const isMinor = trait.row < 0 || !position.trail?.isNewActive;
      const way = {
        positions: [position],
        shortest: position,
        farthest: position,
        progress,
        trait,
        isMinor,
        tries: 1,
        price: 0,
      };
      way.price = this.priceOf(way);
      this.ways.set(trait, way);
      this.all.push(way);
      if (!isMinor) this.traits++;
      if (trait.isDifference && trait.variable >= this.watch.discrete) this.gaps.push(way);
    }
    if (this.novelty.differed.size > 0) this.onParting?.();
  }

  /** Up to `most` of those at which the versions differ, with each kind of difference among the first. */
  partedPositions(most: number): Position[] {
    const ways = this.all.filter(({ trait }) => trait.isDifference);
    return [...new Set([...ways.map(({ shortest }) => shortest), ...ways.flatMap(({ positions }) => positions)])].slice(
      0,
      most,
    );
  }

  /** One at which the versions differ in a number, mostly near the goals. */
  withGap(sampler: Sampler): Position | undefined {
    if (this.gaps.length === 0) return undefined;
    const distanceOf = ({ trait }: Way) => this.distances[trait.variable] ?? FAR;
    const some = Array.from({ length: 6 }, () => sampler.pick(this.gaps));
    return sampler.pick(some.reduce((a, b) => (distanceOf(b) < distanceOf(a) ? b : a)).positions);
  }

  /** Mostly one with the trait that was gone on from least. Going deep makes for longer examples. */
  next(sampler: Sampler, mayGoDeep: boolean): Position | undefined {
    const { pending } = this;
    // Each new pair of traits gets a few tries of its own, the newest first.
    if (mayGoDeep && pending.length > 0 && sampler.below(2) === 0) {
      const index = pending.length - 1 - sampler.below(Math.min(pending.length, 8));
      return sampler.below(TRIES_EACH) === 0 ? pending.splice(index, 1)[0] : pending[index];
    }
    let least = this.all[0];
    for (const way of this.all) if (way.tries * way.price <= (least as Way).tries * (least as Way).price) least = way;
    if (!least) return undefined;
    least.tries++;
    const kind = sampler.below(3);
    if (kind < 2) return kind === 0 ? least.shortest : least.farthest;
    const [one, other] = [sampler.pick(least.positions), sampler.pick(least.positions)];
    return (one.trail?.length ?? 0) < (other.trail?.length ?? 0) ? one : other;
  }
}
