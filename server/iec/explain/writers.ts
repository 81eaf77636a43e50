import type { Value } from "../semantics/bound.ts";
import { END, type Present, shown } from "./present.ts";
import { type Finding, outsideRoot } from "./roots.ts";
import { type Place, TRUE, type Write } from "./terms.ts";
import type { Cause, Goal, Step } from "./way.ts";

type Remark = Pick<Step, "remark" | "sites" | "memory">;

function finding(cause: Cause, remark: string, ...writes: Write[]): Finding {
  return { cause, remark, sites: writes.map(({ site }) => site) };
}

/** Judges the assignments to one lasting variable, as one of its uses sees them just now. */
export class Writers {
  /** The latest first. */
  readonly all: Write[];
  /** The latest that runs, or may. */
  readonly active: Write | undefined;
  private readonly isCertain: boolean;
  /** What `active` assigns, if it certainly runs. */
  private readonly given: Value | undefined;

  /** `at` is where in the cycle it is used, and `value` what it has there. */
  constructor(
    private readonly present: Present,
    private readonly place: Place,
    private readonly at: number,
    private readonly value: Value | undefined,
  ) {
    this.all = present.seenFrom(place, at);
    const active = this.all.find(({ guard }) => present.evaluate(guard) !== false);
    this.active = active;
    this.isCertain = active !== undefined && present.evaluate(active.guard) === true;
    this.given = active && this.isCertain ? present.evaluate(active.value) : undefined;
  }

  /** Where the value comes from, if no code decides it. */
  outside(): Finding | undefined {
    const { present, place, active } = this;
    const isForced = present.isForced(place);
    const isGiven = active ? isForced && this.at === END : isForced || present.cycle.isInput(place);
    return this.all.length === 0 || isGiven ? outsideRoot(present, place, this.given) : undefined;
  }

  /** Why the search should not go on into the code. `isAsked`: the question is about this very variable. */
  unfollowed(isAsked: boolean): Finding | undefined {
    const { place, active, given, value } = this;
    if (!active) return undefined;
    if (place.type.kind === "bool" || place.type.kind === "enum") {
      if (given === undefined || value === undefined || given === value) return undefined;
      const others = "an HMI, a pointer or another task writes it too, or it changed while being read";
      return finding("unknown", `@ gives ${shown(given, place.type)}, so ${others}`, active);
    }
    const sources = this.present.cycle.restsOn(active.value);
    const isCopy = active.value.kind === "read" && active.value.place.life === "live";
    const isWide = sources.size > 1 && !isAsked && !isCopy;
    return sources.has(place.key) || isWide ? finding("computed", "computed at @", active) : undefined;
  }

  /** Why nothing leads to the goal. */
  deadEnd(goal: Goal): Finding {
    const { all, active, value } = this;
    if (active) {
      const overruled = this.overruled(goal);
      if (overruled) return finding("code", "@ always overwrites what @ gives", active, overruled);
      if (this.isSealed()) return finding("latch", "holds itself at @, and nothing releases it", active);
      const undone = all.find((writer) => writer.value.kind === "fixed" && goal.accepts(writer.value.value));
      if (undone) return finding("code", "@ keeps it so, and would undo what @ gives", active, undone);
      if (active.order < this.at || active.value.kind !== "fixed")
        return finding("code", "fixed by the code at @", active);
    }
    const setter = all.find((writer) => this.present.evaluate(writer.value) === value) ?? (all[0] as Write);
    if (value === true) return finding("latch", "set at @, and no code resets it", setter);
    if (value === false)
      return finding("outside", "the code only clears it, at @, so an HMI or another client must set it", setter);
    return finding("state", "no code leads from this value to one that would do; see @", setter);
  }

  /** What to say of the variable on a way that leads through `writer`. */
  remark(writer: Write | undefined, goal: Goal): Remark {
    const remark: Remark = this.isSealed()
      ? { remark: "holds itself (seal-in)", memory: "latch" }
      : writer
        ? this.standingOf(writer, goal)
        : {};
    if (!this.present.isForced(this.place)) return remark;
    return { ...remark, remark: "forced, but the code overwrites that within each cycle" };
  }

  private standingOf(writer: Write, goal: Goal): Remark {
    const { active, value } = this;
    const overruled = this.overruled(goal);
    if (active && overruled)
      return { remark: "the last write wins: @ overwrites @", sites: [active.site, overruled.site] };
    if (this.present.evaluate(writer.guard) !== false) return {};
    const next = writer.value.kind === "fixed" ? shown(writer.value.value, writer.target.type) : undefined;
    const waits = next ? `does not run, and would give ${next}` : "does not run";
    if (active) return { remark: `${waits}; the present value is from @`, sites: [active.site] };
    const setter = this.all.find((other) => other.value.kind === "fixed" && other.value.value === value);
    if (value === true && setter)
      return { remark: "latched at @; this reset does not run", sites: [setter.site], memory: "latch" };
    if (typeof value === "bigint" && next) return { remark: `${next} would follow here`, memory: "state" };
    return { remark: waits };
  }

  /** A writer that runs and would do, but comes before the one that wins. */
  private overruled(goal: Goal): Write | undefined {
    const { present, active } = this;
    return this.all.find((writer) => {
      const value = writer !== active && present.evaluate(writer.guard) ? present.evaluate(writer.value) : undefined;
      return value !== undefined && goal.accepts(value);
    });
  }

  private isSealed(): boolean {
    const { place, active } = this;
    const isTimer = !!place.variable?.library && place.variable.name === "Q";
    if (!active || !this.isCertain || this.value !== true || isTimer) return false;
    const isRenewed = this.all.some(({ guard, value }) => guard === TRUE && value.kind === "fixed");
    return !isRenewed && this.present.cycle.isFedBack(active);
  }
}
