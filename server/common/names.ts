import { distance } from "fastest-levenshtein";

/** IEC names and object paths match without case. */
export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Whether an object's path is `root`, or lies below it. */
export function liesIn(path: string, root: string): boolean {
  return path === root || path.startsWith(`${root}/`);
}

/**
 * The applications that `name` means: those whose path ends in it or, failing that, has its levels in that order, so
 * that a controller's name will do. The bridge follows the same rule.
 */
export function applicationsNamed<T>(name: string, applications: readonly T[], pathOf: (one: T) => string): T[] {
  const levels = (text: string, separator = /[/\\]/) => text.toLowerCase().split(separator).filter(Boolean);
  const endsIn = (path: string) => `/${path.toLowerCase()}`.endsWith(`/${levels(name).join("/")}`);
  const hasInOrder = (wanted: string[]) => (path: string) =>
    levels(path).reduce((found, level) => found + Number(level === wanted[found]), 0) === wanted.length;
  for (const fits of [endsIn, hasInOrder(levels(name)), hasInOrder(levels(name, /[/\\.]/))]) {
    const hits = applications.filter((one) => fits(pathOf(one)));
    // A child application goes only by its own name.
    const outer = hits.filter((one) => !hits.some((other) => other !== one && liesIn(pathOf(one), pathOf(other))));
    if (outer.length > 0) return outer;
  }
  return [];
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
