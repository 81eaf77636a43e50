/**
 * The syntax tree in which ST, ladder and FBD meet. Plain data.
 *
 * Offsets count UTF-16 units in the parsed text; `end` is exclusive. Names keep their spelling, and
 * keywords (operators, section kinds, modifiers, type prefixes) are upper case. Parentheses leave no
 * node. Of a conditional pragma (`{IF …}`) the tree holds the branch that is compiled.
 */
export interface Span {
  start: number;
  end: number;
}

export interface Name extends Span {
  text: string;
}

/** `Standard.TON`: never empty. */
export type QualifiedName = [Name, ...Name[]];

/** `{attribute 'name' := 'value'}`, with the name in lower case. */
export interface Attribute extends Span {
  name: string;
  value?: string;
}

// Expressions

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

// Statements. An empty statement leaves no node.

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

// Types

export type TypeReference = NamedType | StringType | ArrayType | PointerType | SubrangeType | EnumType;

/** Elementary types too: `INT`, `TIME_OF_DAY`, `ANY_NUM`. */
export interface NamedType extends Span {
  kind: "named";
  name: QualifiedName;
  /** Values for `VAR_GENERIC CONSTANT`: `FB_Buffer<100>`. */
  generics?: Expression[];
  /** Arguments for `FB_Init`: `FB_Axis(nId := 3)`. */
  args?: Argument[];
}

export interface StringType extends Span {
  kind: "string";
  wide: boolean;
  length?: Expression;
}

export interface Range extends Span {
  from: Expression;
  to: Expression;
}

export interface ArrayType extends Span {
  kind: "array";
  dimensions: (Range | "*")[];
  element: TypeReference;
  /** Arguments for each element's `FB_Init`: `ARRAY[1..2] OF FB_Axis[(nId := 1), (nId := 2)]`. */
  elementArgs?: Argument[][];
}

export interface PointerType extends Span {
  kind: "pointer" | "reference";
  target: TypeReference;
}

/** `INT(0..100)`. */
export interface SubrangeType extends Span {
  kind: "subrange";
  base: NamedType;
  range: Range;
}

/** `(Idle, Run := 5) UINT`, in a `TYPE` or directly in a variable's declaration. */
export interface EnumType extends Span {
  kind: "enum";
  values: EnumValue[];
  base?: NamedType;
}

export interface EnumValue extends Span {
  name: Name;
  value?: Expression;
  comment?: string;
}

export type Initializer = Expression | ArrayInitializer | StructInitializer;

/** `[1, 2, 3(0)]`. In `3()` there is no value. */
export interface ArrayInitializer extends Span {
  kind: "array_init";
  elements: { count?: Expression; value?: Initializer }[];
}

/** `(a := 1, b := 2)`, for structs and block instances. */
export interface StructInitializer extends Span {
  kind: "struct_init";
  fields: { name: Name; value: Initializer }[];
}

// Declarations

/** `a, b : INT;` gives two of these, which share `type`, `initial` and their span. */
export interface Variable extends Span {
  name: Name;
  /** In `VAR_CONFIG` only: the instance path before the name. */
  path?: Name[];
  address?: Address;
  type: TypeReference;
  /** After `:=` or `REF=`. */
  initial?: Initializer;
  attributes: Attribute[];
  /** The comment at the end of the line, or else the one directly above. */
  comment?: string;
}

export type Section =
  | "VAR"
  | "VAR_INPUT"
  | "VAR_OUTPUT"
  | "VAR_IN_OUT"
  | "VAR_TEMP"
  | "VAR_STAT"
  | "VAR_INST"
  | "VAR_GLOBAL"
  | "VAR_EXTERNAL"
  | "VAR_CONFIG"
  | "VAR_GENERIC";

export interface VariableBlock extends Span {
  section: Section;
  constant: boolean;
  retain: boolean;
  persistent: boolean;
  variables: Variable[];
}

export type Declaration = PouDeclaration | TypeDeclaration | VariableList;

export type PouKind = "program" | "function_block" | "function" | "interface" | "method" | "property";
export type Modifier = "PUBLIC" | "PRIVATE" | "PROTECTED" | "INTERNAL" | "ABSTRACT" | "FINAL" | "OVERRIDE";

export interface PouDeclaration extends Span {
  kind: PouKind;
  name: Name;
  modifiers: Modifier[];
  /** One at most, except for an interface. */
  extends: NamedType[];
  implements: NamedType[];
  /** Of a function or method; a property's type. */
  returnType?: TypeReference;
  blocks: VariableBlock[];
  attributes: Attribute[];
  /** The comment above the header. */
  comment?: string;
}

/** `TYPE … END_TYPE`. The IDE holds one definition per object; a file may hold several. */
export interface TypeDeclaration extends Span {
  kind: "type";
  definitions: TypeDefinition[];
}

export interface TypeDefinition extends Span {
  name: Name;
  extends?: NamedType;
  /** An enum is an `EnumType`; any other reference makes an alias. */
  type: StructType | TypeReference;
  initial?: Initializer;
  attributes: Attribute[];
  comment?: string;
}

export interface StructType extends Span {
  kind: "struct" | "union";
  fields: Variable[];
}

/** A declaration without a header: a GVL, a persistent list, or the variables of an accessor. */
export interface VariableList extends Span {
  kind: "variables";
  blocks: VariableBlock[];
  attributes: Attribute[];
}

/** `TEST 'name' … END_TEST` in a `*.test.st` file. */
export interface Test extends Span {
  name: string;
  blocks: VariableBlock[];
  body: Statement[];
}

/** A comment or pragma with its delimiters, or the code of a branch that is not compiled. */
export interface Trivia extends Span {
  kind: "comment" | "pragma" | "inactive";
  text: string;
}
