// Prints whole bodies and declarations, so that tests can compare trees as text and parse them again.
import type * as ast from "../../server/iec/syntax/ast.ts";
import {
  list,
  operand,
  optional,
  POSTFIX,
  printExpression,
  printName,
  printRange,
  printType,
} from "../../server/iec/syntax/print.ts";

const indented = (lines: string[]) => lines.map((line) => `    ${line}`);

function printInitializer(node: ast.Initializer): string {
  if (node.kind === "struct_init") {
    return `(${list(node.fields, ({ name, value }) => `${name.text} := ${printInitializer(value)}`)})`;
  }
  if (node.kind !== "array_init") return operand(node);
  return `[${list(node.elements, ({ count, value }) => {
    const text = optional("", value, printInitializer);
    return count ? `${operand(count, POSTFIX)}(${text})` : text;
  })}]`;
}

export function printStatements(statements: readonly ast.Statement[]): string {
  return statements.flatMap(statementLines).join("\n");
}

const block = (head: string, body: readonly ast.Statement[] | undefined) =>
  body ? [head, ...indented(body.flatMap(statementLines))] : [];

function statementLines(node: ast.Statement): string[] {
  switch (node.kind) {
    case "assign":
      return [`${printExpression({ ...node, kind: "assignment" })};`];
    case "expression":
      return [`${printExpression(node.expression)};`];
    case "if":
      return [
        ...node.branches.flatMap(({ condition, body }, index) =>
          block(`${index === 0 ? "IF" : "ELSIF"} ${operand(condition)} THEN`, body),
        ),
        ...block("ELSE", node.else),
        "END_IF",
      ];
    case "case":
      return [
        `CASE ${operand(node.selector)} OF`,
        ...indented(node.branches.flatMap(({ labels, body }) => block(`${list(labels, printRange)}:`, body))),
        ...block("ELSE", node.else),
        "END_CASE",
      ];
    case "for": {
      const range = `${operand(node.from)} TO ${operand(node.to)}${optional(" BY ", node.by, operand)}`;
      return [...block(`FOR ${operand(node.variable)} := ${range} DO`, node.body), "END_FOR"];
    }
    case "while":
      return [...block(`WHILE ${operand(node.condition)} DO`, node.body), "END_WHILE"];
    case "repeat":
      return [...block("REPEAT", node.body), `UNTIL ${operand(node.until)}`, "END_REPEAT"];
    case "jump":
      return [`JMP ${optional("(", node.condition, printExpression, ") ")}${node.label.text};`];
    case "label":
      return [`${node.name.text}:`];
    case "try":
      return [
        ...block("__TRY", node.body),
        ...block(`__CATCH${optional("(", node.exception, printExpression, ")")}`, node.catch),
        ...block("__FINALLY", node.finally),
        "__ENDTRY",
      ];
    default:
      return [`${node.kind.toUpperCase()}${optional("(", node.condition, printExpression, ")")};`];
  }
}

function noteLines({ comment, attributes }: { comment?: string; attributes: ast.Attribute[] }): string[] {
  return [
    ...(comment?.split(/\r\n?|\n/).map((line) => `// ${line}`.trimEnd()) ?? []),
    ...attributes.map(({ name, value }) => `{attribute '${name}'${optional(" := '", value, String, "'")}}`),
  ];
}

function variableLines(variable: ast.Variable): string[] {
  const { path = [], name, address, type, initial } = variable;
  const place = printName([...path, name]) + optional(" AT ", address, printExpression);
  const value = optional(type.kind === "reference" ? " REF= " : " := ", initial, printInitializer);
  return [...noteLines(variable), `${place} : ${printType(type)}${value};`];
}

function blockLines({ section, constant, retain, persistent, variables }: ast.VariableBlock): string[] {
  const head = [section, constant && "CONSTANT", persistent && "PERSISTENT", retain && "RETAIN"];
  return [head.filter(Boolean).join(" "), ...indented(variables.flatMap(variableLines)), "END_VAR"];
}

function definitionLines({ name, extends: base, type, initial }: ast.TypeDefinition): string[] {
  const head = `${name.text}${optional(" EXTENDS ", base, printType)} :`;
  if (!("fields" in type)) return [`${head} ${printType(type)}${optional(" := ", initial, printInitializer)};`];
  const word = type.kind.toUpperCase();
  return [head, word, ...indented(type.fields.flatMap(variableLines)), `END_${word}`];
}

/** In the form that the IDE holds. Of the comments, only those that belong to a declared name are kept. */
export function printDeclaration(node: ast.Declaration): string {
  return `${declarationLines(node).join("\n")}\n`;
}

function declarationLines(node: ast.Declaration): string[] {
  if (node.kind === "variables") return [...noteLines(node), ...node.blocks.flatMap(blockLines)];
  if (node.kind === "type") {
    const parts = node.definitions.flatMap((definition, index) => {
      const [head, ...rest] = definitionLines(definition);
      return [...noteLines(definition), `${index === 0 ? "TYPE " : ""}${head}`, ...rest];
    });
    return [...parts, "END_TYPE"];
  }
  const clause = (word: string, types: ast.NamedType[]) => (types.length ? ` ${word} ${list(types, printType)}` : "");
  const title = [node.kind.toUpperCase(), ...node.modifiers, node.name.text].join(" ");
  const rest =
    clause("EXTENDS", node.extends) +
    clause("IMPLEMENTS", node.implements) +
    optional(" : ", node.returnType, printType);
  const [first, ...others] = node.blocks;
  if (first?.section !== "VAR_GENERIC" || !rest) {
    return [...noteLines(node), title + rest, ...node.blocks.flatMap(blockLines)];
  }
  return [...noteLines(node), title, ...blockLines(first), rest.trimStart(), ...others.flatMap(blockLines)];
}
