import type { Value } from "../semantics/bound.ts";
import { BOOL } from "../semantics/types.ts";
import { initialValue, type Present, shown } from "./present.ts";
import { type Finding, isSettable } from "./roots.ts";
import {
  and,
  compute,
  hasBit,
  not,
  type Operation,
  or,
  type Place,
  type Read,
  type Running,
  select,
  type Term,
  type Write,
} from "./terms.ts";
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
import { Writers } from "./writers.ts";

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
    if (followed.length === 1 && COMPARISONS.has(operator)) return followed.flat();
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
      const isSum = writer.value.kind === "operation" && writer.value.type.kind !== "bool";
      const counts = runs === false && isSum && this.present.cycle.isFedBack(writer);
      const giving = counts ? MET : this.need(writer.value, goal);
      const ways = giving.length > 0 ? bothOf(bothOf(clear, this.need(writer.guard, YES)), giving) : [];
      for (const way of ways) found.push({ way: counts ? { ...way, counts } : way, writer });
      if (giving !== MET || runs) clear = bothOf(clear, this.need(writer.guard, NO));
      if (clear.length === 0) break;
    }
    for (const way of bothOf(clear, otherwise)) found.push({ way });
    const best = anyOf(found.map(({ way }) => way));
    return best.map((way) => found.find((entry) => entry.way === way) ?? { way });
  }

  private lasting(subject: Subject, read: Read, goal: Goal, value: Value | undefined): Way[] {
    const { present, trail } = this;
    const { place } = subject;
    const end = (finding: Finding) =>
      rootWay({ ...subject, ...finding, ...(isSettable(finding) && { needs: goal.value, wanted: goal }) });
    if (value === undefined && typeof present.readings.get(place.key) !== "string")
      return end({ cause: "unknown", remark: "cannot be read from the controller" });
    const writers = new Writers(present, place, read.at, value);
    const outside = writers.outside();
    if (outside) return end(outside);
    if (new Set(trail).size >= MOST_LEVELS && !trail.includes(place.key))
      return end({ cause: "unknown", remark: "is where this answer stops; explain it next" });

    if (typeof value === "bigint" && (writers.active ?? writers.all[0])?.bit !== undefined) {
      const ways = this.bits(place, read, goal, value, writers.all);
      if (ways.length > 0) return ways.map((way) => ({ ...way, steps: [{ ...subject, steps: way.steps }] }));
    }
    const unfollowed = writers.unfollowed(trail.length === 0);
    if (unfollowed) return end(unfollowed);

    trail.push(place.key);
    const found = this.through(writers.all, goal, []).filter(({ way }) => way.roots.size > 0);
    trail.pop();
    if (found.length === 0) return end(writers.deadEnd(goal));
    const open = found.filter(({ way }) => !isDeadEnd(way));
    return (open.length > 0 ? open : found).map(({ way, writer }) => {
      const before = typeof value === "bigint" && way.steps.find(({ key }) => key === place.key);
      // Of a sequence, only the next transition is waited for now.
      if (before) return { ...way, steps: [before], roots: rootsBelow(before), later: (way.later ?? 0) + 1 };
      const step = { ...subject, ...writers.remark(writer, goal), written: writer?.site, steps: way.steps };
      return { ...way, length: (way.length ?? 0) + 1, steps: [step] };
    });
  }

  /** A word that is written bit by bit, such as one of faults. */
  private bits(word: Place, read: Read, goal: Goal, value: bigint, writers: readonly Write[]): Way[] {
    const offsets = [...new Set(writers.flatMap(({ bit }) => bit ?? []))];
    const works = (flipped: number[]) => goal.accepts(flipped.reduce((sum, bit) => sum ^ (1n << BigInt(bit)), value));
    const flip = (bit: number) =>
      this.need({ ...read, type: BOOL, place: select(word, `.${bit}`, BOOL) }, exactly(!hasBit(value, bit)));
    const single = offsets.filter((bit) => works([bit]));
    if (single.length > 0) return anyOf(single.flatMap(flip));
    const wanted = typeof goal.value === "bigint" ? goal.value : 0n;
    let needed = offsets.filter((bit) => hasBit(value, bit) !== hasBit(wanted, bit));
    if (!works(needed)) return [];
    for (const bit of needed)
      if (works(needed.filter((other) => other !== bit))) needed = needed.filter((other) => other !== bit);
    return needed.map(flip).reduce(bothOf);
  }
}
