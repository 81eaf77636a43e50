import type { Cycle } from "./cycle.ts";
import { isReadable, Present } from "./present.ts";
import type { Place } from "./terms.ts";

/** How many values beyond those that are needed go into one read, in the hope that no other has to follow. */
const READ_AHEAD = 400;

/** The controller's own text for each name, or null where it has none. */
export type ReadValues = (names: string[]) => Promise<readonly (string | null)[]>;

/** What one question has read from the controller. Each variable keeps its first value. */
export class Readings {
  requests = 0;
  private readonly texts = new Map<string, string | null>();

  constructor(
    private readonly cycle: Cycle,
    private readonly forced: ReadonlySet<string>,
    private readonly readValues: ReadValues,
  ) {}

  /** Reads these and, with `ahead`, what they depend on. */
  async add(wanted: Place[], ahead: boolean): Promise<Present> {
    await this.read(ahead ? this.withSources(wanted) : wanted);
    return new Present(this.cycle, this.texts, this.forced);
  }

  /** The keys of those that have changed since they were first read. */
  lookAgain(places: Place[]): Promise<Set<string>> {
    return this.read([...new Map(places.filter(isReadable).map((place) => [place.key, place])).values()]);
  }

  private async read(places: Place[]): Promise<Set<string>> {
    const values = await this.readValues(places.map(({ name }) => name));
    const changed = new Set<string>();
    this.requests++;
    for (const [at, { key }] of places.entries()) {
      const text = values[at] ?? null;
      if (!this.texts.has(key)) this.texts.set(key, text);
      else if (this.texts.get(key) !== text) changed.add(key);
    }
    return changed;
  }

  private withSources(wanted: Place[]): Place[] {
    const isNew = ({ key }: Place) => !this.texts.has(key);
    const batch: Place[] = [];
    for (const place of this.cycle.cone(wanted, isNew)) {
      if (isReadable(place) && isNew(place)) batch.push(place);
      if (batch.length >= wanted.length + READ_AHEAD) break;
    }
    return batch;
  }
}
