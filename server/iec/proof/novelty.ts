import type { Watch } from "./watch.ts";

/** Only this many traits are looked at in pairs. Their table takes 4 MB. */
const MOST_PAIRED = 2048;
/** For each variable: its value, whether the versions differ in it, by how much, and a whole number's other value. */
const SLOTS = 4;
const NONE = -1;
const ALONE = 0x7fff;

/** Something that holds of one variable, such as "the step is 20" or "the versions differ in it". */
export interface Trait {
  /** Its place among the watched variables. */
  variable: number;
  isDifference: boolean;
  /** Its row in the table of pairs, where it has one. */
  row: number;
  /** How hard it was to reach. */
  depth: number;
}

export interface News {
  /** The traits that no run has shown before. */
  fresh: Trait[];
  /** Those that the last look did not show, and those of them that are new beside another. */
  changed: Trait[];
  combined: Trait[];
}

/** A few classes for all numbers: the sign, and every second power of two. */
function magnitudeOf(value: number): number {
  const size = Math.abs(value);
  if (!(size > 0)) return 0;
  const steps =
    size < 1
      ? Math.max(1, 6 - ((33 - Math.clz32(Math.min(1 / size, 2 ** 30))) >> 2))
      : 7 + ((32 - Math.clz32(Math.min(size, 2 ** 30))) >> 1);
  return value < 0 ? 32 + steps : steps;
}

/**
 * Tells whether a machine is in a state of a new kind: one with a trait, or with a pair of traits, that no run has shown
 * before. Pairs matter since a sequence often needs one part to wait in a step while another gets somewhere.
 */
export class Novelty {
  /** The watched variables in which the versions have differed. */
  readonly differed = new Set<number>();
  /** For each slot: what it showed at the last look, as a number and as a trait, and all traits that it has shown. */
  private readonly keys: Int32Array;
  private readonly traits: (Trait | undefined)[];
  private readonly known: Map<number, Trait>[];
  private readonly pairs = new Uint8Array(MOST_PAIRED * MOST_PAIRED);
  private readonly rows = new Int32Array(MOST_PAIRED);
  private readonly marks: Map<number, number>;
  /** The values at the last look, of one version after the other. */
  private readonly seen: Float64Array;
  private wasAlone: boolean | undefined;
  private fresh: Trait[] = [];
  private changed: Trait[] = [];
  private paired = 0;

  /** `numbers` are those that the code names. A whole number counts as itself only there, since it may be a counter. */
  constructor(
    private readonly watch: Watch,
    numbers: number[],
  ) {
    const slots = SLOTS * watch.variables.length;
    this.known = Array.from({ length: slots }, () => new Map());
    this.seen = new Float64Array(2 * watch.variables.length);
    this.keys = new Int32Array(slots).fill(NONE);
    this.traits = this.known.map(() => undefined);
    const marks = [...new Set([0, 1, 2, 3, ...numbers])].slice(0, 1000);
    this.marks = new Map(marks.map((mark, index) => [mark, 64 + index]));
  }

  /** `isAlone` says that the new version has not taken over yet. */
  observe(isAlone: boolean): News {
    this.look(isAlone);
    const { fresh, changed } = this;
    return { fresh, changed, combined: changed.length > 0 ? this.newlyPaired(changed) : changed };
  }

  /** Enough for a state that was observed before. */
  look(isAlone: boolean): void {
    const { watch, keys, seen } = this;
    watch.read();
    const old = watch.values[0] as Float64Array;
    const now = watch.values.at(-1) as Float64Array;
    const count = old.length;
    const looksAgain = isAlone !== this.wasAlone;
    [this.fresh, this.changed, this.wasAlone] = [[], [], isAlone];
    for (let index = 0, slot = 0; index < count; index++, slot += SLOTS) {
      const a = old[index] as number;
      const b = now[index] as number;
      if (a === seen[index] && b === seen[count + index] && !looksAgain) continue;
      seen[index] = a;
      seen[count + index] = b;
      const differs = !isAlone && (a < b || a > b);
      if (index < watch.discrete) {
        this.note(slot, ((a & 0x3fff) << 15) | (isAlone ? ALONE : b & 0x3fff), differs, !isAlone);
        continue;
      }
      const value = Number.isNaN(a) ? b : a;
      const isWhole = watch.variables[index]?.type.kind === "int";
      const mark = isWhole ? this.marks.get(value) : undefined;
      this.note(
        slot,
        ((mark ?? magnitudeOf(value)) << 15) | (isAlone ? ALONE : 0),
        false,
        mark !== undefined && !isAlone,
      );
      if (!differs && keys[slot + 1] === NONE) continue;
      this.note(slot + 1, differs ? Number(a < b) : NONE, true, true);
      this.note(slot + 2, differs ? magnitudeOf(b - a) : NONE, true, false);
      if (isWhole) this.note(slot + 3, (differs && this.marks.get(b)) || NONE, true, true);
    }
  }

  /** How far the machine had got at the last look, in all its parts together. */
  progress(): number {
    let sum = 0;
    for (const trait of this.traits) if (trait) sum += trait.depth;
    return sum;
  }

  private note(slot: number, key: number, isDifference: boolean, isPaired: boolean): void {
    if (key === this.keys[slot]) return;
    this.keys[slot] = key;
    const known = this.known[slot] as Map<number, Trait>;
    let trait = known.get(key);
    if (!trait && key !== NONE) {
      const row = isPaired && this.paired < MOST_PAIRED ? this.paired++ : NONE;
      trait = { variable: Math.floor(slot / SLOTS), isDifference, row, depth: 0 };
      known.set(key, trait);
      this.fresh.push(trait);
      if (isDifference) this.differed.add(trait.variable);
    }
    this.traits[slot] = trait;
    if (trait && trait.row !== NONE) this.changed.push(trait);
  }

  private newlyPaired(changed: Trait[]): Trait[] {
    const { pairs, rows } = this;
    let count = 0;
    for (const trait of this.traits) if (trait && trait.row !== NONE) rows[count++] = trait.row;
    return changed.filter(({ row }) => {
      let isNew = false;
      for (let index = 0; index < count; index++) {
        const other = rows[index] as number;
        if (pairs[row * MOST_PAIRED + other]) continue;
        pairs[row * MOST_PAIRED + other] = pairs[other * MOST_PAIRED + row] = 1;
        isNew = true;
      }
      return isNew;
    });
  }
}
