import { compiledObjects, type Project, type ProjectObject } from "../model.ts";
import type { Value } from "../semantics/bound.ts";
import { qualifiedName } from "../semantics/symbols.ts";
import { shown } from "./present.ts";
import type { Site } from "./terms.ts";
import type { Cause, Step, Way } from "./way.ts";

export interface Link {
  depth: number;
  name: string;
  value?: string;
  /** Set on a root. */
  cause?: Cause;
  memory?: Step["memory"];
  /** The value that a root would need. */
  needs?: string;
  /** The value of a root with which the code, when tried, gave another result. */
  tried?: string;
  /** The assignment that decides it: `FB_Motor:2` or `PRG_Interlocks network 4`. */
  at?: string;
  /** Where the link above tests it, if not in its assignment. */
  testedAt?: string;
  remark?: string;
  /** Of a root's declaration. */
  comment?: string;
}

interface Entry {
  step: Step;
  depth: number;
  above?: Step;
  /** The step as a root of the whole way. */
  root?: Step;
}

/** Puts ways into the user's terms. */
export class Report {
  private readonly objects: Map<string, ProjectObject>;

  constructor(project: Project) {
    this.objects = new Map(compiledObjects(project.objects).map((object) => [object.path, object]));
  }

  language({ frame }: Site): string | undefined {
    return this.objects.get(frame.body.pou.path)?.language;
  }

  network(site: Site): number {
    if (this.language(site) !== "ld" && this.language(site) !== "fbd") return 0;
    const starts = [...site.frame.body.source.matchAll(/^[ \t]*NETWORK\b/gim)];
    return starts.filter(({ index }) => index <= site.start).length;
  }

  where(site: Site): string {
    const { pou, source } = site.frame.body;
    const network = this.network(site);
    return (
      qualifiedName(pou) + (network ? ` network ${network}` : `:${source.slice(0, site.start).split("\n").length}`)
    );
  }

  text(text: string, sites: readonly Site[] = []): string {
    const names = sites.map((site) => this.where(site));
    return text.replace(/@/g, (mark) => names.shift() ?? mark);
  }

  /** Only the shortest path to each root: others that lead there add nothing. */
  chain({ steps, roots }: Way): Entry[] {
    const queue: { step: Step; from?: (typeof queue)[number]; kept?: boolean }[] = steps.map((step) => ({ step }));
    const seen = new Set<unknown>();
    for (const entry of queue) {
      const { step } = entry;
      const mark = step.cause ? step.key : step.steps;
      if (seen.has(mark)) continue;
      seen.add(mark);
      for (const next of step.steps) queue.push({ step: next, from: entry });
      if (!step.cause || !roots.has(step.key)) continue;
      for (let above: typeof entry | undefined = entry; above; above = above.from) above.kept = true;
    }
    const kept = queue.filter((entry) => entry.kept);
    const below = (from: (typeof queue)[number] | undefined, depth: number): Entry[] =>
      kept
        .filter((entry) => entry.from === from)
        .flatMap((entry) =>
          entry.step.key === from?.step.key && !entry.step.cause
            ? below(entry, depth)
            : [
                { step: entry.step, depth, above: from?.step, root: roots.get(entry.step.key) },
                ...below(entry, depth + 1),
              ],
        );
    return below(undefined, 0);
  }

  link({ step, depth, above, root }: Entry): Link {
    const { name, value, cause, place, written, used, remark, sites } = step;
    const [at, tested, parent] = [written, used, above?.written].map((site) => site && this.where(site));
    const spelt = (one: Value | undefined) =>
      one !== undefined && cause && place ? shown(one, place.type) : undefined;
    return {
      depth,
      name,
      value,
      cause,
      memory: step.memory,
      needs: spelt(root?.needs),
      tried: spelt(root?.tried),
      at,
      testedAt: tested === parent ? undefined : tested,
      remark: remark && this.text(remark, sites),
      comment: cause && place?.variable?.comment?.replace(/\s+/g, " ").slice(0, 100),
    };
  }
}
