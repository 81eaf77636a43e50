import { createToken, Lexer, type TokenType } from "chevrotain";
import { endOfComment, endOfPragma, NAME, STRING } from "./lexical.ts";

/** Each token is named by its own text, so that `token.tokenType.name` is the keyword in upper case. */
export const vocabulary: TokenType[] = [];
export const keywords = new Map<string, TokenType>();
const patterns: TokenType[] = [];

function abstract(name: string, ...categories: TokenType[]): TokenType {
  const type = createToken({ name, pattern: Lexer.NA, categories });
  vocabulary.push(type);
  return type;
}

// Keywords are looked up after lexing: one map access instead of a pattern each.
function keyword(name: string, ...categories: TokenType[]): TokenType {
  const type = abstract(name, ...categories);
  keywords.set(name, type);
  return type;
}

function lexed(config: Parameters<typeof createToken>[0]): TokenType {
  const type = createToken({ line_breaks: false, ...config });
  vocabulary.push(type);
  patterns.push(type);
  return type;
}

const symbol = (name: string, ...categories: TokenType[]) => lexed({ name, pattern: name, categories });

function group(name: string, words: string): TokenType {
  const category = abstract(name);
  for (const word of words.split(" ")) keyword(word, category);
  return category;
}

function delimited(name: string, opener: string, endOf: (text: string, start: number) => number): TokenType {
  const pattern = (text: string, start: number): [string] | null => {
    if (!text.startsWith(opener, start)) return null;
    const end = endOf(text, start);
    return [text.slice(start, end < 0 ? undefined : end)];
  };
  return lexed({ name, pattern, start_chars_hint: [opener.charAt(0)] });
}

const NUMBER = "\\d[\\d_]*(?:#\\w*|(?:\\.\\d[\\d_]*)?(?:[eE][+-]?\\d+)?)";
const TYPED_VALUE = `#(?:[+-]?${NUMBER}|(?:[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])\\b|${STRING})`;

export const Literal = abstract("a literal");
export const Operator = abstract("an operator");
export const Prefix = abstract("a sign");
export const Assignment = abstract("an assignment");

lexed({ name: "space", pattern: /[ \t\r\n\f\v\u00a0\ufeff]+/, group: Lexer.SKIPPED });
export const LineComment = lexed({ name: "line comment", pattern: /\/\/[^\r\n]*/ });
export const BlockComment = delimited("comment", "(*", endOfComment);
export const Pragma = delimited("pragma", "{", endOfPragma);
export const Duration = lexed({
  name: "duration",
  pattern: /L?T(?:IME)?#[+-]?\w*(?:\.\d\w*){0,9}/i,
  categories: Literal,
});
lexed({
  name: "date",
  pattern: /L?(?:D(?:ATE(?:_AND_TIME)?|T)?|TIME_OF_DAY|TOD)#\d*(?:[-:.]\d+){0,9}/i,
  categories: Literal,
});
export const Identifier = lexed({ name: "a name", pattern: new RegExp(`${NAME}(?:${TYPED_VALUE})?|\`[^\`\\n]+\``) });
export const Numeral = lexed({ name: "a number", pattern: new RegExp(NUMBER), categories: Literal });
export const Text = lexed({ name: "a string", pattern: new RegExp(STRING), categories: Literal });
export const Address = lexed({ name: "an address", pattern: /%[IQM](?:[XBWDL]?\*|[XBWDL]?\d+(?:\.\d+){0,9})/i });
export const Partial = lexed({ name: "a part", pattern: /%[XBWDL]\d+/i });
export const Typed = abstract("a typed literal", Literal);

export const Assign = symbol(":=", Assignment);
export const Arrow = symbol("=>");
lexed({ name: "foreign operator", pattern: /==|!=|&&|\|\||[-+]=/ });
for (const name of ["<>", "<=", ">=", "**", "/", "&"]) symbol(name, Operator);
export const Equal = symbol("=", Operator);
export const Less = symbol("<", Operator);
export const Greater = symbol(">", Operator);
export const Star = symbol("*", Operator);
symbol("+", Operator, Prefix);
symbol("-", Operator, Prefix);
export const Dots = symbol("..");
export const Dot = symbol(".");
export const Hash = symbol("#");
export const Caret = symbol("^");
export const Comma = symbol(",");
export const Colon = symbol(":");
export const Semicolon = symbol(";");
export const Open = symbol("(");
export const Close = symbol(")");
export const OpenBracket = symbol("[");
export const CloseBracket = symbol("]");
// biome-ignore lint/suspicious/noControlCharactersInRegex: every character must yield a token
lexed({ name: "stray character", pattern: /[\x00-\uffff]/ });

export const RefAssign = abstract("REF=", Assignment);
export const wordAssignments = new Map([
  ["S", abstract("S=", Assignment)],
  ["R", abstract("R=", Assignment)],
  ["REF", RefAssign],
]);

for (const name of ["OR", "OR_ELSE", "XOR", "AND", "AND_THEN", "MOD"]) keyword(name, Operator);
keyword("NOT", Prefix);
keyword("TRUE", Literal);
keyword("FALSE", Literal);
export const Self = group("THIS or SUPER", "THIS SUPER");

/** Words that begin a statement, and words that end a list of statements: where recovery resumes. */
export const Opener = abstract("a statement");
export const Closer = abstract("the end of a block");
export const If = keyword("IF", Opener);
export const Then = keyword("THEN");
export const Elsif = keyword("ELSIF", Closer);
export const Else = keyword("ELSE", Closer);
export const EndIf = keyword("END_IF", Closer);
export const Case = keyword("CASE", Opener);
export const Of = keyword("OF");
export const EndCase = keyword("END_CASE", Closer);
export const For = keyword("FOR", Opener);
export const To = keyword("TO");
export const By = keyword("BY");
export const Do = keyword("DO");
export const EndFor = keyword("END_FOR", Closer);
export const While = keyword("WHILE", Opener);
export const EndWhile = keyword("END_WHILE", Closer);
export const Repeat = keyword("REPEAT", Opener);
export const Until = keyword("UNTIL", Closer);
export const EndRepeat = keyword("END_REPEAT", Closer);
export const Try = keyword("__TRY", Opener);
export const Catch = keyword("__CATCH", Closer);
export const Finally = keyword("__FINALLY", Closer);
export const EndTry = keyword("__ENDTRY", Closer);
export const Jump = keyword("JMP", Opener);
export const Leave = abstract("RETURN, EXIT or CONTINUE");
for (const name of ["RETURN", "EXIT", "CONTINUE"]) keyword(name, Leave, Opener);

/** Keywords in test files only: `test` is a common name for a variable. */
export const Test = abstract("TEST", Closer);
export const EndTest = abstract("END_TEST", Closer);

export const Pou = group("a header", "PROGRAM FUNCTION_BLOCK FUNCTION INTERFACE METHOD PROPERTY");
export const EndPou = group(
  "the end of an object",
  "END_PROGRAM END_FUNCTION_BLOCK END_FUNCTION END_INTERFACE END_METHOD END_PROPERTY END_ACTION",
);
export const Section = group(
  "a VAR block",
  "VAR VAR_INPUT VAR_OUTPUT VAR_IN_OUT VAR_TEMP VAR_STAT VAR_INST VAR_GLOBAL VAR_EXTERNAL VAR_CONFIG VAR_GENERIC",
);
export const Qualifier = group("a qualifier", "CONSTANT RETAIN NON_RETAIN PERSISTENT");
export const EndVar = keyword("END_VAR");
export const Extends = keyword("EXTENDS");
export const Implements = keyword("IMPLEMENTS");
export const At = keyword("AT");
export const Type = keyword("TYPE");
export const EndType = keyword("END_TYPE");
export const Struct = keyword("STRUCT");
export const EndStruct = keyword("END_STRUCT");
export const Union = keyword("UNION");
export const EndUnion = keyword("END_UNION");
export const ArrayWord = keyword("ARRAY");
export const Indirect = group("POINTER or REFERENCE", "POINTER REFERENCE");
export const StringWord = group("STRING or WSTRING", "STRING WSTRING");

export const lexer = new Lexer(patterns, { positionTracking: "onlyOffset", skipValidations: true });
