import { distance } from "fastest-levenshtein";
import type { IecSymbol } from "./symbols.ts";

/** One bit for each character that occurs: names that differ in more than a few bits cannot be near. */
function fingerprint(key: string): number {
  let bits = 0;
  for (let i = 0; i < key.length; i++) bits |= 1 << (key.charCodeAt(i) % 32);
  return bits;
}

function differLittle(a: number, b: number): boolean {
  let rest = a ^ b;
  for (let i = 0; i < 4; i++) rest &= rest - 1;
  return rest === 0;
}

/** Finds the global symbols, and the members of lists and enums, that are spelt like a name. */
export class Speller {
  private readonly byLength: { symbol: IecSymbol; bits: number }[][] = [];
  private readonly answers = new Map<string, IecSymbol[]>();

  constructor(symbols: readonly IecSymbol[]) {
    for (const symbol of symbols) {
      this.add(symbol);
      if (symbol.kind === "list" || symbol.kind === "enum")
        for (const member of symbol.members.values()) this.add(member);
    }
  }

  private add(symbol: IecSymbol): void {
    const entries = this.byLength[symbol.name.length] ?? [];
    this.byLength[symbol.name.length] = entries;
    entries.push({ symbol, bits: fingerprint(symbol.name.toLowerCase()) });
  }

  near(key: string): IecSymbol[] {
    let found = this.answers.get(key);
    if (found) return found;
    found = [];
    const bits = fingerprint(key);
    for (let length = key.length - 2; length <= key.length + 2; length++) {
      for (const entry of this.byLength[length] ?? []) {
        if (differLittle(bits, entry.bits) && isNear(key, entry.symbol.name.toLowerCase())) found.push(entry.symbol);
      }
    }
    this.answers.set(key, found);
    return found;
  }
}

export function isCapitals(name: string): boolean {
  return name.length > 1 && name === name.toUpperCase();
}

/** `Axis1` and `Axis2`. */
export function numberedAlike(a: string, b: string): boolean {
  return a.toLowerCase().replace(/\d+/g, "") === b.toLowerCase().replace(/\d+/g, "");
}

/** `Busy`, `xBusy`, `_bBusy` and `xBusy2`: a block and its base often have one each. */
export function sameStem(a: string, b: string): boolean {
  const stem = (name: string) => name.replace(/^_*(?:[a-z]{1,3}_?(?=[A-Z]))?|(?<!\d)\d+$/g, "").toLowerCase();
  return stem(a) === stem(b);
}

export function isNear(a: string, b: string): boolean {
  return Math.abs(a.length - b.length) <= 2 && distance(a, b) <= 2;
}

/**
 * Whether `written` is so like `declared` that a slip is likelier than a library's name: one character
 * wrong, two swapped, or two too many or too few in a long name.
 */
export function isSlip(written: string, declared: string): boolean {
  const a = written.toLowerCase();
  const b = declared.toLowerCase();
  if (a === b || !isNear(a, b)) return false;
  // Libraries have many names in capitals, and many of them are short: PI, INC, SEQ.
  if (isCapitals(written) && (a.length < 5 || !isCapitals(declared))) return false;
  if (distance(a, b) === 1) return true;
  if (a.length !== b.length) return b.length >= 6 && Math.abs(a.length - b.length) === 2 && a[0] === b[0];
  const at = [...a].findIndex((character, i) => character !== b[i]);
  return a[at] === b[at + 1] && a[at + 1] === b[at];
}
