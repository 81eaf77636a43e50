import { reshapeJson, reshapeXml } from "./reshape.ts";

export interface Mutant {
  /** What was done to the seed, for the report. */
  recipe: string;
  /** A mutant that repeats something fills about `size` characters. */
  text(size: number): string;
  grows: boolean;
}

const TOKEN = /<\/?[\w:]+(?:\s[^<>]*)?>|[\w#]+|:=|=>|->|\(\*|\*\)|\/\/@?|\r\n|./gsu;
const FINE_TOKEN = /\w+|./gsu;
const AWKWARD = [
  ..."\0\r\n\t \uFEFF\u2028\u00A0ßİ🙂\"'\\$%&<>[](){},;.:#-+*/=^|_0",
  ...["\uD800", "-1", "1e999", "NaN", "0x10", "4294967296", "18446744073709551616", "9".repeat(400), ".."],
  ...["__proto__", "constructor", "toString", "null", "[]", "{}"],
];

/** Long runs of these are what a regular expression rescans. */
const RUNS = [..." \n\n(a0_\t"];

/** The same seed gives the same mutants. They cut at the format's tokens, and borrow from its other samples. */
export function* mutants(samples: string[], words: string[], seed: number): Generator<Mutant> {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647 || 1;
    return state % Math.max(1, limit);
  };
  const pick = <T>(list: T[]) => list[below(list.length)];
  const cuts = [TOKEN, TOKEN, FINE_TOKEN, /.*\n|.+/g].map((token) => samples.map((text) => text.match(token) ?? []));

  const reshape = { "<": reshapeXml, "{": reshapeJson }[samples[0][0]];

  for (;;) {
    while (reshape && below(3) > 0) yield reshape(pick(samples), below);
    const pool = pick(cuts);
    const tokens = [...pick(pool)];
    const piece = (from = pick(pool), at = below(from.length)) => from.slice(at, at + 1 + below(1 + below(8))).join("");
    const filler = () => pick([() => pick(AWKWARD), () => pick(words), () => pick(words), piece, piece])();
    const recipe: string[] = [];
    const grows = below(4) === 0;
    for (let edits = grows ? below(2) : 1 + below(4); edits > 0; edits--) {
      const [at, added] = [below(tokens.length), below(4) === 0 ? "" : filler()];
      const removed = tokens.splice(at, below(40) === 0 ? tokens.length : below(3), added).join("");
      recipe.push(`${JSON.stringify(removed.slice(0, 40))} -> ${JSON.stringify(added.slice(0, 60))}`);
    }
    const first = below(tokens.length);
    const second = first + below(Math.min(12, tokens.length - first));
    const opening = pick([() => piece(tokens, first), filler, () => pick(RUNS)])();
    const closing = below(3) ? "" : below(2) ? piece(tokens, second) : filler();
    // Repeats that differ get past the checks for duplicates.
    const numbered = below(2) === 0;
    const repeat = (text: string, times: number) =>
      numbered
        ? Array.from({ length: times }, (_, n) => text.replace(/\b[a-z]+[A-Z]\w*(?![\w="])|\b\d+\b/, `$&${n}`)).join("")
        : text.repeat(times);
    const [head, middle, tail] = [tokens.slice(0, first), tokens.slice(first, second), tokens.slice(second)].map(
      (part) => part.join(""),
    );
    if (grows) recipe.push(`repeat ${JSON.stringify([opening, closing])} after ${JSON.stringify(head.slice(-50))}`);
    yield {
      recipe: recipe.join(", "),
      grows,
      text(size) {
        const times = grows ? Math.ceil(size / (opening.length + closing.length || 1)) : 0;
        return head + repeat(opening, times) + middle + repeat(closing, times) + tail;
      },
    };
  }
}
