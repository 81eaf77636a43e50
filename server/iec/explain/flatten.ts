import type { Application } from "../semantics/analysis.ts";
import type { Assignment, Call, Case, Expression, For, If, Statement } from "../semantics/bound.ts";
import { allVariables, findMember, type Pou, qualifiedName } from "../semantics/symbols.ts";
import { BOOL } from "../semantics/types.ts";
import type { Span } from "../syntax/ast.ts";
import { placeOf } from "./condition.ts";
import { Expressions, type Scope } from "./expressions.ts";
import {
  and,
  FALSE,
  type Frame,
  fixed,
  not,
  operation,
  or,
  type Place,
  type Running,
  type Site,
  select,
  type Term,
  TRUE,
} from "./terms.ts";

const MOST_TURNS = 256;
/** Past this many writes, loops are no longer unrolled; past twice as many, calls are no longer followed. */
const MANY_WRITES = 400_000;
const TIMER = /^L?(TON|TOF|TP)$/;

/** A RETURN, EXIT, CONTINUE or jump that is taken when the enclosing statements are entered and `when` holds. */
interface Departure {
  to: string;
  when: Term;
}

/** Lays an application out as one list of guarded assignments, in the order in which its tasks run them. */
export class Flattening extends Expressions {
  readonly visited = new Set<string>();
  /** The keys of the instances whose body is called. */
  readonly called = new Set<string>();
  /** Why code may run that is not in the list. */
  readonly gaps = new Set<string>();
  readonly timers: Running[] = [];
  private readonly stack: string[] = [];
  private frames = 0;

  constructor(private readonly application: Application) {
    super();
    for (const { name, task, calls } of application.tasks) {
      this.task = name;
      const why = `runs only on its event${task.event ? ` ${task.event}` : ""}`;
      const isCyclic = task.kind === "cyclic" || task.kind === "freewheeling";
      const event = task.event && placeOf(application.bindExpression(task.event).expression);
      const unsure: Term = { kind: "opaque", type: BOOL, name: `Task ${name}`, cause: "unknown", why };
      const signal = event && event.type.kind === "bool" ? this.read(event) : undefined;
      const guard = isCyclic ? TRUE : signal && task.kind === "status" ? signal : and(signal ?? TRUE, unsure);
      for (const { program } of calls) if (program) this.start(program, guard);
    }
    this.task = undefined;
    for (const symbol of application.symbols) {
      if (symbol.kind !== "program" || symbol.library || this.visited.has(symbol.path)) continue;
      const why = "no task calls this program";
      this.start(symbol, { kind: "opaque", type: BOOL, name: symbol.name, cause: "not_called", why, value: false });
    }
  }

  private start(pou: Pou, guard: Term): void {
    const body = this.application.body(pou);
    if (body) this.run({ frame: { id: ++this.frames, body, uses: [] }, guard });
  }

  private run(scope: Scope): void {
    const { pou, problem, statements } = scope.frame.body;
    let { guard } = scope;
    if (this.task) this.visited.add(pou.path);
    if (problem && statements.length === 0) this.gaps.add(`${qualifiedName(pou)}: ${problem.message}`);
    if (problem?.message.startsWith("SFC"))
      guard = and(
        guard,
        this.opaque({ start: 0, end: 0 }, scope, "is a chart, whose steps are not followed", pou.name),
      );
    this.stack.push(`${scope.frame.instance?.key} ${pou.path}`);
    this.block(statements, { ...scope, guard });
    this.stack.pop();
  }

  private block(statements: readonly Statement[], scope: Scope): Departure[] {
    let pending: Departure[] = [];
    let reached = TRUE;
    let inner = scope;
    for (const statement of statements) {
      const before = reached;
      if (statement.kind === "label") {
        for (const { to, when } of pending) if (to === `:${statement.label}`) reached = or(reached, when);
        pending = pending.filter(({ to }) => to !== `:${statement.label}`);
      } else if (reached !== FALSE) {
        for (const { to, when } of this.statement(statement, inner)) {
          pending.push({ to, when: and(before, when) });
          // A jump back repeats statements, after which these are reached all the same.
          const label = statements.find((other) => other.kind === "label" && `:${other.label}` === to);
          if (!label || label.start > statement.start) reached = and(reached, not(when));
        }
      }
      if (reached === before) continue;
      reached = this.held(reached, this.siteOf(statement, scope));
      inner = { ...scope, guard: and(scope.guard, reached) };
    }
    return pending;
  }

  private under(condition: Term, body: readonly Statement[], scope: Scope): Departure[] {
    const departures = this.block(body, { ...scope, guard: and(scope.guard, condition) });
    return departures.map(({ to, when }) => ({ to, when: and(condition, when) }));
  }

  private statement(statement: Statement, scope: Scope): Departure[] {
    switch (statement.kind) {
      case "assign":
        this.assign(statement, scope);
        return [];
      case "evaluate":
        this.term(statement.expression, scope);
        return [];
      case "if":
        return this.if(statement, scope);
      case "case":
        return this.case(statement, scope);
      case "for":
        return this.for(statement, scope);
      case "while":
      case "repeat":
        this.term(statement.kind === "while" ? statement.condition : statement.until, scope);
        return this.loop(statement, scope);
      case "try": {
        const caught = this.opaque(
          statement,
          scope,
          "runs after an exception, which cannot be seen from outside",
          "__CATCH",
        );
        return [
          ...this.block(statement.body, scope),
          ...this.under(caught, statement.catch ?? [], scope),
          ...this.block(statement.finally, scope),
        ];
      }
      case "label":
        return [];
      default:
        return [{ to: statement.kind === "jump" ? `:${statement.label}` : statement.kind, when: TRUE }];
    }
  }

  private if(statement: If, scope: Scope): Departure[] {
    const site = this.siteOf(statement, scope);
    let open = TRUE;
    // All conditions come first, since a branch that has run does not let later ones see its writes.
    const entries = statement.branches.map(({ condition }) => {
      const holds = this.held(this.term(condition, { ...scope, guard: and(scope.guard, open) }), site);
      const entry = and(open, holds);
      open = open === TRUE ? not(holds) : this.held(and(open, not(holds)), site);
      return entry;
    });
    return this.branches(statement, entries, open, scope);
  }

  private branches(statement: If | Case, entries: Term[], otherwise: Term, scope: Scope): Departure[] {
    const departures = statement.branches.flatMap(({ body }, at) => this.under(entries[at] as Term, body, scope));
    return [...departures, ...this.under(otherwise, statement.else, scope)];
  }

  private case(statement: Case, scope: Scope): Departure[] {
    const site = this.siteOf(statement, scope);
    const selector = this.term(statement.selector, scope);
    const compare = (operator: string, label: Expression) =>
      operation(operator, BOOL, selector, this.term(label, scope));
    const entries = statement.branches.map(({ labels }) => {
      const tests = labels.map(({ from, to }) =>
        to ? and(compare(">=", from), compare("<=", to)) : compare("=", from),
      );
      return this.held(tests.reduce(or, FALSE), site);
    });
    return this.branches(statement, entries, not(entries.reduce(or, FALSE)), scope);
  }

  private for(statement: For, scope: Scope): Departure[] {
    const counter = this.place(statement.counter, scope);
    const [from, to, by] = [statement.from, statement.to, statement.by].map((bound) => {
      const term = this.term(bound, scope);
      return term.kind === "fixed" ? Number(term.value) : Number.NaN;
    }) as [number, number, number];
    const turns = Math.floor((to - from) / by) + 1;
    if (!counter) return this.loop(statement, scope);
    const site = this.siteOf(statement.counter, scope);
    const changing = this.opaque(statement.counter, scope, "counts a loop, so it has many values in one cycle");
    const isUnrolled = turns <= MOST_TURNS && this.writes.length < MANY_WRITES;
    this.counters.set(counter.key, changing);
    const departures = isUnrolled ? [] : this.loop(statement, scope);
    for (let turn = 0, going = TRUE; isUnrolled && turn < turns; turn++) {
      this.counters.set(counter.key, fixed(BigInt(from + turn * by), counter.type));
      for (const departure of this.under(going, statement.body, scope)) {
        if (departure.to !== "continue") going = this.held(and(going, not(departure.when)), site);
        if (departure.to !== "continue" && departure.to !== "exit") departures.push(departure);
      }
    }
    this.counters.delete(counter.key);
    this.write(counter, changing, scope.guard, site);
    return departures;
  }

  private loop(statement: Span & { body: Statement[] }, scope: Scope): Departure[] {
    const header = scope.frame.body.source
      .slice(statement.start, statement.start + 60)
      .split("\n")[0]
      ?.trim();
    const turning = this.opaque(statement, scope, "is a loop whose turns cannot be seen from outside", header);
    return this.under(turning, statement.body, scope).filter(({ to }) => to !== "exit" && to !== "continue");
  }

  protected assign(node: Assignment, scope: Scope): Term {
    if (node.operator === "REF=") {
      this.expose(node.value, scope, "pointer");
      return TRUE;
    }
    const value = this.term(node.value, scope);
    const whenTrue = { ...scope, guard: and(scope.guard, value) };
    if (node.operator === ":=") this.store(node.target, value, node, scope);
    else this.store(node.target, node.operator === "S=" ? TRUE : FALSE, node, whenTrue);
    return value;
  }

  private store(target: Expression, value: Term, span: Span, scope: Scope): void {
    if (target.kind === "property" && target.property.set) {
      this.call({ ...target, kind: "call", callee: target.property.set, args: [] }, scope, value);
      return;
    }
    const place = this.place(target, scope);
    if (place) this.write(place, value, scope.guard, this.siteOf(span, scope));
    else if (target.kind === "bits") this.expose(target.target, scope, "pointer");
  }

  /** `assigned` is what a Set accessor gets. */
  protected call(node: Call, scope: Scope, assigned?: Term): Term {
    const instance = node.instance && this.place(node.instance, scope);
    const callee = node.virtual && instance ? dispatched(node.callee, instance) : node.callee;
    const body = this.application.body(callee);
    const site = this.siteOf(node, scope);
    const isIndirect = node.instance !== undefined && (!instance || instance.type.kind === "interface");
    const isEndless = this.stack.includes(`${instance?.key} ${callee.path}`) || this.writes.length > 2 * MANY_WRITES;
    if (isEndless) this.gaps.add(`${qualifiedName(callee)}: it calls itself, or the cycle is too long to follow`);
    const frame: Frame = { id: ++this.frames, body: body ?? scope.frame.body, instance, uses: [] };
    // An action works on the temporary variables of the body that calls it.
    if (callee.kind === "action" && instance?.key === scope.frame.instance?.key) frame.id = scope.frame.id;

    const inputs: Term[] = [];
    for (const argument of node.args) {
      if (argument.kind === "output") continue;
      const pin = this.variable(argument.pin, frame);
      const referred = argument.kind === "reference" ? this.place(argument.value, scope) : undefined;
      if (referred) this.aliases.set(pin.key, referred);
      if (referred && (isIndirect || !body || argument.pin.type.kind === "any"))
        this.expose(argument.value, scope, isIndirect ? "pointer" : "library");
      if (referred) continue;
      this.aliases.delete(pin.key);
      inputs.push(this.term(argument.value, scope));
      const guard = pin.life === "call" ? TRUE : scope.guard;
      if (!isIndirect) this.write(pin, inputs.at(-1) as Term, guard, this.siteOf(argument.value, scope));
    }
    if (callee.library && callee.kind === "function" && body) return operation(callee.name, node.type, ...inputs);
    const result = "result" in callee && callee.result ? this.variable(callee.result, frame) : undefined;
    if (result && assigned) this.write(result, assigned, TRUE, site);
    if (instance && callee.kind === "function_block") this.called.add(instance.key);

    const why = isIndirect ? "is called through an interface or pointer" : "runs code that is not visible";
    const name = node.instance ? (instance?.name ?? qualifiedName(callee)) : callee.name;
    const unseen = (isIndirect || isEndless || !body) && this.opaque(node, scope, why, name);
    if (unseen) {
      const outputs = isIndirect ? [] : allVariables(callee).filter(({ section }) => section === "VAR_OUTPUT");
      for (const pin of outputs)
        this.write(this.variable(pin, frame), { ...unseen, type: pin.type }, scope.guard, site);
    } else if (instance && callee.library && TIMER.test(callee.name)) this.timer(instance, callee, scope.guard, site);
    else this.run({ frame, guard: scope.guard, site: callee.library ? site : undefined });
    for (const argument of node.args) {
      if (argument.kind !== "output") continue;
      const value = isIndirect && unseen ? unseen : this.read(this.variable(argument.pin, frame), site);
      this.store(argument.target, value, argument.target, scope);
    }
    return unseen || (result ? this.read(result, site) : TRUE);
  }

  /** A timer's code reads the clock, so it is described by its pins. */
  private timer(timer: Place, block: Pou, guard: Term, site: Site): void {
    const pins = allVariables(block).map((pin) => select(timer, `.${pin.name}`, pin.type, pin));
    const pin = (name: string) => pins.find(({ variable }) => variable?.name === name) as Place;
    const [input, output] = [this.read(pin("IN"), site), this.read(pin("Q"), site)];
    const [elapsed, preset] = [this.read(pin("ET")), this.read(pin("PT"), site)];
    const runningIf = (counts: Term, when: Term): Term => {
      const running: Running = { kind: "running", type: BOOL, timer, when, counts, elapsed, preset };
      this.timers.push(running);
      return running;
    };
    const describe = (q: Term, runsOut: Term, rests: Term) => {
      this.write(pin("Q"), q, guard, site);
      this.write(pin("ET"), preset, and(guard, runsOut), site);
      this.write(pin("ET"), fixed(0n, elapsed.type), and(guard, rests), site);
    };
    if (block.name.endsWith("TON")) {
      const done = and(input, not(runningIf(input, and(input, not(output)))));
      describe(done, done, not(input));
    } else if (block.name.endsWith("TOF")) {
      const delays = this.held(and(not(input), output), site);
      const running = runningIf(delays, and(not(input), output));
      describe(or(input, running), and(delays, not(running)), input);
    } else {
      const before: Place = { ...pin("M"), life: "hidden" };
      const starts = and(input, not(this.read(before)));
      const pulses = this.held(or(starts, output), site);
      const running = runningIf(pulses, output);
      const q = or(and(starts, not(output)), running);
      describe(q, and(pulses, not(running)), and(not(input), not(running)));
      this.write(before, input, guard, site);
    }
  }
}

/** The method or accessor that this instance really has. */
function dispatched(callee: Pou, { type }: Place): Pou {
  if (type.kind !== "function_block") return callee;
  if (callee.kind === "function_block") return type;
  const [property = "", accessor = ""] = callee.path.split("/").slice(-2);
  const member = findMember(type, callee.kind === "accessor" ? property : callee.name);
  if (member?.kind === "property") return (/^get$/i.test(accessor) ? member.get : member.set) ?? callee;
  return member && member.kind !== "variable" ? member : callee;
}
