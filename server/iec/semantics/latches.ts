import type { Diagnostic } from "../syntax/diagnostic.ts";
import type { Reference } from "./analysis.ts";
import type { BoundApplication } from "./application.ts";
import { LOCAL_SECTIONS } from "./scope.ts";
import type { IecSymbol } from "./symbols.ts";

/** Set coils whose variable no other code writes. `blindWords` are those of code that was not bound. */
export function unclearedLatches(application: BoundApplication, blindWords: ReadonlySet<string>): Diagnostic[] {
  const setting = new Set<Reference>();
  const latching = application.findings.filter(({ latches }) => latches.length > 0);
  const latches = latching.flatMap((findings) => {
    const writes = new Map(findings.references.filter(isWrite).map((reference) => [reference.start, reference]));
    return findings.latches.map((latch) => {
      const parts: Reference[] = [];
      for (let at = latch.start; at < latch.end; at++) {
        const part = writes.get(at);
        if (part) parts.push(part);
      }
      for (const part of parts) setting.add(part);
      return { findings, latch, symbols: parts.map(({ symbol }) => symbol) };
    });
  });
  if (latches.length === 0) return [];

  const cleared = new Set<IecSymbol>();
  for (const { references } of [...application.findings, ...application.settings])
    for (const reference of references)
      if (isWrite(reference) && !setting.has(reference)) cleared.add(reference.symbol);
  const staysSet = (symbol: IecSymbol) =>
    symbol.kind === "variable" &&
    (LOCAL_SECTIONS.has(symbol.section) || symbol.section === "VAR_OUTPUT" || symbol.section === "FIELD") &&
    symbol.section !== "VAR_TEMP" &&
    // A routine's variables start afresh with each call, and an address may overlap another.
    symbol.owner.kind !== "function" &&
    symbol.owner.kind !== "method" &&
    symbol.type.kind !== "reference" &&
    !symbol.address &&
    !cleared.has(symbol) &&
    !blindWords.has(symbol.name.toLowerCase());
  return latches.flatMap(({ findings, latch: { start, severity, code, message }, symbols }) =>
    symbols.length > 0 && symbols.every(staysSet) ? findings.diagnose(start, severity, code, message) : [],
  );
}

const isWrite = ({ symbol, access }: Reference): boolean =>
  symbol.kind === "variable" && (access === "write" || access === "address");
