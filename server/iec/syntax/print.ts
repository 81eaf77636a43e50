import type * as ast from "./ast.ts";
import { PRECEDENCE } from "./precedence.ts";
import { printLiteral } from "./print-literal.ts";

const UNARY = 9;
export const POSTFIX = 10;

export const list = <T>(items: readonly T[], print: (item: T) => string) => items.map((item) => print(item)).join(", ");
export const optional = <T>(before: string, item: T | undefined, print: (item: T) => string, after = "") =>
  item === undefined ? "" : before + print(item) + after;

function tightness(node: ast.Expression): number {
  if (node.kind === "binary") return PRECEDENCE[node.operator];
  if (node.kind === "unary") return UNARY;
  return node.kind === "assignment" ? 0 : POSTFIX;
}

export function operand(node: ast.Expression, least = 1): string {
  return tightness(node) < least ? `(${printExpression(node)})` : printExpression(node);
}

/** With the fewest parentheses that keep the meaning. */
export function printExpression(node: ast.Expression): string {
  switch (node.kind) {
    case "identifier":
      return (node.global ? "." : "") + node.name.text;
    case "address":
      return node.text;
    case "this":
    case "super":
      return node.kind.toUpperCase();
    case "member":
      return `${operand(node.target, POSTFIX)}.${node.member.text}`;
    case "bit": {
      // `a.1.2` would read as a REAL.
      const size = node.size === "X" && node.target.kind !== "bit" ? "" : `%${node.size}`;
      return `${operand(node.target, POSTFIX)}.${size}${node.index}`;
    }
    case "index":
      return `${operand(node.target, POSTFIX)}[${list(node.indexes, printExpression)}]`;
    case "deref":
      return `${operand(node.target, POSTFIX)}^`;
    case "call":
      return operand(node.callee, POSTFIX) + printArguments(node.args);
    case "unary":
      return (node.operator === "NOT" ? "NOT " : node.operator) + operand(node.operand, UNARY);
    case "binary": {
      const own = PRECEDENCE[node.operator];
      const unclear = node.operator === "XOR" && node.left.kind === "binary" && node.left.operator.startsWith("OR");
      return `${operand(node.left, unclear ? own + 1 : own)} ${node.operator} ${operand(node.right, own + 1)}`;
    }
    case "assignment":
      return `${operand(node.target)} ${node.operator} ${printExpression(node.value)}`;
    case "type":
      return printType(node.type);
    default:
      return printLiteral(node);
  }
}

function printArguments(args: readonly ast.Argument[]): string {
  return `(${list(args, ({ name, output, value }) =>
    name ? `${name.text} ${output ? "=>" : ":="}${optional(" ", value, operand)}` : optional("", value, operand),
  )})`;
}

export const printRange = ({ from, to }: ast.CaseLabel) => operand(from) + optional("..", to, operand);

/** `Standard.TON`. */
export const printName = (parts: readonly ast.Name[]): string => parts.map(({ text }) => text).join(".");

export function printType(type: ast.TypeReference): string {
  switch (type.kind) {
    case "named":
      return (
        printName(type.name) +
        optional("<", type.generics, (values) => list(values, (value) => operand(value, POSTFIX)), ">") +
        optional("", type.args, printArguments)
      );
    case "string":
      return (type.wide ? "WSTRING" : "STRING") + optional("(", type.length, printExpression, ")");
    case "array": {
      const bounds = list(type.dimensions, (range) => (range === "*" ? range : printRange(range)));
      const args = optional("[", type.elementArgs, (lists) => list(lists, printArguments), "]");
      return `ARRAY[${bounds}] OF ${printType(type.element)}${args}`;
    }
    case "subrange":
      return `${printType(type.base)}(${printRange(type.range)})`;
    case "enum": {
      const values = list(type.values, ({ name, value }) => name.text + optional(" := ", value, operand));
      return `(${values})${optional(" ", type.base, printType)}`;
    }
    default:
      return `${type.kind.toUpperCase()} TO ${printType(type.target)}`;
  }
}
