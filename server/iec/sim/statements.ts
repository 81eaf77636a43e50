import type { Case, Expression, For, Statement, Try } from "../semantics/bound.ts";
import { UDINT } from "../semantics/types.ts";
import type { Span } from "../syntax/ast.ts";
import { convert } from "./conversions.ts";
import { assignment, assignTo, codeOf, conditionOf } from "./expressions.ts";
import { inlinedCall } from "./inlining.ts";
import { DEPTH, FUEL, STACK, Stop, WATCHDOG_PASSES } from "./memory.ts";
import { load, type Place, placeOf, scalarFor, settled, store } from "./places.ts";
import { type Code, convertScalar, literal, wrapped } from "./scalars.ts";
import { staysUnchanged } from "./tree.ts";
import type { Fault } from "./types.ts";
import { Refusal, type Unit } from "./unit.ts";

/** Where EXIT, CONTINUE and JMP lead. */
interface Targets {
  loop?: string;
  /** The code that jumps to each label. */
  labels: ReadonlyMap<string, string>;
}

/** A loop reports to the watchdog once in this many passes, and counts in a register meanwhile. */
const BATCH = 256;
const WATCHDOG = `The watchdog tripped: over ${WATCHDOG_PASSES.toLocaleString("en")} loop passes in one cycle.`;

/** What `__CATCH` catches, with its `__SYSTEM.ExceptionCode`. */
const EXCEPTION_CODES: Partial<Record<Fault["code"], number>> = {
  bad_pointer: 0x51,
  division_by_zero: 0x102,
  bad_index: 0x101,
};

export function statementsOf(unit: Unit, statements: Statement[], outer: Targets = { labels: new Map() }): string {
  const marks = statements.filter((statement) => statement.kind === "label");
  if (marks.length === 0) return statements.map((statement) => counted(unit, statement, outer)).join("");
  const [loop, entry] = [unit.label(), unit.temporary()];
  const jumps = marks.map(({ label }, index): [string, string] => [label, `${entry}=${index + 1};continue ${loop};`]);
  const targets = { ...outer, labels: new Map([...outer.labels, ...jumps]) };
  const cases = statements.map((it) =>
    it.kind === "label" ? `case ${marks.indexOf(it) + 1}:` : counted(unit, it, targets),
  );
  return `${entry}=0;${loop}:for(;;){switch(${entry}){case 0:${cases.join("")}}break;}\n`;
}

function counted(unit: Unit, statement: Statement, targets: Targets): string {
  const { counters } = unit.compilation;
  if (counters && !counters.has(statement)) counters.set(statement, counters.size);
  const code = unit.scoped(() => unit.guard(statement, () => generate(unit, statement, targets)));
  return `${counters ? `COVERED[${counters.get(statement)}]=1;` : ""}${code};\n`;
}

function generate(unit: Unit, statement: Statement, targets: Targets): string {
  const block = (statements: Statement[]) => `{${statementsOf(unit, statements, targets)}}`;
  switch (statement.kind) {
    case "assign":
      return assignment(unit, statement);
    case "evaluate":
      return inlinedCall(unit, statement.expression) ?? codeOf(unit, statement.expression);
    case "if": {
      const branches = statement.branches.map(
        ({ condition, body }) => `if(${conditionOf(unit, condition)})${block(body)}`,
      );
      return [...branches, ...(statement.else.length > 0 ? [block(statement.else)] : [])].join("else ");
    }
    case "case":
      return caseOf(unit, statement, block);
    case "for":
      return forLoop(unit, statement, targets);
    case "while": {
      const condition = conditionOf(unit, statement.condition);
      return watched(unit, statement, targets, (body) => `while(${condition}){${body}}`);
    }
    case "repeat": {
      const condition = conditionOf(unit, statement.until);
      return watched(unit, statement, targets, (body) => `do{${body}}while(!${condition});`);
    }
    case "return":
      return "break body";
    case "exit":
    case "continue":
      if (!targets.loop) throw new Refusal(`${statement.kind.toUpperCase()} stands outside a loop.`);
      return `${statement.kind === "exit" ? "break" : "continue"} ${targets.loop}`;
    case "jump": {
      const jump = targets.labels.get(statement.label);
      if (!jump) throw new Refusal("The simulator cannot jump into an IF, a CASE or a loop.");
      return `if(--R[${FUEL}]<0)${unit.trap("watchdog", statement, WATCHDOG)};${jump}`;
    }
    case "label":
      return "";
    case "try":
      return tryBlock(unit, statement, block);
  }
}

function caseOf(unit: Unit, statement: Case, block: (statements: Statement[]) => string): string {
  const selector = unit.temporary();
  const start = `${selector}=${codeOf(unit, statement.selector)}`;
  const value = (expression: Expression) => codeOf(unit, expression);
  if (statement.branches.every(({ labels }) => labels.every(({ to }) => !to))) {
    const cases = statement.branches.map(
      ({ labels, body }) => `${labels.map(({ from }) => `case ${value(from)}:`).join("")}${block(body)}break;`,
    );
    return `switch(${start}){${cases.join("")}default:${block(statement.else)}}`;
  }
  const branches = statement.branches.map(({ labels, body }) => {
    const tests = labels.map(({ from, to }) =>
      to ? `${selector}>=${value(from)}&&${selector}<=${value(to)}` : `${selector}===${value(from)}`,
    );
    return `if(${tests.join("||")})${block(body)}`;
  });
  return `${start};${[...branches, block(statement.else)].join("else ")}`;
}

/** A loop under the watchdog. One that ends gets leeway, so that the blame falls on the endless one around it. */
function watched(
  unit: Unit,
  loop: Span & { body: Statement[] },
  outer: Targets,
  shape: (body: string) => string,
): string {
  const [label, passes] = [unit.label(), unit.temporary()];
  const trap = unit.trap("watchdog", loop, WATCHDOG);
  const tick = `if((${passes}=${passes}+1&${BATCH - 1})===0&&(R[${FUEL}]-=${BATCH})<0)${trap};`;
  const body = tick + statementsOf(unit, loop.body, { ...outer, loop: label });
  return `${passes}=0;${label}:${shape(body)}if((R[${FUEL}]-=${passes})<${-WATCHDOG_PASSES})${trap}`;
}

function forLoop(unit: Unit, statement: For, targets: Targets): string {
  const { counter, from, to, by, body } = statement;
  const [setup, home] = settled(unit, placeOf(unit, counter));
  const [scalar, stepScalar] = [scalarFor(counter.type), scalarFor(by.type)];
  const first = codeOf(unit, from);
  // A counter that nothing else can write is read from a register, and only written to its memory.
  const variable = counter.kind === "variable" ? counter.variable : undefined;
  const isCached =
    variable && home.kind === "memory" && staysUnchanged(variable, [body, to, by], unit.compilation.application);
  const place: Place = isCached ? { kind: "local", type: counter.type, name: unit.temporary() } : home;
  const before = variable && unit.locals.get(variable);
  if (isCached) unit.locals.set(variable, place);
  try {
    const put = (value: Code) => store(unit, place, value) + (isCached ? `,${store(unit, home, load(place))}` : "");
    const [now, last, step] = [
      convertScalar(load(place), scalar, scalarFor(to.type)),
      codeOf(unit, to),
      codeOf(unit, by),
    ];
    const [up, down] = [`${now}<=${last}`, `${now}>=${last}`];
    const isDown = by.kind === "constant" && Number(by.value) < 0;
    const goesOn = by.kind === "constant" ? (isDown ? down : up) : `${step}<${literal(0, stepScalar)}?${down}:${up}`;
    const next = put(wrapped(`${load(place)}+${convertScalar(step, stepScalar, scalar)}`, scalar));
    const loop = watched(unit, statement, targets, (code) => `for(;${goesOn};${next}){${code}}`);
    return `${[...setup, put(first)]};${loop}`;
  } finally {
    if (isCached && before) unit.locals.set(variable, before);
    else if (isCached) unit.locals.delete(variable);
  }
}

function tryBlock(unit: Unit, statement: Try, block: (statements: Statement[]) => string): string {
  const [stack, depth, code] = [unit.temporary(), unit.temporary(), unit.temporary()];
  const classify = (_: unknown, error: unknown): number => {
    const known = error instanceof Stop && EXCEPTION_CODES[error.fault.code];
    if (!known) throw error;
    return known;
  };
  const { exception } = statement;
  const report = exception ? assignTo(unit, exception, convert(unit, code, UDINT, exception.type)) : "";
  const unwind = `${code}=${unit.compilation.hook(classify, "error")};R[${STACK}]=${stack};R[${DEPTH}]=${depth};${report};`;
  const attempt = `try${block(statement.body)}catch(error){${unwind}${block(statement.catch ?? [])}}`;
  return `${stack}=R[${STACK}];${depth}=R[${DEPTH}];${attempt}finally${block(statement.finally)}`;
}
