import type { Application } from "../semantics/analysis.ts";
import type { Assignment, Body, Call, Case, Expression, Statement } from "../semantics/bound.ts";
import { type Pou, routinesIn, type Variable } from "../semantics/symbols.ts";
import { BOOL } from "../semantics/types.ts";
import { walkBound } from "../semantics/walk.ts";
import type { CodeSpan, Condition } from "./model.ts";
import { bare, isWire } from "./spelling.ts";

/** Past this many calls in one block, its own methods are no longer followed from where they are called. */
const MOST_CALLS = 2000;

/** A branch that code stands in. `outer` is the one around it. */
export type Branch = { outer: Branch | undefined } & (
  | ({ kind: "if" } & Condition)
  /** `labels` is undefined in the ELSE. */
  | { kind: "case"; statement: Case; labels: Case["branches"][number]["labels"] | undefined; body: Body }
);

export interface BranchedAssignment {
  operator: Assignment["operator"];
  target: Expression;
  /** Where a method assigns one of its inputs, this is what the call has passed, and `at` is the call. */
  value: Expression;
  within: Branch | undefined;
  at: CodeSpan;
}

/** The assignments and branches of a block's body, methods and actions. */
export interface BlockCode {
  owner: Pou;
  assignments: BranchedAssignment[];
  branches: Branch[];
}

interface Surroundings {
  body: Body;
  within: Branch | undefined;
  /** What the inputs of a method, and the wires of a drawing, stand for. */
  bound: Map<Variable, { value: Expression; at?: CodeSpan }>;
  callers: readonly Pou[];
}

export type Bodies = Pick<Application, "body">;

const known = new WeakMap<Application, BlockCode[]>();

/** The project's own code by block. A call of the block's own method or action counts as the code that it runs. */
export function codeByBlock(application: Application): BlockCode[] {
  const blocks =
    known.get(application) ??
    application.symbols.flatMap((symbol) =>
      !symbol.library && (symbol.kind === "program" || symbol.kind === "function_block" || symbol.kind === "function")
        ? codeOfBlock(application, symbol)
        : [],
    );
  known.set(application, blocks);
  return blocks;
}

export const codeOfBlock = (bodies: Bodies, owner: Pou): BlockCode => new BlockReader(bodies, owner).read();

/** The block itself, and its methods, actions, transitions and accessors. */
export const routinesOf = (owner: Pou): Pou[] => [owner, ...routinesIn(owner)];

const isOwnCall = ({ callee, instance }: Call, owner: Pou): boolean =>
  (callee.kind === "method" || callee.kind === "action") &&
  (instance ? bare(instance).kind === "self" : callee.owner === owner);

class BlockReader {
  private readonly assignments: BranchedAssignment[] = [];
  private readonly branches: Branch[] = [];
  private readonly visited = new Set<Pou>();
  private calls = 0;

  constructor(
    private readonly application: Bodies,
    private readonly owner: Pou,
  ) {}

  read(): BlockCode {
    const routines = routinesOf(this.owner);
    const called = new Set<Pou>();
    for (const routine of routines.length > 1 ? routines : [])
      walkBound(this.statementsOf(routine), (node) => {
        if (node.kind === "call" && isOwnCall(node, this.owner)) called.add(node.callee);
      });
    // What the block calls itself comes last, by when it has been seen from its callers.
    for (const routine of [...routines.filter((one) => !called.has(one)), ...routines])
      if (!this.visited.has(routine)) this.enter(routine, { within: undefined, bound: new Map(), callers: [] });
    return { owner: this.owner, assignments: this.assignments, branches: this.branches };
  }

  /** The statements of a chart are generated, so its actions are read by themselves. */
  private statementsOf(pou: Pou): readonly Statement[] {
    const body = this.application.body(pou);
    return body && !body.chart ? body.statements : [];
  }

  private enter(pou: Pou, around: Omit<Surroundings, "body">): void {
    const body = this.application.body(pou);
    this.visited.add(pou);
    if (body) this.block(this.statementsOf(pou), { ...around, body, callers: [...around.callers, pou] });
  }

  private block(statements: readonly Statement[], around: Surroundings): void {
    const { body } = around;
    const under = (inner: readonly Statement[], within: Branch | undefined) => {
      if (within && within !== around.within) this.branches.push(within);
      this.block(inner, { ...around, within });
    };
    for (const statement of statements) {
      if (statement.kind === "assign") this.assignment(statement, around);
      else if (statement.kind === "evaluate") this.callsIn(statement.expression, around);
      else if (statement.kind === "if") {
        let otherwise = around.within;
        for (const { condition, body: inner } of statement.branches) {
          this.callsIn(condition, around);
          const expression = wired(condition, around);
          under(inner, { kind: "if", expression, holds: true, body, outer: around.within });
          otherwise = { kind: "if", expression, holds: false, body, outer: otherwise };
        }
        if (statement.else.length > 0) under(statement.else, otherwise);
      } else if (statement.kind === "case") {
        for (const { labels, body: inner } of [...statement.branches, { labels: undefined, body: statement.else }])
          under(inner, { kind: "case", statement, labels, body, outer: around.within });
      } else if ("body" in statement) this.block(statement.body, around);
    }
  }

  private assignment(node: Assignment, around: Surroundings): void {
    const { operator, target, start, end } = node;
    this.callsIn(node.value, around);
    const source = bare(node.value);
    if (source.kind === "assign") this.assignment(source, around);
    const value = wired(source.kind === "assign" ? source.value : source, around);
    if (target.kind === "variable" && isWire(target.variable)) {
      around.bound.set(target.variable, { value });
      return;
    }
    const passedAt = source.kind === "variable" ? around.bound.get(source.variable)?.at : undefined;
    const at = passedAt ?? { body: around.body, start, end };
    const choice = bare(value);
    if (choice.kind !== "builtin" || choice.name !== "SEL" || operator !== ":=") {
      this.assignments.push({ operator, target, value, within: around.within, at });
      return;
    }
    const [expression, ...values] = choice.args as [Expression, Expression, Expression];
    for (const [index, chosen] of values.entries()) {
      const within: Branch = { kind: "if", expression, holds: index === 1, body: around.body, outer: around.within };
      this.assignments.push({ operator, target, value: chosen, within, at });
    }
  }

  private callsIn(expression: Expression, around: Surroundings): void {
    walkBound([expression], (node) => {
      if (node.kind === "call") wireOutputs(node, around);
      if (node.kind !== "call" || !isOwnCall(node, this.owner)) return;
      if (around.callers.includes(node.callee) || ++this.calls > MOST_CALLS) return;
      const bound: Surroundings["bound"] = new Map();
      for (const argument of node.args) {
        if (argument.kind !== "input") continue;
        const value = bare(wired(argument.value, around));
        if (value.kind === "constant")
          bound.set(argument.pin, { value, at: { body: around.body, start: node.start, end: node.end } });
      }
      this.enter(node.callee, { ...around, bound });
    });
  }
}

/** A wire that leaves a box stands for that box's pin. */
function wireOutputs({ instance, args }: Call, { bound }: Surroundings): void {
  for (const argument of args) {
    if (!instance || argument.kind !== "output" || argument.target.kind !== "variable") continue;
    const { pin, target } = argument;
    const value: Expression = {
      kind: "member",
      target: instance,
      variable: pin,
      type: pin.type,
      start: instance.start,
      end: instance.end,
    };
    if (isWire(target.variable)) bound.set(target.variable, { value });
  }
}

/** The expression with what its wires and constant inputs stand for. */
function wired(node: Expression, around: Surroundings): Expression {
  if (around.bound.size === 0) return node;
  if (node.kind === "variable") return around.bound.get(node.variable)?.value ?? node;
  if (node.kind === "convert" || node.kind === "unary") return { ...node, operand: wired(node.operand, around) };
  if (node.kind !== "binary" || node.type !== BOOL) return node;
  return { ...node, left: wired(node.left, around), right: wired(node.right, around) };
}

/** The parts of a condition that must all hold. */
export function conjuncts(condition: Condition): Condition[] {
  const node = bare(condition.expression);
  const { holds, body } = condition;
  if (node.kind === "unary" && node.operator === "NOT" && node.type.kind === "bool")
    return conjuncts({ expression: node.operand, holds: !holds, body });
  if (node.kind === "constant" && node.value === holds) return [];
  if (node.kind !== "binary" || !node.operator.startsWith(holds ? "AND" : "OR"))
    return [{ expression: node, holds, body }];
  return [node.left, node.right].flatMap((expression) => conjuncts({ expression, holds, body }));
}

/** A branch as conditions. One of a CASE is spelt as comparisons, and its ELSE as none. */
export function conditionsOf(branch: Branch): Condition[] {
  if (branch.kind === "if") return conjuncts(branch);
  const { statement, labels = [], body } = branch;
  const join = (operator: "=" | ">=" | "<=" | "AND" | "OR", left: Expression, right: Expression): Expression => ({
    kind: "binary",
    operator,
    left,
    right,
    type: BOOL,
    start: right.start,
    end: right.end,
  });
  const { selector } = statement;
  const tests = labels.map(({ from, to }) =>
    to ? join("AND", join(">=", selector, from), join("<=", selector, to)) : join("=", selector, from),
  );
  return tests.length > 0 ? [{ expression: tests.reduce((a, b) => join("OR", a, b)), holds: true, body }] : [];
}

/** The branches around some code, the outermost first. */
export function branchesAround(within: Branch | undefined): Branch[] {
  return within ? [...branchesAround(within.outer), within] : [];
}
