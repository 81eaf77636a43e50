import type { IToken, TokenType } from "chevrotain";
import type { Expression, Trivia } from "./ast.ts";
import { Conditions } from "./conditions.ts";
import type { Problem } from "./diagnostic.ts";
import { endOfComment, endOfPragma } from "./lexical.ts";
import * as t from "./tokens.ts";

export interface ScanOptions {
  /** Added to every span, for a text that is part of a larger one. */
  offset?: number;
  /** The compiler defines, as the IDE holds them: `NAME, OTHER := 'value'`. */
  defines?: string;
  /** `TEST` and `END_TEST` are keywords. */
  tests?: boolean;
}

export interface Scanned {
  text: string;
  offset: number;
  tokens: IToken[];
  trivia: Trivia[];
  problems: Problem[];
}

const OPERAND_ENDS = new Set([t.Identifier, t.Close, t.CloseBracket, t.Caret, t.Numeral, t.Address, t.Partial]);

/**
 * Chevrotain's stand-in tokens hold their offsets as floating-point numbers. One of those in a node would make V8 box
 * the offsets of all nodes.
 */
export const startOf = (token: IToken): number => token.startOffset | 0;
export const endOf = (token: IToken): number => startOf(token) + token.image.length;

/** The tokens that the compiler sees, with keywords told from names, and everything else as trivia. */
export function scan(
  text: string,
  { offset = 0, defines = "", tests = false }: ScanOptions,
  parseCondition: (condition: string) => Expression | undefined,
): Scanned {
  const all = t.lexer.tokenize(text).tokens;
  const tokens: IToken[] = [];
  const trivia: Trivia[] = [];
  const problems: Problem[] = [];
  let conditions: Conditions | undefined;
  let active = true;
  let previous: IToken | undefined;
  if (offset !== 0) for (const token of all) token.startOffset += offset;

  for (let index = 0; index < all.length; index++) {
    const token = all[index] as IToken;
    const { tokenType: type, image, startOffset: start } = token;
    if (type === t.Pragma) {
      const pragma: Trivia = { kind: "pragma", start, end: endOf(token), text: image };
      conditions ??= new Conditions(defines, parseCondition, problems);
      if (conditions.follow(image, pragma) || active) trivia.push(pragma);
      active = conditions.active;
    } else if (!active) {
      const last = trivia.at(-1) as Trivia;
      const end = endOf(token);
      if (last.kind === "inactive") Object.assign(last, { end, text: text.slice(last.start - offset, end - offset) });
      else trivia.push({ kind: "inactive", start, end, text: image });
    } else if (type === t.LineComment || type === t.BlockComment) {
      trivia.push({ kind: "comment", start, end: endOf(token), text: image });
    } else {
      if (type === t.Identifier) {
        const next = all[index + 1];
        const assignment = next?.tokenType === t.Equal && wordAssignment(previous, token, next);
        if (assignment) {
          token.image += "=";
          index++;
        }
        const actual = assignment || (tests && testWord(token, next)) || classify(token, previous);
        token.tokenType = actual;
        token.tokenTypeIdx = actual.tokenTypeIdx as number;
      }
      tokens.push(token);
      previous = token;
    }
  }
  conditions?.finish();
  reportUnclosed(all.at(-1), problems);
  return { text, offset, tokens, trivia, problems };
}

/** `S=` assigns only after an operand; in `IF s=1` it is a comparison. */
function wordAssignment(previous: IToken | undefined, word: IToken, equal: IToken): TokenType | undefined {
  if (!previous || equal.startOffset !== endOf(word)) return undefined;
  const afterOperand = OPERAND_ENDS.has(previous.tokenType) || previous.tokenType.name.endsWith("STRING");
  return afterOperand ? t.wordAssignments.get(word.image.toUpperCase()) : undefined;
}

function testWord({ image }: IToken, next: IToken | undefined): TokenType | undefined {
  const word = image.toUpperCase();
  if (word === "END_TEST") return t.EndTest;
  return word === "TEST" && next?.tokenType === t.Text ? t.Test : undefined;
}

/** First letter, last letter and length, without case: rules out most names before a costly change of case. */
const outline = (word: string) =>
  ((word.charCodeAt(0) & 31) << 10) | ((word.charCodeAt(word.length - 1) & 31) << 5) | (word.length & 31);
const KEYWORD_OUTLINES = new Set([...t.keywords.keys()].map(outline));

function classify({ image, startOffset }: IToken, previous: IToken | undefined): TokenType {
  const keyword = KEYWORD_OUTLINES.has(outline(image)) && t.keywords.get(image.toUpperCase());
  if (keyword) {
    const isMember = previous?.tokenType === t.Dot && previous.startOffset + 1 === startOffset;
    return isMember ? t.Identifier : keyword;
  }
  return image.includes("#") && !image.startsWith("`") ? t.Typed : t.Identifier;
}

/** A comment or pragma that never ends has swallowed the rest, so it is the last token. */
function reportUnclosed(last: IToken | undefined, problems: Problem[]): void {
  let message: string | undefined;
  if (last?.tokenType === t.BlockComment && endOfComment(last.image, 0) < 0) {
    message = "This comment has no closing *). Comments nest, so each (* inside it needs its own.";
  } else if (last?.tokenType === t.Pragma && endOfPragma(last.image, 0) < 0) {
    message = "This pragma has no closing }.";
  }
  if (last && message) {
    problems.push({ start: last.startOffset, end: endOf(last), severity: "error", code: "syntax", message });
  }
}
