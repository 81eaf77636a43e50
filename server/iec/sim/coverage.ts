import type { Statement } from "../semantics/bound.ts";
import type { IecSymbol, Pou } from "../semantics/symbols.ts";
import { positionsIn } from "../syntax/diagnostic.ts";
import type { Compilation } from "./compilation.ts";

export interface ObjectCoverage {
  object: string;
  statements: number;
  /** For each statement that never ran, its line in the implementation. */
  missed: number[];
}

export function pousOf(symbol: IecSymbol): Pou[] {
  if (symbol.kind === "property") return [symbol.get, symbol.set].filter((accessor) => accessor !== undefined);
  const members = "members" in symbol ? [...symbol.members.values()].flatMap(pousOf) : [];
  return "modifiers" in symbol ? [symbol, ...members] : members;
}

function blocksOf(statement: Statement): Statement[][] {
  switch (statement.kind) {
    case "if":
    case "case":
      return [...statement.branches.map(({ body }) => body), statement.else];
    case "try":
      return [statement.body, statement.catch ?? [], statement.finally];
    default:
      return "body" in statement ? [statement.body] : [];
  }
}

function flattened(statements: Statement[]): Statement[] {
  return statements.flatMap((statement) =>
    statement.kind === "label" ? [] : [statement, ...blocksOf(statement).flatMap(flattened)],
  );
}

/** Code that nothing reaches was never compiled, and counts as missed. */
export function coverageOf({ application, counters }: Compilation, covered: Uint8Array): ObjectCoverage[] {
  const pous = application.symbols.filter(({ library }) => !library).flatMap(pousOf);
  return pous.flatMap((pou) => {
    const body = application.body(pou);
    const statements = flattened(body?.statements ?? []);
    if (!body || statements.length === 0) return [];
    const positionOf = positionsIn(body.source);
    const missed = statements.filter((statement) => !covered[counters?.get(statement) ?? -1]);
    return {
      object: pou.path,
      statements: statements.length,
      missed: missed.map(({ start }) => positionOf(start).line),
    };
  });
}
