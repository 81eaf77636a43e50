import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const words = (list: string) => new RegExp(`^(?:${list.trim().replace(/\s+/g, "|")})$`, "i");

const KEYWORD = words(`
  (?:END_)?(?:IF|CASE|FOR|WHILE|REPEAT|PROGRAM|FUNCTION|FUNCTION_BLOCK|INTERFACE|METHOD|PROPERTY|ACTION|TYPE|STRUCT|UNION|VAR)
  VAR_(?:INPUT|OUTPUT|IN_OUT|TEMP|STAT|INST|GLOBAL|EXTERNAL|CONFIG|GENERIC)
  THEN ELSIF ELSE OF TO BY DO UNTIL RETURN EXIT CONTINUE JMP AND AND_THEN OR OR_ELSE XOR NOT MOD AT
  CONSTANT RETAIN NON_RETAIN PERSISTENT EXTENDS IMPLEMENTS PUBLIC PRIVATE PROTECTED INTERNAL ABSTRACT FINAL
  THIS SUPER ARRAY POINTER REFERENCE __TRY __CATCH __FINALLY __ENDTRY`);
const TYPE = words(
  "BOOL BIT BYTE [DL]?WORD U?[SDL]?INT L?REAL W?STRING L?(?:TIME|DATE|TOD|DT|TIME_OF_DAY|DATE_AND_TIME)",
);
const LITERAL =
  /^(?:L?(?:D|DT|TOD|DATE\w*|TIME_OF_DAY)#[\d:.-]+|\w+#[+-]?[\w.]+|\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?|%[IQM][\w.*]+|(?:TRUE|FALSE)\b)/i;

interface State {
  /** How deep inside block comments, which nest. */
  depth: number;
}

function comment(stream: StringStream, state: State): string {
  do {
    if (stream.match("(*")) state.depth++;
    else if (stream.match("*)")) state.depth--;
    else stream.next();
  } while (state.depth > 0 && !stream.eol());
  return "comment";
}

function token(stream: StringStream, state: State): string | null {
  if (state.depth > 0 || stream.match("(*", false)) return comment(stream, state);
  if (stream.sol() && stream.match(/^NETWORK\b(?!\s*[:.([]).*/)) return "keyword";
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^\{[^}]*\}?/)) return "meta";
  if (stream.match(/^(?:'(?:\$.|[^'$])*'?|"(?:\$.|[^"$])*"?)/)) return "string";
  if (stream.match(LITERAL)) return "number";
  if (stream.match(/^[\p{L}_][\p{L}\d_]*/u)) {
    const word = stream.current();
    return KEYWORD.test(word) ? "keyword" : TYPE.test(word) ? "typeName" : null;
  }
  stream.next();
  return null;
}

const COLOURED = ["keyword", "typeName", "comment", "meta", "string", "number"] as const;

export const structuredText = [
  StreamLanguage.define<State>({ startState: () => ({ depth: 0 }), token }),
  syntaxHighlighting(HighlightStyle.define(COLOURED.map((name) => ({ tag: tags[name], class: `st-${name}` })))),
];
