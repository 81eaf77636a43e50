import { groupedBy } from "../../common/groups.ts";
import type { Cycle, Place } from "../cycle/index.ts";

const MOST_PER_BODY = 20;

function firstDifference(one: string, other: string): number {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return at;
}

/** What `cycle` writes around the first edit in each body that `other` has with another text. It only guides a search. */
export function cellsNearEdits(cycle: Cycle, other: Cycle): Place[] {
  const sources = new Map(other.calls.map(({ callee }) => [callee.path, other.application.body(callee)?.source]));
  const edited = cycle.writes.filter(({ task, site: { frame } }) => {
    const { pou, source } = frame.body;
    return task !== undefined && !pou.library && sources.get(pou.path) !== source;
  });
  const cells = [...groupedBy(edited, ({ site }) => site.frame.body)].flatMap(([{ pou, source }, writes]) => {
    const at = firstDifference(source, sources.get(pou.path) ?? "");
    const distanceOf = ({ start, end }: { start: number; end: number }) => Math.max(0, start - at, at - end);
    const nearest = writes.toSorted((a, b) => distanceOf(a.site) - distanceOf(b.site));
    return [...new Set(nearest.map(({ target }) => target))].slice(0, MOST_PER_BODY);
  });
  return [...new Set(cells)];
}
