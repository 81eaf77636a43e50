import type { Argument, Expression } from "./expressions.ts";
import type { Name, QualifiedName, Span } from "./text.ts";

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
