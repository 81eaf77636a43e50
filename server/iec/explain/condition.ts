import { Failure } from "../../common/failure.ts";
import type { Application } from "../semantics/analysis.ts";
import type { Expression, Value } from "../semantics/bound.ts";
import { testRoutine } from "../semantics/symbols.ts";
import { Expressions, type Scope } from "./expressions.ts";
import { isReadable, valueFrom } from "./present.ts";
import { compute, type Place, readsIn, type Term, TRUE } from "./terms.ts";

/** Expressions in global scope, as a watch window takes them. They must run no code. */
class Watched extends Expressions {
  protected call(): never {
    const remedy = "Use variables, comparisons and operators.";
    throw new Failure("bad_variable", "A call, property or assignment cannot be read without running code.", remedy);
  }

  protected assign(): never {
    return this.call();
  }
}

function globalScope(source: string): Scope {
  const pou = testRoutine("", "");
  return { frame: { id: 0, body: { pou, source, statements: [] }, uses: [] }, guard: TRUE };
}

function isPlain(node: Expression): boolean {
  if (node.kind === "index" && !node.indexes.every((index) => index.kind === "constant")) return false;
  if (node.kind === "member" || node.kind === "bits" || node.kind === "index") return isPlain(node.target);
  return node.kind === "variable" || node.kind === "address";
}

/** The variable that an expression in global scope names, if it does. */
export function placeOf(expression: Expression): Place | undefined {
  return isPlain(expression) ? new Watched().place(expression, globalScope("")) : undefined;
}

export interface Condition {
  names: string[];
  /** Takes the controller's text for each name. */
  holds(raw: (name: string) => string | null | undefined): boolean;
}

/** A boolean ST expression over variables, to be evaluated on readings. */
export function conditionFrom(application: Application, text: string): Condition {
  const refuse = (why: string) =>
    new Failure("bad_condition", `The condition ${text} ${why}`, "Write it like GVL.rLevel > 50 AND NOT GVL.xJam.");
  const { expression, problems } = application.bindExpression(text);
  const error = problems.find(({ severity }) => severity === "error");
  if (error) throw refuse(`has an error: ${error.message}`);
  const term = new Watched().term(expression, globalScope(text));
  const evaluate = (part: Term, value: (place: Place) => Value | undefined): Value | undefined => {
    if (part.kind === "fixed") return part.value;
    if (part.kind === "operation")
      return compute(
        part,
        part.operands.map((operand) => evaluate(operand, value)),
      );
    if (part.kind === "read" && isReadable(part.place) && !part.place.key.includes("[*]")) return value(part.place);
    throw refuse(`uses ${part.kind === "opaque" ? part.name : "something"} that is no plain variable of the project.`);
  };
  evaluate(term, () => undefined);
  if (term.type.kind !== "bool") throw refuse("is not TRUE or FALSE.");
  return {
    names: readsIn(term).map(({ place }) => place.name),
    holds(raw) {
      const value = evaluate(term, ({ name, type }) => valueFrom(raw(name) ?? "", type));
      if (value === undefined) throw refuse("cannot be computed from the controller's values.");
      return value === true;
    },
  };
}
