import { groupedBy } from "../../common/groups.ts";
import type { Place } from "../cycle/index.ts";
import type { Type } from "../semantics/types.ts";
import type { Gauge } from "../sim/gauge.ts";
import type { Runner } from "./runner.ts";

/** Reading more would slow a search down further than it would guide it. */
export const MOST_WATCHED = 600;

export interface Watched {
  /** What each version calls it. */
  names: string[];
  type: Type;
  /** In the last version, if that has it. */
  cell?: Place;
}

function hasChanged(gauges: Gauge[]): boolean {
  let changed = false;
  for (const gauge of gauges) changed = gauge.read() || changed;
  return changed;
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
    const byName = groupedBy(wanted, ({ names }) => String(names));
    const some = [...byName.values()]
      .map(([first]) => first as Watched)
      .filter(({ type }) => type.kind !== "string")
      .slice(0, MOST_WATCHED);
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
    return hasChanged(this.flags);
  }

  /** The same for the numbers. */
  hasMoved(): boolean {
    return hasChanged(this.numbers);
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
