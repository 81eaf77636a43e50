import { distance } from "fastest-levenshtein";

/** IEC names and object paths match without case. */
export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Whether an object's path is `root`, or lies below it. */
export function liesIn(path: string, root: string): boolean {
  return path === root || path.startsWith(`${root}/`);
}

/** Equal for all spellings of one variable, such as `GVL.a[1, 2]` and `gvl.A[1,2]`. */
export function variableKey(name: string): string {
  return name.replace(/\s/g, "").toLowerCase();
}

/** The candidates that `name` may be a misspelling of, nearest first. */
export function nearNames(name: string, candidates: Iterable<string>, limit = 3): string[] {
  const wanted = name.toLowerCase();
  const reach = Math.max(2, Math.floor(wanted.length / 3));
  const scores = new Map<string, number>();
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - wanted.length) > reach) continue;
    const score = distance(wanted, candidate.toLowerCase());
    if (score <= reach && score < wanted.length) scores.set(candidate, score);
  }
  return [...scores]
    .sort((a, b) => a[1] - b[1])
    .slice(0, limit)
    .map(([candidate]) => candidate);
}
