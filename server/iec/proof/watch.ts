import type { Place } from "../cycle/index.ts";
import type { Type } from "../semantics/types.ts";
import type { Gauge } from "../sim/gauge.ts";
import { cellsBehind } from "./outputs.ts";
import { isPlain } from "./roles.ts";
import type { Runner } from "./runner.ts";
import type { Model } from "./version.ts";

/** Reading more would slow a search down further than it would guide it. */
const MOST_WATCHED = 600;

export interface Watched {
  /** What each version calls it. */
  names: string[];
  type: Type;
}

/** The numbers in a buffer all tell the same. */
const isFurtherNumber = ({ position = 0, type }: Place): boolean => position > 1 && type.kind === "real";

/** The lasting variables that the code computes on the way to `cells`, the nearest first. */
export function cellsToWatch({ cycle }: Model, cells: Place[]): Place[] {
  const all = new Set([...cells, ...cellsBehind(cycle, cells)]);
  return [...all].filter((cell) => isPlain(cell) && !isFurtherNumber(cell) && cycle.writersOf(cell).length > 0);
}

/** The variables by which a search sees how far a run has got, in each version of the code. */
export class Watch {
  /** The flags and enums come first. */
  readonly variables: Watched[];
  readonly discrete: number;
  /** For each version, as last read. NaN for a variable that it does not have. */
  readonly values: Float64Array[];
  private readonly flags: Gauge[];
  private readonly numbers: Gauge[];

  /** `wanted` has the most telling ones first. */
  constructor(runners: Runner[], wanted: Watched[]) {
    const some = wanted.filter(({ type }) => type.kind !== "string").slice(0, MOST_WATCHED);
    const isDiscrete = ({ type }: Watched) => type.kind === "bool" || type.kind === "enum";
    const [flags, numbers] = [some.filter(isDiscrete), some.filter((one) => !isDiscrete(one))];
    const gauges = (variables: Watched[]) =>
      runners.map((runner, version) => runner.gauge(variables.map(({ names }) => names[version] as string)));
    [this.variables, this.discrete] = [[...flags, ...numbers], flags.length];
    [this.flags, this.numbers] = [gauges(flags), gauges(numbers)];
    this.values = runners.map(() => new Float64Array(some.length));
  }

  /** Whether a flag or an enum has changed since the last look. It is cheap enough for every cycle. */
  hasSwitched(): boolean {
    let switched = false;
    for (const gauge of this.flags) switched = gauge.read() || switched;
    return switched;
  }

  read(): void {
    for (const [version, values] of this.values.entries()) {
      const [flags, numbers] = [this.flags[version] as Gauge, this.numbers[version] as Gauge];
      flags.read();
      numbers.read();
      values.set(flags.values);
      values.set(numbers.values, this.discrete);
    }
  }
}
