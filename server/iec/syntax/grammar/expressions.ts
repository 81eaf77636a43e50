import type { IOrAlt, IToken, ParserMethod } from "chevrotain";
import type * as ast from "../ast.ts";
import { LIMITS } from "../limits.ts";
import { decodeLiteral } from "../literals.ts";
import { PRECEDENCE } from "../precedence.ts";
import { endOf, startOf } from "../scan.ts";
import * as t from "../tokens.ts";
import { BaseGrammar, nameFrom, spanOf } from "./base.ts";

const BINDING = new Map<string, number>([...Object.entries(PRECEDENCE), ["&", PRECEDENCE.AND]]);
const CALLABLE = new Set(["identifier", "member", "index", "deref"]);
const CONSTANT_FUNCTION = /^(?:X?SIZEOF|ADR|ABS|MIN|MAX|LIMIT|SEL|MUX|SH[LR]|RO[LR]|EXPT|SQRT|TRUNC|(?:\w+_)?TO_\w+)$/i;

export function addressFrom(token: IToken): ast.Address {
  const text = token.image.toUpperCase();
  const size = text.endsWith("*") ? "*" : (/[XBWDL]/.exec(text)?.[0] ?? "X");
  return { kind: "address", ...spanOf(token), text, area: text[1], size } as ast.Address;
}

export abstract class ExpressionGrammar extends BaseGrammar {
  abstract typeReference: ParserMethod<[], ast.TypeReference>;

  /** In an array's initial values, `N(0)` repeats and does not call. */
  protected repeating = false;
  /** The height of the tallest tree built so far at this level. */
  private height = 0;

  expression: ParserMethod<[], ast.Expression> = this.RULE("expression", () => {
    this.enter();
    const start = this.start;
    let node = this.SUBRULE(this.binary);
    this.OPTION(() => {
      const operator = this.CONSUME(t.Assignment).tokenType.name as ast.AssignmentOperator;
      const value = this.SUBRULE(this.expression);
      node = { kind: "assignment", start, end: this.end, operator, target: node, value };
    });
    this.leave();
    return node;
  });

  /** Precedence climbing: takes the operators that bind tighter than `floor`. */
  binary: ParserMethod<[number?], ast.Expression> = this.RULE("binary", (floor = 0) => {
    const start = this.start;
    const outer = this.height;
    this.height = 0;
    let left = this.SUBRULE(this.operand);
    this.MANY({
      GATE: () => (BINDING.get(this.LA(1).tokenType.name) ?? 0) > floor,
      DEF: () => {
        const token = this.CONSUME(t.Operator);
        const { name } = token.tokenType;
        if (name === "**") this.report(spanOf(token), "Unexpected token '**' found. Write EXPT(base, exponent).");
        if (name === "&") this.report(spanOf(token), "Unexpected token '&' found. Write AND.");
        if (name === "XOR" && left.kind === "binary" && left.start === start && left.operator.startsWith("OR")) {
          const message = "CODESYS reads a OR b XOR c from the left, IEC 61131-3 takes XOR first. Add parentheses.";
          this.source.problems.push({ ...spanOf(token), severity: "warning", code: "xor_after_or", message });
        }
        const right = this.SUBRULE(this.binary, { ARGS: [BINDING.get(name)] });
        const operator = (name === "&" ? "AND" : name) as ast.BinaryOperator;
        left = { kind: "binary", start, end: this.end, operator, left, right };
        this.grow();
      },
    });
    if (outer > this.height) this.height = outer;
    return left;
  });

  operand: ParserMethod<[], ast.Expression> = this.RULE("operand", () => {
    const start = this.start;
    let node = this.OR(this.primaries);
    this.MANY({
      GATE: () => !this.at(t.Open) || this.mayCall(node),
      DEF: () => {
        this.target = node;
        node = this.OR2(this.selectors);
        if (!this.RECORDING_PHASE) node.start = start;
        this.grow();
      },
    });
    return node;
  });

  private readonly primaries: { DEF: IOrAlt<ast.Expression>[]; ERR_MSG: string } = {
    ERR_MSG: "an expression",
    DEF: [
      {
        ALT: () => {
          const name = nameFrom(this.CONSUME(t.Identifier));
          return { kind: "identifier", start: name.start, end: name.end, name };
        },
      },
      {
        ALT: () => {
          const token = this.CONSUME(t.Literal);
          return this.ACTION(() => decodeLiteral(token, (message) => this.report(spanOf(token), message)));
        },
      },
      {
        ALT: () => {
          this.CONSUME(t.Open);
          const inner = this.SUBRULE(this.expression);
          this.CONSUME(t.Close);
          return inner;
        },
      },
      {
        ALT: () => {
          const token = this.CONSUME(t.Prefix);
          this.enter();
          const operand = this.SUBRULE(this.operand);
          this.leave();
          const operator = token.tokenType.name as ast.Unary["operator"];
          return { kind: "unary", start: startOf(token), end: this.end, operator, operand };
        },
      },
      {
        ALT: () => {
          const token = this.CONSUME(t.Self);
          return { kind: token.tokenType.name === "THIS" ? "this" : "super", ...spanOf(token) };
        },
      },
      { ALT: () => addressFrom(this.CONSUME(t.Address)) },
      {
        ALT: () => {
          const start = startOf(this.CONSUME(t.Dot));
          const name = nameFrom(this.CONSUME2(t.Identifier));
          return { kind: "identifier", start, end: name.end, name, global: true };
        },
      },
      {
        ALT: () => {
          const type = this.SUBRULE(this.typeReference);
          return { kind: "type", start: type.start, end: type.end, type };
        },
      },
    ],
  };

  // The alternatives are built once, for speed, so they take their operand from here, before reading on.
  private target!: ast.Expression;

  private readonly selectors: IOrAlt<ast.Expression>[] = [
    {
      ALT: () => {
        const { target } = this;
        this.CONSUME2(t.Dot);
        const token = this.OR3(this.members);
        if (this.RECORDING_PHASE) return target;
        const end = endOf(token);
        if (token.tokenType === t.Identifier) return { kind: "member", start: 0, end, target, member: nameFrom(token) };
        const [valid, size = "X", digits] = /^(?:%(\w))?(\d{1,9})$/.exec(token.image.toUpperCase()) ?? [];
        if (!valid) this.report(spanOf(token), `${token.image} is not a bit number.`);
        return { kind: "bit", start: 0, end, target, size: size as ast.BitAccess["size"], index: Number(digits ?? 0) };
      },
    },
    {
      ALT: () => {
        const callee = this.target;
        const args = this.SUBRULE(this.argumentList);
        return { kind: "call", start: 0, end: this.end, callee, args };
      },
    },
    {
      ALT: () => {
        const { target } = this;
        const indexes: ast.Expression[] = [];
        this.CONSUME(t.OpenBracket);
        indexes.push(this.SUBRULE2(this.expression));
        this.MANY2(() => {
          this.CONSUME(t.Comma);
          indexes.push(this.SUBRULE3(this.expression));
        });
        this.CONSUME(t.CloseBracket);
        return { kind: "index", start: 0, end: this.end, target, indexes };
      },
    },
    { ALT: () => ({ kind: "deref", start: 0, end: endOf(this.CONSUME(t.Caret)), target: this.target }) },
    {
      ALT: () => {
        this.CONSUME(t.Hash);
        const member = nameFrom(this.CONSUME3(t.Identifier));
        return { kind: "member", start: 0, end: member.end, target: this.target, member };
      },
    },
  ];

  private readonly members: { DEF: IOrAlt<IToken>[]; ERR_MSG: string } = {
    ERR_MSG: "a name or a bit number",
    DEF: [
      { ALT: () => this.CONSUME4(t.Identifier) },
      { ALT: () => this.CONSUME(t.Numeral) },
      { ALT: () => this.CONSUME(t.Partial) },
    ],
  };

  argumentList = this.RULE("argumentList", () => {
    const args: ast.Argument[] = [];
    this.CONSUME(t.Open);
    this.OPTION(() => {
      args.push(this.SUBRULE(this.argument));
      this.MANY(() => {
        this.CONSUME(t.Comma);
        // The IDE accepts a comma after the last argument.
        this.OPTION2(() => args.push(this.SUBRULE2(this.argument)));
      });
    });
    this.CONSUME(t.Close);
    return args;
  });

  private readonly argument = this.RULE("argument", () => this.OR(this.argumentForms));

  private readonly argumentForms: IOrAlt<ast.Argument>[] = [
    {
      GATE: () => this.at(t.Assign, 2) || this.at(t.Arrow, 2),
      ALT: () => {
        const name = nameFrom(this.CONSUME(t.Identifier));
        const output = this.OPTION(() => this.CONSUME(t.Arrow)) !== undefined;
        this.OPTION2({ GATE: () => !output, DEF: () => this.CONSUME(t.Assign) });
        const value = this.OPTION3(() => this.SUBRULE(this.expression));
        return { start: name.start, end: this.end, name, output, value };
      },
    },
    {
      ALT: () => {
        const start = this.start;
        const value = this.SUBRULE2(this.expression);
        return { start, end: this.end, name: undefined, output: false, value };
      },
    },
  ];

  private mayCall(callee: ast.Expression): boolean {
    if (!this.repeating) return CALLABLE.has(callee.kind);
    if (callee.kind === "identifier" && CONSTANT_FUNCTION.test(callee.name.text)) return true;
    return CALLABLE.has(callee.kind) && (this.at(t.Comma, 3) || this.at(t.Assign, 3));
  }

  private grow(): void {
    if (++this.height <= LIMITS.chain) return;
    this.height = 0;
    this.stop(`An expression chains more than ${LIMITS.chain} operators. Split it up.`);
  }
}
