import { EOF, type IOrAlt, type ParserMethod, type TokenType } from "chevrotain";
import type * as ast from "../ast.ts";
import { onOneLine } from "../notes.ts";
import { startOf } from "../scan.ts";
import * as t from "../tokens.ts";
import { nameFrom, spanOf } from "./base.ts";
import { describe } from "./messages.ts";
import { TypeGrammar } from "./types.ts";

const RESUME = [t.Semicolon, t.Opener, t.Closer];
const RESUME_HEAD = [t.Then, t.Do, t.Of, ...RESUME];
const LABEL_PARTS = [t.Identifier, t.Literal, t.Dot, t.Hash, t.Dots, t.Comma, t.Operator, t.Open, t.Close];
const ASSIGNABLE = new Set(["identifier", "member", "bit", "index", "deref", "address", "call"]);

export abstract class StatementGrammar extends TypeGrammar {
  /** Statements up to the next closing word or, in a `CASE`, the next label. */
  statements: ParserMethod<[boolean?], ast.Statement[]> = this.RULE("statements", (inCase = false) => {
    const list: ast.Statement[] = [];
    const next = () => this.SUBRULE(this.statement);
    this.enter();
    // A plain loop, since MANY would stop silently at the first token that starts no statement.
    do {
      if (!this.RECORDING_PHASE && (this.at(t.Closer) || this.at(EOF) || (inCase && this.atCaseLabel()))) break;
      const first = this.LA(1);
      const statement = this.attempt(next, RESUME);
      if (statement) list.push(statement);
      else if (!this.RECORDING_PHASE && this.LA(1) === first) this.SKIP_TOKEN();
    } while (!this.RECORDING_PHASE);
    this.leave();
    return list;
  });

  private readonly statement = this.RULE("statement", () => this.OR(this.statementForms));

  private readonly statementForms: { DEF: IOrAlt<ast.Statement | undefined>[]; ERR_MSG: string } = {
    ERR_MSG: "a statement",
    DEF: [
      { ALT: () => this.SUBRULE(this.simpleStatement) },
      { ALT: () => void this.CONSUME(t.Semicolon) },
      { ALT: () => this.SUBRULE(this.ifStatement) },
      { ALT: () => this.SUBRULE(this.caseStatement) },
      { ALT: () => this.SUBRULE(this.forStatement) },
      { ALT: () => this.SUBRULE(this.whileStatement) },
      { ALT: () => this.SUBRULE(this.repeatStatement) },
      { ALT: () => this.SUBRULE(this.leaveStatement) },
      { ALT: () => this.SUBRULE(this.jumpStatement) },
      { ALT: () => this.SUBRULE(this.tryStatement) },
      { ALT: () => this.SUBRULE(this.misplacedDeclaration) },
    ],
  };

  private readonly simpleStatement = this.RULE("simpleStatement", (): ast.Statement => {
    const start = this.start;
    const node = this.SUBRULE(this.expression);
    const colon = this.OPTION({ GATE: () => node.kind === "identifier", DEF: () => this.CONSUME(t.Colon) });
    if (colon && node.kind === "identifier") return { kind: "label", start, end: this.end, name: node.name };
    this.SUBRULE(this.terminator);
    if (node.kind !== "assignment") return { kind: "expression", start, end: this.end, expression: node };
    const { operator, target, value } = node;
    if (!ASSIGNABLE.has(target.kind)) this.report(target, "Only a variable can be assigned to.");
    return { kind: "assign", start, end: this.end, operator, target, value };
  });

  /** A `;` that is missing at the end of a line costs nothing else; within a line, the rest is skipped. */
  protected readonly terminator = this.RULE("terminator", () => {
    if (this.OPTION(() => this.CONSUME(t.Semicolon))) return;
    this.missing(t.Semicolon);
    while (!this.atAny([...RESUME, t.EndVar]) && onOneLine(this.source, this.end, this.start)) {
      this.SKIP_TOKEN();
    }
  });

  private readonly ifStatement = this.RULE("ifStatement", (): ast.If => {
    const opener = this.CONSUME(t.If);
    const branches = [this.SUBRULE(this.branch, { ARGS: [startOf(opener)] })];
    this.MANY(() => {
      const start = startOf(this.CONSUME(t.Elsif));
      branches.push(this.SUBRULE2(this.branch, { ARGS: [start] }));
    });
    const otherwise = this.OPTION(() => this.CONSUME(t.Else) && this.SUBRULE(this.statements));
    this.close(opener, t.EndIf);
    return { kind: "if", start: startOf(opener), end: this.end, branches, else: otherwise };
  });

  private readonly branch = this.RULE("branch", (start = 0): ast.Branch => {
    const condition = this.head(() => this.SUBRULE(this.expression), t.Then) ?? this.unreadable(start);
    const body = this.SUBRULE(this.statements);
    return { start, end: this.end, condition, body };
  });

  private readonly caseStatement = this.RULE("caseStatement", (): ast.Case => {
    const opener = this.CONSUME(t.Case);
    const start = startOf(opener);
    const selector = this.head(() => this.SUBRULE(this.expression), t.Of);
    const branches: ast.CaseBranch[] = [];
    this.MANY(() => this.CONSUME(t.Semicolon));
    this.MANY2(() => {
      const from = this.start;
      const labels = this.attempt(() => this.SUBRULE(this.caseLabels), [t.Colon, ...RESUME]) ?? [];
      this.OPTION(() => this.CONSUME(t.Colon));
      const body = this.SUBRULE(this.statements, { ARGS: [true] });
      branches.push({ start: from, end: this.end, labels, body });
    });
    const otherwise = this.OPTION2(() => this.CONSUME(t.Else) && this.SUBRULE2(this.statements));
    this.close(opener, t.EndCase);
    const { end } = this;
    return {
      kind: "case",
      start,
      end,
      selector: selector ?? { kind: "integer", start, end: start, value: 0n },
      branches,
      else: otherwise,
    };
  });

  private readonly caseLabels = this.RULE("caseLabels", () => {
    const labels: ast.CaseLabel[] = [];
    this.AT_LEAST_ONE_SEP({
      SEP: t.Comma,
      DEF: () => {
        const start = this.start;
        const from = this.SUBRULE(this.binary);
        const to = this.OPTION(() => this.CONSUME(t.Dots) && this.SUBRULE2(this.binary));
        labels.push({ start, end: this.end, from, to });
      },
    });
    this.CONSUME(t.Colon);
    return labels;
  });

  private readonly forStatement = this.RULE("forStatement", (): ast.For | ast.While => {
    const opener = this.CONSUME(t.For);
    const start = startOf(opener);
    const head = this.head(() => {
      const variable = this.SUBRULE(this.binary);
      this.CONSUME(t.Assign);
      const from = this.SUBRULE(this.expression);
      this.CONSUME(t.To);
      const to = this.SUBRULE2(this.expression);
      const by = this.OPTION(() => this.CONSUME(t.By) && this.SUBRULE3(this.expression));
      return { variable, from, to, by };
    }, t.Do);
    const body = this.SUBRULE(this.statements);
    this.close(opener, t.EndFor);
    if (!head) return { kind: "while", start, end: this.end, condition: this.unreadable(start), body };
    return { kind: "for", start, end: this.end, ...head, body };
  });

  private readonly whileStatement = this.RULE("whileStatement", (): ast.While => {
    const opener = this.CONSUME(t.While);
    const start = startOf(opener);
    const condition = this.head(() => this.SUBRULE(this.expression), t.Do) ?? this.unreadable(start);
    const body = this.SUBRULE(this.statements);
    this.close(opener, t.EndWhile);
    return { kind: "while", start, end: this.end, condition, body };
  });

  private readonly repeatStatement = this.RULE("repeatStatement", (): ast.Repeat => {
    const opener = this.CONSUME(t.Repeat);
    const start = startOf(opener);
    const body = this.SUBRULE(this.statements);
    const until = this.attempt(() => this.CONSUME(t.Until) && this.SUBRULE(this.expression), RESUME);
    this.OPTION(() => this.CONSUME(t.Semicolon));
    this.close(opener, t.EndRepeat);
    return { kind: "repeat", start, end: this.end, body, until: until ?? this.unreadable(start) };
  });

  private readonly leaveStatement = this.RULE("leaveStatement", (): ast.Leave => {
    const word = this.CONSUME(t.Leave);
    const kind = word.tokenType.name.toLowerCase() as ast.Leave["kind"];
    const condition = this.OPTION({ GATE: () => kind === "return", DEF: () => this.SUBRULE(this.guard) });
    this.SUBRULE(this.terminator);
    return { kind, start: startOf(word), end: this.end, condition };
  });

  private readonly jumpStatement = this.RULE("jumpStatement", (): ast.Jump => {
    const start = startOf(this.CONSUME(t.Jump));
    const condition = this.OPTION(() => this.SUBRULE(this.guard));
    const label = nameFrom(this.CONSUME(t.Identifier));
    this.SUBRULE(this.terminator);
    return { kind: "jump", start, end: this.end, label, condition };
  });

  private readonly guard = this.RULE("guard", () => {
    this.CONSUME(t.Open);
    const condition = this.SUBRULE(this.expression);
    this.CONSUME(t.Close);
    return condition;
  });

  private readonly tryStatement = this.RULE("tryStatement", (): ast.Try => {
    const opener = this.CONSUME(t.Try);
    const node: ast.Try = { kind: "try", ...spanOf(opener), body: this.SUBRULE(this.statements) };
    this.OPTION(() => {
      this.CONSUME(t.Catch);
      this.OPTION2(() => {
        this.CONSUME(t.Open);
        node.exception = this.OPTION3(() => this.SUBRULE(this.expression));
        this.CONSUME(t.Close);
      });
      node.catch = this.SUBRULE2(this.statements);
    });
    node.finally = this.OPTION4(() => this.CONSUME(t.Finally) && this.SUBRULE3(this.statements));
    this.close(opener, t.EndTry);
    node.end = this.end;
    return node;
  });

  private readonly misplacedDeclaration = this.RULE("misplacedDeclaration", (): undefined => {
    const word = this.CONSUME(t.Section);
    this.reportAt(word, `${describe(word)} belongs in the declaration, before the first statement.`);
    this.skipTo([t.EndVar, t.Opener, t.Closer]);
    this.OPTION(() => this.CONSUME(t.EndVar));
  });

  /** The head of a block, up to `word`. A broken head must not cost the body or unbalance the block. */
  private head<T>(part: () => T, word: TokenType): T | undefined {
    const result = this.attempt(part, RESUME_HEAD);
    if (this.OPTION9(() => this.CONSUME9(word))) return result;
    if (result !== undefined) this.missing(word);
    while (!this.atAny(RESUME_HEAD) && onOneLine(this.source, this.end, this.start)) this.SKIP_TOKEN();
    if (this.at(t.Then) || this.at(t.Do) || this.at(t.Of)) this.SKIP_TOKEN();
    return result;
  }

  /** Stands in for a condition that had a syntax error. */
  private unreadable(start: number): ast.Expression {
    return { kind: "bool", start, end: start, value: false };
  }

  private atCaseLabel(): boolean {
    let ahead = 1;
    while (ahead < 4000 && LABEL_PARTS.some((type) => this.at(type, ahead))) ahead++;
    return ahead > 1 && this.at(t.Colon, ahead) && this.startsExpression();
  }

  private startsExpression(): boolean {
    return this.atAny([t.Identifier, t.Literal, t.Prefix, t.Open, t.Dot]);
  }
}
