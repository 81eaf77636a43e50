import type { Value } from "../semantics/bound.ts";
import { BOOL } from "../semantics/types.ts";
import { END, initialValue, type Present, shown } from "./present.ts";
import { isSettable, outsideRoot } from "./roots.ts";
import type { Running, Site, Term, Write } from "./terms.ts";
import { and, compute, not, type Operation, or, type Place, type Read, readsIn, select, TRUE } from "./terms.ts";
import {
  anyOf,
  bothOf,
  exactly,
  type Goal,
  isDeadEnd,
  MET,
  otherThan,
  rootsBelow,
  rootWay,
  type Step,
  stepsBelow,
  type Way,
} from "./way.ts";

const MOST_LEVELS = 40;
const COMPARISONS = new Set(["=", "<>", "<", ">", "<=", ">="]);
const [YES, NO] = [exactly(true), exactly(false)];

type Subject = Omit<Step, "steps"> & { place: Place };

/** Marks the ways that change the very variable which the satisfied half of a condition consists of. */
function beside(satisfied: Term, ways: Way[]): Way[] {
  const read = satisfied.kind === "operation" && satisfied.operator === "NOT" ? satisfied.operands[0] : satisfied;
  if (read?.kind !== "read" || read.place.life !== "live") return ways;
  const changesIt = (way: Way) => stepsBelow(way.steps).some(({ key }) => key === read.place.key);
  return ways.map((way) => (changesIt(way) ? { ...way, undoes: true } : way));
}

/** Works backwards from a value to the ways in which it could become another. What is satisfied drops out. */
export class Search {
  private readonly found = new Map<string, Way[]>();
  /** The variables on the way here. */
  private readonly trail: string[] = [];

  constructor(private readonly present: Present) {}

  need(term: Term, goal: Goal): Way[] {
    const value = this.present.evaluate(term);
    if (value !== undefined && goal.accepts(value)) return MET;
    switch (term.kind) {
      case "fixed": {
        const { name } = term;
        const remark = "a constant";
        return name ? rootWay({ key: name, name, value: shown(term.value, term.type), cause: "code", remark }) : [];
      }
      case "opaque":
        return rootWay({ key: `?${term.name}`, name: term.name, cause: term.cause, remark: term.why, used: term.site });
      case "running":
        return goal.value === false ? this.timer(term) : [];
      case "read":
        return this.variable(term, goal, value);
      case "operation":
        return this.operation(term, goal);
    }
  }

  private timer({ timer, elapsed, preset }: Running): Way[] {
    const [past, whole] = [elapsed, preset].map(({ place }) => {
      const value = this.present.live(place);
      return value === undefined ? "?" : shown(value, place.type);
    });
    const remark = `still running, ${past} of ${whole}`;
    return rootWay({ key: timer.key, name: timer.name, cause: "timer", needs: false, remark });
  }

  private operation(term: Operation, goal: Goal): Way[] {
    const { operator, operands, type } = term;
    const [a, b, c] = operands as [Term, Term, Term];
    const values = operands.map((operand) => this.present.evaluate(operand));
    if (operator === "SEL")
      return anyOf([...bothOf(this.need(a, NO), this.need(b, goal)), ...bothOf(this.need(a, YES), this.need(c, goal))]);
    if (type.kind === "bool" && typeof goal.value === "boolean") {
      if (operator === "NOT") return this.need(a, exactly(!goal.value));
      if (operator === "AND" || operator === "OR") {
        if ((operator === "AND") !== goal.value) return anyOf([...this.need(a, goal), ...this.need(b, goal)]);
        const first = this.need(a, goal);
        const second = first.length > 0 ? this.need(b, goal) : [];
        return bothOf(second === MET ? beside(b, first) : first, first === MET ? beside(a, second) : second);
      }
      if (a.type.kind === "bool" && ["XOR", "<>", "="].includes(operator)) {
        const differs = or(and(a, not(b)), and(not(a), b));
        return this.need(operator === "=" ? not(differs) : differs, goal);
      }
    }
    const alone = (at: number): Way[] => {
      const operand = operands[at] as Term;
      const result = (value: Value) => compute(term, values.with(at, value));
      const accepts = (value: Value) => result(value) !== undefined && goal.accepts(result(value) as Value);
      const same = operator === "CONVERT" ? goal.value : values[1 - at];
      const isOnly = operator === "CONVERT" || (operator === "=" ? goal.value : operator === "<>" && !goal.value);
      if (isOnly && typeof same === typeof values[at] && same !== undefined && accepts(same))
        return this.need(operand, exactly(same));
      const id = `${operator}${values.with(at, "_")}${goal.id}`.slice(0, 200);
      return this.need(operand, compute(term, values) === undefined ? otherThan(values[at]) : { id, accepts });
    };
    const open = [...operands.keys()].filter((at) => operands[at]?.kind !== "fixed");
    if (open.length === 1) return alone(open[0] as number);
    // No single operand of a sum, or side of a comparison with a limit, is more to blame than another.
    const parts = open.map((at) =>
      COMPARISONS.has(operator) ? alone(at) : this.need(operands[at] as Term, otherThan(values[at])),
    );
    const leading = parts.filter((ways) => !ways.every(isDeadEnd));
    const followed = leading.length > 0 ? leading : parts.filter((ways) => ways.length > 0);
    if (followed.length === 0) return [];
    return followed.reduce(bothOf).map((way) => ({
      ...way,
      roots: new Map([...way.roots].map(([key, root]) => [key, { ...root, needs: undefined }])),
    }));
  }

  private variable(read: Read, goal: Goal, value: Value | undefined): Way[] {
    const place = this.present.pin(read.place);
    if (!place) {
      const { key, name } = read.place;
      return rootWay({ key, name, cause: "unknown", remark: "has an index that is not known", used: read.site });
    }
    const writers = this.present.seenFrom(place, read.at);
    const memo = `${place.key}@${writers[0]?.order}${goal.id}`;
    let ways = this.found.get(memo);
    if (!ways) {
      // A value that needs itself is no way out of a loop.
      this.found.set(memo, []);
      const text = value === undefined ? undefined : shown(value, place.type);
      const subject = { key: place.key, name: place.name, place, value: text };
      ways = place.life === "live" ? this.lasting(subject, read, goal, value) : this.passing(subject, read, goal);
      this.found.set(memo, ways);
    }
    if (place.life !== "live") return ways;
    return ways.map((way) => ({ ...way, steps: way.steps.map((step) => ({ ...step, used: read.site })) }));
  }

  /** A wire, a condition or a function's variable is no step of its own. */
  private passing(subject: Subject, read: Read, goal: Goal): Way[] {
    const { place } = subject;
    const writers = this.present.seenFrom(place, read.at);
    const initial = place.life === "call" ? initialValue(place) : undefined;
    if (writers.length === 0 && initial === undefined) {
      const name = place.variable?.implicit ? "A box's output" : place.name;
      return rootWay({ ...subject, name, cause: "unknown", remark: "cannot be read", used: read.site });
    }
    const ways = this.through(writers, goal, initial !== undefined && goal.accepts(initial) ? MET : []);
    const isMemory = place.type.kind === "bool" && (writers[0]?.order ?? 0) >= read.at;
    return ways.map(({ way }) => (isMemory ? { ...way, edge: true } : way));
  }

  /** The last writer wins: one of them must run and give the value, and none after it. */
  private through(writers: readonly Write[], goal: Goal, otherwise: Way[]): { way: Way; writer?: Write }[] {
    const found: { way: Way; writer?: Write }[] = [];
    let clear = MET;
    for (const writer of writers) {
      const runs = this.present.evaluate(writer.guard);
      const isStep = runs === false && writer.value.kind === "operation" && this.isFedBack(writer);
      const giving = isStep && writer.value.type.kind !== "bool" ? MET : this.need(writer.value, goal);
      const ways = giving.length > 0 ? bothOf(bothOf(clear, this.need(writer.guard, YES)), giving) : [];
      for (const way of ways) found.push({ way, writer });
      if (giving !== MET || runs) clear = bothOf(clear, this.need(writer.guard, NO));
      if (clear.length === 0) break;
    }
    for (const way of bothOf(clear, otherwise)) found.push({ way });
    const best = anyOf(found.map(({ way }) => way));
    return best.map((way) => found.find((entry) => entry.way === way) ?? { way });
  }

  /** The lasting variables that a term rests on. */
  private restsOn(term: Term): Set<string> {
    const starts = readsIn(term).map(({ place }) => place);
    const places = [...this.present.cycle.cone(starts, ({ life }) => life !== "live")];
    return new Set(places.filter(({ life }) => life === "live").map(({ key }) => key));
  }

  private isFedBack({ value, target }: Write): boolean {
    return this.restsOn(value).has(target.key);
  }

  private lasting(subject: Subject, read: Read, goal: Goal, value: Value | undefined): Way[] {
    const { present } = this;
    const { place } = subject;
    const end = (cause: Step["cause"], remark: string, ...sites: Site[]) =>
      rootWay({ ...subject, cause, remark, sites });
    if (value === undefined && typeof present.readings.get(place.key) !== "string")
      return end("unknown", "cannot be read from the controller");
    const writers = present.seenFrom(place, read.at);
    const active = writers.find(({ guard }) => present.evaluate(guard) !== false);
    const isCertain = active && present.evaluate(active.guard) === true;
    const given = isCertain ? present.evaluate(active.value) : undefined;
    const isOutside = present.isForced(place) || present.cycle.isInput(place);
    if (writers.length === 0 || (isOutside && (!active || (read.at === END && present.isForced(place))))) {
      const finding = outsideRoot(present, place, given);
      return rootWay({ ...subject, ...finding, needs: isSettable(finding) ? goal.value : undefined });
    }
    if (new Set(this.trail).size >= MOST_LEVELS && !this.trail.includes(place.key))
      return end("unknown", "is where this answer stops; explain it next");

    if (typeof value === "bigint" && (active ?? writers[0])?.bit !== undefined) {
      const ways = this.bits(place, read, goal, value, writers);
      if (ways.length > 0) return ways.map((way) => ({ ...way, steps: [{ ...subject, steps: way.steps }] }));
    }

    const isNumber = place.type.kind !== "bool" && place.type.kind !== "enum";
    if (active && isNumber && active.value.kind !== "fixed" && active.value.kind !== "opaque") {
      const sources = this.restsOn(active.value);
      const isCopy = active.value.kind === "read" && active.value.place.life === "live";
      const isWide = sources.size > 1 && this.trail.length > 0 && !isCopy;
      if (sources.has(place.key) || isWide) return end("computed", "computed at @", active.site);
    }
    if (active && given !== undefined && value !== undefined && given !== value && !isNumber) {
      const others = "an HMI, a pointer or another task writes it too, or it changed while being read";
      return end("unknown", `@ gives ${shown(given, place.type)}, so ${others}`, active.site);
    }

    this.trail.push(place.key);
    const found = this.through(writers, goal, []).filter(({ way }) => way.roots.size > 0);
    this.trail.pop();
    const isTimer = !!place.variable?.library && place.variable.name === "Q";
    const isSealed =
      !!isCertain &&
      value === true &&
      !isTimer &&
      this.isFedBack(active) &&
      !writers.some((one) => one.guard === TRUE && one.value.kind === "fixed");
    if (found.length === 0) {
      const [last] = writers as [Write];
      const overruled = this.overruled(writers, active, goal);
      if (active && overruled) return end("code", "@ always overwrites what @ gives", active.site, overruled.site);
      if (isSealed) return end("latch", "holds itself at @, and nothing releases it", active.site);
      const undone = writers.find((writer) => writer.value.kind === "fixed" && goal.accepts(writer.value.value));
      if (active && undone) return end("code", "@ keeps it so, and would undo what @ gives", active.site, undone.site);
      if (active && (active.order < read.at || active.value.kind !== "fixed"))
        return end("code", "fixed by the code at @", active.site);
      const setter = writers.find((writer) => present.evaluate(writer.value) === value) ?? last;
      if (value === true) return end("latch", "set at @, and no code resets it", setter.site);
      if (value !== false)
        return end("state", "no code leads from this value to one that would do; see @", setter.site);
      const remark = "the code only clears it, at @, so an HMI or another client must set it";
      return rootWay({ ...subject, cause: "outside", remark, sites: [setter.site], needs: goal.value });
    }
    const hasOpenWay = found.some(({ way }) => !isDeadEnd(way));
    return found
      .filter(({ way }) => !hasOpenWay || !isDeadEnd(way))
      .map(({ way, writer }) => {
        const before = typeof value === "bigint" && way.steps.find(({ key }) => key === place.key);
        // Of a sequence, only the next transition is waited for now.
        if (before) return { ...way, steps: [before], roots: rootsBelow(before), later: (way.later ?? 0) + 1 };
        const remark = this.remark(writers, active, writer, goal, value);
        if (isSealed) Object.assign(remark, { remark: "holds itself (seal-in)", memory: "latch" });
        if (present.isForced(place)) remark.remark = "forced, but the code overwrites that within each cycle";
        return {
          ...way,
          length: (way.length ?? 0) + 1,
          steps: [{ ...subject, ...remark, written: writer?.site, steps: way.steps }],
        };
      });
  }

  /** A word that is written bit by bit, such as one of faults. */
  private bits(word: Place, read: Read, goal: Goal, value: bigint, writers: readonly Write[]): Way[] {
    const offsets = [...new Set(writers.flatMap(({ bit }) => bit ?? []))];
    const works = (flipped: number[]) => goal.accepts(flipped.reduce((sum, bit) => sum ^ (1n << BigInt(bit)), value));
    const isSet = (bit: number, within = value) => ((within >> BigInt(bit)) & 1n) === 1n;
    const flip = (bit: number) =>
      this.need({ ...read, type: BOOL, place: select(word, `.${bit}`, BOOL) }, exactly(!isSet(bit)));
    const single = offsets.filter((bit) => works([bit]));
    if (single.length > 0) return anyOf(single.flatMap(flip));
    const wanted = typeof goal.value === "bigint" ? goal.value : 0n;
    let needed = offsets.filter((bit) => isSet(bit) !== isSet(bit, wanted));
    if (!works(needed)) return [];
    for (const bit of needed)
      if (works(needed.filter((other) => other !== bit))) needed = needed.filter((other) => other !== bit);
    return needed.map(flip).reduce(bothOf);
  }

  /** A writer that runs and would do, but comes before the one that wins. */
  private overruled(writers: readonly Write[], active: Write | undefined, goal: Goal): Write | undefined {
    return writers.find((writer) => {
      const value =
        writer !== active && this.present.evaluate(writer.guard) ? this.present.evaluate(writer.value) : undefined;
      return value !== undefined && goal.accepts(value);
    });
  }

  private remark(
    writers: readonly Write[],
    active: Write | undefined,
    writer: Write | undefined,
    goal: Goal,
    value: Value | undefined,
  ): Pick<Step, "remark" | "sites" | "memory"> {
    if (!writer) return {};
    const overruled = this.overruled(writers, active, goal);
    if (active && overruled)
      return { remark: "the last write wins: @ overwrites @", sites: [active.site, overruled.site] };
    if (this.present.evaluate(writer.guard) !== false) return {};
    const next = writer.value.kind === "fixed" ? shown(writer.value.value, writer.target.type) : undefined;
    const waits = next ? `does not run, and would give ${next}` : "does not run";
    const setter = writers.find((other) => other.value.kind === "fixed" && other.value.value === value);
    if (active) return { remark: `${waits}; the present value is from @`, sites: [active.site] };
    if (value === true && setter)
      return { remark: "latched at @; this reset does not run", sites: [setter.site], memory: "latch" };
    return typeof value === "bigint" && next
      ? { remark: `${next} would follow here`, memory: "state" }
      : { remark: waits };
  }
}
