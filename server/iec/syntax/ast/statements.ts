import type { AssignmentOperator, Expression } from "./expressions.ts";
import type { Name, Span } from "./text.ts";

/** An empty statement leaves no node. */
export type Statement = Assign | ExpressionStatement | If | Case | For | While | Repeat | Leave | Jump | Label | Try;

export interface Assign extends Span {
  kind: "assign";
  operator: AssignmentOperator;
  target: Expression;
  value: Expression;
}

/** Mostly a call; the IDE also accepts `x;`. */
export interface ExpressionStatement extends Span {
  kind: "expression";
  expression: Expression;
}

export interface If extends Span {
  kind: "if";
  /** `IF` and each `ELSIF`. */
  branches: Branch[];
  else?: Statement[];
}

export interface Branch extends Span {
  condition: Expression;
  body: Statement[];
}

export interface Case extends Span {
  kind: "case";
  selector: Expression;
  branches: CaseBranch[];
  else?: Statement[];
}

export interface CaseBranch extends Span {
  labels: CaseLabel[];
  body: Statement[];
}

/** `from` alone, or `from..to`. */
export interface CaseLabel extends Span {
  from: Expression;
  to?: Expression;
}

export interface For extends Span {
  kind: "for";
  variable: Expression;
  from: Expression;
  to: Expression;
  by?: Expression;
  body: Statement[];
}

export interface While extends Span {
  kind: "while";
  condition: Expression;
  body: Statement[];
}

export interface Repeat extends Span {
  kind: "repeat";
  body: Statement[];
  until: Expression;
}

/** `condition` is that of `RETURN(x);`. */
export interface Leave extends Span {
  kind: "return" | "exit" | "continue";
  condition?: Expression;
}

/** `JMP label;` or `JMP (condition) label;`. */
export interface Jump extends Span {
  kind: "jump";
  label: Name;
  condition?: Expression;
}

export interface Label extends Span {
  kind: "label";
  name: Name;
}

/** `__TRY … __CATCH(exception) … __FINALLY … __ENDTRY`. */
export interface Try extends Span {
  kind: "try";
  body: Statement[];
  exception?: Expression;
  catch?: Statement[];
  finally?: Statement[];
}
