import type { Name, Span } from "../syntax/ast.ts";
import type { Part, Problem } from "../syntax/diagnostic.ts";
import type { Access, Reference } from "./analysis.ts";
import type { Expression, Unknown } from "./bound.ts";
import type { Globals } from "./globals.ts";
import type { Block, Enum, IecSymbol, Pou, Struct, Variable, VariableList } from "./symbols.ts";
import { UNKNOWN } from "./types.ts";

/** A store to a static variable or an address. Equal keys mean the same memory. */
export interface StaticWrite extends Span {
  key: string;
  variable?: Variable;
}

/** All that binding one text has learnt. It is kept for as long as the text and what it names stay the same. */
export class Findings {
  readonly problems: Problem[] = [];
  readonly references: Reference[] = [];
  /** Names that may come from a library. */
  readonly unknown: string[] = [];
  /** The global names that were asked for, found or not, in lower case. */
  readonly lookups = new Set<string>();
  /** Those that were not found: a new name nearby can turn them into misspellings. */
  readonly misses: string[] = [];
  readonly writes: StaticWrite[] = [];
  /** Parts of the text that were not bound: branches that are not compiled, or all of it. */
  readonly blind: Span[] = [];

  constructor(
    readonly path: string,
    readonly part: Part,
    readonly text: string,
  ) {}
}

export type Container = Pou | Struct | Enum | VariableList;

/** Where a text is bound, and where its findings go. */
export class Scope {
  /** The block whose members are in reach. */
  readonly block: Block | undefined;
  /** Tests and watch expressions may touch what is private. */
  unrestricted = false;
  /** Variables that only this body sees. */
  hidden: Map<string, Variable> | undefined;

  constructor(
    readonly globals: Globals,
    readonly findings: Findings,
    readonly container?: Container,
    readonly library?: string,
  ) {
    if (container && "interfaces" in container) this.block = container;
    else this.block = container && "owner" in container ? container.owner : undefined;
  }

  error({ start, end }: Span, code: string, message: string): void {
    this.findings.problems.push({ start, end, severity: "error", code, message });
  }

  warn({ start, end }: Span, code: string, message: string): void {
    this.findings.problems.push({ start, end, severity: "warning", code, message });
  }

  /** Reports an error and stands in for the expression, so that nothing follows from it. */
  fail(span: Span, code: string, message: string, operands: Expression[] = []): Unknown {
    this.error(span, code, message);
    return unknown(message, span, operands);
  }

  refer(symbol: IecSymbol, { start, end }: Span, access: Access, indirect = false): void {
    const { path, part, references } = this.findings;
    references.push({ symbol, access, indirect, path, part, start, end });
  }

  /** Counts a name as unchecked. */
  unseen(name: Name, operands: Expression[] = []): Unknown {
    this.findings.unknown.push(name.text);
    return unknown(name.text, name, operands);
  }

  textOf({ start, end }: Span): string {
    return this.findings.text.slice(start, end);
  }
}

export function unknown(name: string, { start, end }: Span, operands: Expression[] = []): Unknown {
  return { kind: "unknown", type: UNKNOWN, start, end, name, operands };
}
