import {
  EmbeddedActionsParser,
  EOF,
  type IRecognitionException,
  type IToken,
  isRecognitionException,
  type TokenType,
  tokenMatcher,
} from "chevrotain";
import type { Name, Span } from "../ast.ts";
import { LIMITS } from "../limits.ts";
import { endOf, type Scanned, startOf } from "../scan.ts";
import * as t from "../tokens.ts";
import { expected, messages, nameOf } from "./messages.ts";

export const spanOf = (token: IToken): Span => ({ start: startOf(token), end: endOf(token) });
export const nameFrom = (token: IToken): Name => ({ start: startOf(token), end: endOf(token), text: token.image });

/**
 * Error reports, recovery and limits for the grammar, which is one chain of classes: expressions, types,
 * statements, declarations.
 *
 * Chevrotain runs each rule once on dummy tokens to record the grammar, so rules branch only through its
 * DSL. One token of lookahead and a few gates decide everything; of two fitting alternatives the first wins.
 */
export abstract class BaseGrammar extends EmbeddedActionsParser {
  protected source: Scanned = { text: "", offset: 0, tokens: [], trivia: [], problems: [] };
  private depth = 0;
  private errorCount = 0;
  private stopped = false;
  private lastErrorAt = -1;

  constructor() {
    super(t.vocabulary, { maxLookahead: 1, skipValidations: true, errorMessageProvider: messages });
  }

  load(source: Scanned): void {
    this.source = source;
    this.input = source.tokens;
    this.depth = 0;
    this.errorCount = 0;
    this.stopped = false;
    this.lastErrorAt = -1;
  }

  protected at(type: TokenType, ahead = 1): boolean {
    return tokenMatcher(this.LA(ahead), type);
  }

  protected atAny(types: readonly TokenType[]): boolean {
    const next = this.LA(1);
    return next.tokenType === EOF || types.some((type) => tokenMatcher(next, type));
  }

  /** Where the next token starts. */
  protected get start(): number {
    const next = this.LA(1);
    return next.tokenType === EOF ? this.end : startOf(next);
  }

  /** Where the last token read ends. */
  protected get end(): number {
    const last = this.LA(0);
    return last.tokenType === EOF ? this.source.offset : endOf(last);
  }

  protected report({ start, end }: Span, message: string, code = "syntax"): void {
    if (this.RECORDING_PHASE || this.stopped) return;
    if (++this.errorCount <= LIMITS.errors) this.source.problems.push({ start, end, severity: "error", code, message });
    else this.stop("Too many syntax errors; the rest of this text is not read.");
  }

  /** One error for each token, however many rules stumble over it. */
  protected reportAt(token: IToken, message: string, span?: Span): void {
    const place = token.tokenType === EOF ? { start: this.end, end: this.end } : spanOf(token);
    if (place.start !== this.lastErrorAt) this.report(span ?? place, message);
    this.lastErrorAt = place.start;
  }

  /** Reports a token that is missing, where it belongs, and goes on as if it were there. */
  protected missing(type: TokenType): void {
    const span = { start: this.end, end: this.end };
    this.reportAt(this.LA(1), expected(nameOf(type), this.LA(1), this.LA(0)), span);
  }

  protected stop(message: string): void {
    if (this.stopped) return;
    const start = this.end;
    this.source.problems.push({ start, end: start, severity: "error", code: "limit", message });
    this.stopped = true;
    this.skipTo([]);
  }

  protected skipTo(types: readonly TokenType[]): void {
    while (!this.atAny(types)) this.SKIP_TOKEN();
  }

  /** Runs a part of a rule. If that fails, reports why and skips to one of `resume`. */
  protected attempt<T>(part: () => T, resume: readonly TokenType[]): T | undefined {
    const { depth } = this;
    try {
      return part();
    } catch (error) {
      if (!isRecognitionException(error as Error)) throw error;
      const { token, message } = error as IRecognitionException;
      this.depth = depth;
      this.reportAt(token, message);
      this.skipTo(resume);
      return undefined;
    }
  }

  /** Reads the word that closes what `opener` began, or reports the opener. */
  protected close(opener: IToken, closer: TokenType, index = 0): void {
    if (this.option(90 + index, () => this.consume(90 + index, closer))) return;
    this.reportAt(this.LA(1), `This ${opener.tokenType.name} has no ${closer.name}.`, spanOf(opener));
  }

  protected enter(): void {
    if (++this.depth > LIMITS.nesting) this.stop(`Code nests deeper than ${LIMITS.nesting} levels. Split it up.`);
  }

  protected leave(): void {
    this.depth--;
  }
}
