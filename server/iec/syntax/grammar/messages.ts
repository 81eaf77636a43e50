import { EOF, type IParserErrorMessageProvider, type IToken, type TokenType } from "chevrotain";
import * as t from "../tokens.ts";

/** What people bring along from other languages. */
const HABITS = new Map([
  ["==", "Compare with =."],
  ["!=", "Write <> for 'not equal'."],
  ["&&", "Write AND."],
  ["||", "Write OR."],
  ["|", "Write OR."],
  ["!", "Write NOT."],
  ["%", "Write MOD."],
  ["+=", "Write x := x + y."],
  ["-=", "Write x := x - y."],
  ["?", "Replace the placeholder with a variable."],
  ["ELSEIF", "Write ELSIF."],
  ["ELIF", "Write ELSIF."],
  ["ENDIF", "Write END_IF."],
  ["ENDFOR", "Write END_FOR."],
  ["ENDCASE", "Write END_CASE."],
  ["ENDWHILE", "Write END_WHILE."],
]);

export function describe(token: IToken): string {
  if (token.tokenType === EOF) return "the end of the text";
  const shown = token.image.length > 40 ? `${token.image.slice(0, 40)}...` : token.image;
  return token.tokenType === t.Text ? shown : `'${JSON.stringify(shown).slice(1, -1)}'`;
}

export const nameOf = ({ name }: TokenType): string => (/^\w/.test(name) ? name : `'${name}'`);

export function expected(what: string, found: IToken, previous?: IToken): string {
  const hint = HABITS.get(found.image.toUpperCase()) ?? HABITS.get(previous?.image.toUpperCase() ?? "");
  const reserved = what === t.Identifier.name && t.keywords.has(found.image.toUpperCase());
  const advice = reserved ? "That word is reserved." : hint;
  return `Expected ${what} but found ${describe(found)}.${advice ? ` ${advice}` : ""}`;
}

export const messages: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected: type, actual, previous }) => expected(nameOf(type), actual, previous),
  buildNotAllInputParsedMessage: ({ firstRedundant }) => expected("the end of the text", firstRedundant),
  buildNoViableAltMessage: ({ customUserDescription, actual }) =>
    expected(customUserDescription ?? "more", actual[0] as IToken),
  buildEarlyExitMessage: ({ customUserDescription, actual }) =>
    expected(customUserDescription ?? "more", actual[0] as IToken),
};
