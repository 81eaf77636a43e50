import { endOfComment, endOfPragma, STRING } from "../syntax/lexical.ts";
import { type Directive, readDirective } from "./directives.ts";

/** A word or directive that may shape a file. */
export interface Mark {
  /** In upper case; empty at the end of the text and for a directive. */
  word: string;
  directive?: Directive;
  start: number;
  end: number;
  /** But for comments and pragmas. */
  firstOnLine: boolean;
  /** Where the comments and pragmas directly above begin. */
  lead: number;
  /** Something other than comments lies between the previous mark and this one. */
  afterCode: boolean;
}

const BLOCKS =
  "PROGRAM|FUNCTION_BLOCK|FUNCTION|INTERFACE|METHOD|PROPERTY|ACTION|TRANSITION|GET|SET|TYPE|TEST|CONFIGURATION|RESOURCE";
const SECTIONS = "VAR(?:_(?:INPUT|OUTPUT|IN_OUT|TEMP|STAT|INST|GLOBAL|EXTERNAL|CONFIG|GENERIC))?";
// A ladder network's title is free text.
const TITLE = "(?<=^|\\n)[ \\t]*NETWORK[ \\t:][^\\n;]*(?=\\n)";
// A line of a chart's text, which is no member.
const CHART_LINE = "(?<=^|\\n)[ \\t]*TRANSITION FROM [^\\n]*END_TRANSITION";
const PATTERN = `//[^\\n]*|\\(\\*|\\{|${STRING}|${TITLE}|${CHART_LINE}|\\b(?<![.#])((?:END_)?(?:${BLOCKS})|${SECTIONS}|END_VAR)\\b`;

const isSpace = (code: number) => code <= 0x20 || code === 0xa0;

/** Finds the marks of a file without parsing it, so that errors in the code do not matter. */
export class Marks {
  /** Where a comment or pragma starts that never ends. */
  unclosed?: number;
  private readonly pattern = new RegExp(PATTERN, "gi");

  constructor(private readonly text: string) {}

  skipTo(offset: number): void {
    this.pattern.lastIndex = offset;
  }

  next(): Mark {
    const { text, pattern } = this;
    let afterCode = false;
    let lead: number | undefined;
    for (;;) {
      const from = pattern.lastIndex;
      const found = pattern.exec(text);
      const start = found?.index ?? text.length;

      let gapStart = start;
      let lineStart: number | undefined;
      let lineEnds = 0;
      for (; gapStart > from && isSpace(text.charCodeAt(gapStart - 1)); gapStart--) {
        if (text[gapStart - 1] !== "\n") continue;
        lineStart ??= gapStart;
        lineEnds++;
      }
      if (gapStart === 0) lineStart ??= 0;
      if (gapStart > from) afterCode = true;
      if (gapStart > from || lineEnds > 1 || lead === undefined) lead = lineStart;

      const [image = "", word] = found ?? [];
      const directive = start === lineStart && image.startsWith("//@") ? readDirective(image) : undefined;
      if (!found || word || directive) {
        const end = start + image.length;
        pattern.lastIndex = end;
        const firstOnLine = lead !== undefined;
        return { word: word?.toUpperCase() ?? "", directive, start, end, firstOnLine, lead: lead ?? start, afterCode };
      }
      if (image === "(*" || image === "{") {
        const end = (image === "{" ? endOfPragma : endOfComment)(text, start);
        if (end < 0) this.unclosed = start;
        pattern.lastIndex = end < 0 ? text.length : end;
      } else if (!image.startsWith("//")) {
        afterCode = true;
        lead = undefined;
      }
    }
  }
}
