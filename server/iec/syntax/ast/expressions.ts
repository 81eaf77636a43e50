import type { Name, Span } from "./text.ts";
import type { TypeReference } from "./types.ts";

export type Expression =
  | Literal
  | Identifier
  | Address
  | SelfReference
  | MemberAccess
  | BitAccess
  | IndexAccess
  | Dereference
  | Call
  | Unary
  | Binary
  | AssignmentExpression
  | TypeOperand;

export type Literal = IntegerLiteral | RealLiteral | BoolLiteral | StringLiteral | TimeLiteral;

/** `16#FF`, `INT#-5`. An untyped `-5` is a `Unary` around 5. */
export interface IntegerLiteral extends Span {
  kind: "integer";
  value: bigint;
  type?: string;
}

/** `1.5`, `1E3`, `REAL#1`. The value is not yet rounded to 32 bits. */
export interface RealLiteral extends Span {
  kind: "real";
  value: number;
  type?: string;
}

export interface BoolLiteral extends Span {
  kind: "bool";
  value: boolean;
}

/** With `$` escapes decoded. `wide` is a WSTRING. */
export interface StringLiteral extends Span {
  kind: "string";
  value: string;
  wide: boolean;
}

export type TimeType = "TIME" | "LTIME" | "DATE" | "LDATE" | "TOD" | "LTOD" | "DT" | "LDT";

/** `value` is always in NANOSECONDS: a duration, since midnight (TOD) or since 1970 (DATE, DT). */
export interface TimeLiteral extends Span {
  kind: "time";
  type: TimeType;
  value: bigint;
}

/** `global` is the leading dot of `.gVar`. */
export interface Identifier extends Span {
  kind: "identifier";
  name: Name;
  global?: boolean;
}

/** `%IX0.1`, `%QW4`, `%I*`, in upper case. */
export interface Address extends Span {
  kind: "address";
  text: string;
  area: "I" | "Q" | "M";
  size: "X" | "B" | "W" | "D" | "L" | "*";
}

/** The pointers `THIS` and `SUPER`; `THIS^` is a `Dereference` of one. */
export interface SelfReference extends Span {
  kind: "this" | "super";
}

/** `a.b`, also `E_State#Idle` and bit access by a named constant. */
export interface MemberAccess extends Span {
  kind: "member";
  target: Expression;
  member: Name;
}

/** `a.3` and `a.%X3` (size X), or partial access such as `a.%B1`. */
export interface BitAccess extends Span {
  kind: "bit";
  target: Expression;
  size: "X" | "B" | "W" | "D" | "L";
  index: number;
}

export interface IndexAccess extends Span {
  kind: "index";
  target: Expression;
  indexes: Expression[];
}

export interface Dereference extends Span {
  kind: "deref";
  target: Expression;
}

/** Also `ADR(x)`, `SIZEOF(INT)`, `__NEW(T, 3)`, conversions and the test words `ADVANCE` and `ASSERT`. */
export interface Call extends Span {
  kind: "call";
  callee: Expression;
  args: Argument[];
}

/** `value`, `name := value` or `name => value`. The IDE allows `name := ,` with no value. */
export interface Argument extends Span {
  name?: Name;
  output: boolean;
  value?: Expression;
}

export interface Unary extends Span {
  kind: "unary";
  operator: "-" | "+" | "NOT";
  operand: Expression;
}

/** `&` is read as `AND`. */
export type BinaryOperator =
  | "OR"
  | "OR_ELSE"
  | "XOR"
  | "AND"
  | "AND_THEN"
  | "="
  | "<>"
  | "<"
  | ">"
  | "<="
  | ">="
  | "+"
  | "-"
  | "*"
  | "/"
  | "MOD"
  | "**";

export interface Binary extends Span {
  kind: "binary";
  operator: BinaryOperator;
  left: Expression;
  right: Expression;
}

export type AssignmentOperator = ":=" | "S=" | "R=" | "REF=";

/** An assignment used as a value: the right side of `a := b := 0`, or `IF (a := b) THEN`. */
export interface AssignmentExpression extends Span {
  kind: "assignment";
  operator: AssignmentOperator;
  target: Expression;
  value: Expression;
}

/** An argument that can only be a type: `SIZEOF(POINTER TO INT)`. A plain `INT` is an `Identifier`. */
export interface TypeOperand extends Span {
  kind: "type";
  type: TypeReference;
}
