/**
 * The syntax tree in which ST, ladder and FBD meet. Plain data.
 *
 * Offsets count UTF-16 units in the parsed text; `end` is exclusive. Names keep their spelling, and
 * keywords (operators, section kinds, modifiers, type prefixes) are upper case. Parentheses leave no
 * node. Of a conditional pragma (`{IF …}`) the tree holds the branch that is compiled.
 */
export type * from "./ast/declarations.ts";
export type * from "./ast/expressions.ts";
export type * from "./ast/statements.ts";
export type * from "./ast/text.ts";
export type * from "./ast/types.ts";
