import type { Usage } from "./family.ts";
import { marksIn, REVERTED } from "./plant.ts";

export type Rule =
  | "unapproved actuation"
  | "applied twice"
  | "lost change"
  | "false refusal"
  | "half an edit"
  | "wrong reply"
  | "unexpected error"
  | "hang"
  | "leaked secret"
  | "growth"
  | "crash"
  | "process left";

/** What the caller was told. `removed` is for a mark that the engineer has tidied away. */
export type Told = "unknown" | "done" | "refused" | "removed";

interface Change {
  told: Told;
  /** It has been found in the project or on the controller. */
  seen: boolean;
}

interface Mark extends Change {
  object: string;
}

/** The bridge acts within 10 s of a click, and a fault may freeze it meanwhile. */
const APPROVAL_LIFE_MS = 30_000;
const SLACK: Usage = { megabytes: 64, threads: 10, sockets: 10, files: 10 };
const STEADY_SAMPLES = 3;

const APPROVED_BY: Record<string, string[]> = {
  "Log in to the controller": ["login"],
  "Start the application": ["start"],
  "Stop the application": ["stop"],
  "Online change": ["login", "online_change"],
};

/** Compares what callers were told with what has happened in the IDE and on the controller. */
export class Ledger {
  readonly violations: { rule: Rule; detail: string }[] = [];
  readonly counts: Record<string, number> = {};
  readonly usage = new Map<string, Usage[]>();
  readonly secrets: string[] = [];
  /** While a transfer is under way nobody starts an edit, or every approval of one would go stale. */
  transfers = 0;
  onViolation?: (line: string) => void;
  private readonly marks = new Map<string, Mark>();
  private readonly writes = new Map<string, Change>();
  private readonly batches = new Set<string[]>();
  private approvals: { event: string; until: number }[] = [];
  private serial = 100_000;

  fail(rule: Rule, detail: string): void {
    if (this.violations.some((known) => known.detail === detail)) return;
    this.violations.push({ rule, detail });
    this.onViolation?.(`${rule}: ${detail}`);
  }

  count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  newMark(author: "ours" | "theirs", object: string): string {
    const name = `${author}_${this.serial++}`;
    this.marks.set(name, { object, told: "unknown", seen: false });
    return name;
  }

  /** A value that no other call writes, and its event on the controller. */
  newWrite(variable: string): { value: number; event: string } {
    const value = this.serial++;
    const event = `write ${variable} ${value}`;
    this.writes.set(event, { told: "unknown", seen: false });
    return { value, event };
  }

  /** These marks land together or not at all. */
  together(marks: string[]): void {
    this.batches.add(marks);
  }

  /** An IDE that is killed in the middle of an edit cannot roll it back. */
  ideKilled(): void {
    this.batches.clear();
  }

  told(name: string, told: Told): void {
    const write = this.writes.get(name);
    const change = write ?? this.marks.get(name)!;
    if (told === "refused" && change.seen) this.fail("false refusal", `${name} was refused, and has happened`);
    if (write && told === "done" && !write.seen) this.fail("lost change", `${name} was confirmed, and never happened`);
    if (change.told !== "removed") change.told = told;
  }

  /** The operator clicks Allow in a window with this text. */
  approve(text: string): void {
    const [title = ""] = text.split("\n");
    for (const event of APPROVED_BY[title] ?? []) this.approvals.push({ event, until: Date.now() + APPROVAL_LIFE_MS });
    const [, variable, from, to] = /^(GVL\.\w+): (\d+|\(changing\)) → (\d+)$/m.exec(text) ?? [];
    for (const value of variable ? (title.startsWith("Pulse") ? [to, from] : [to]) : []) {
      this.approvals.push({ event: `write ${variable} ${value}`, until: Number.POSITIVE_INFINITY });
    }
  }

  /** A script has done this to the controller. */
  actuated(event: string): void {
    this.count(`actuated ${event.split(" ")[0]}`);
    this.approvals = this.approvals.filter(({ until }) => until > Date.now());
    // A pulse goes back to a value that its window may not have shown.
    const wordings = [event, event.replace(/\d+$/, "(changing)")];
    const index = this.approvals.findIndex((approval) => wordings.includes(approval.event));
    const write = this.writes.get(event);
    if (index >= 0) this.approvals.splice(index, 1);
    else this.fail(write?.seen ? "applied twice" : "unapproved actuation", `${event} has no click of its own`);
    if (write?.told === "refused") this.fail("false refusal", `${event} was refused, and has happened`);
    if (write) write.seen = true;
  }

  /** To be called between two jobs of the bridge. */
  checkProject(bodies: Map<string, string>): void {
    const found = new Set<string>();
    for (const [object, body] of bodies) {
      for (const name of marksIn(body)) {
        const mark = this.marks.get(name)!;
        if (found.has(name) || mark.object !== object) this.fail("applied twice", `${name} is in ${object} again`);
        if (mark.told === "refused") this.fail("false refusal", `${name} was refused, and is in ${object}`);
        if (mark.told === "removed") this.fail("lost change", `${name}, which the engineer removed, is back`);
        found.add(name);
        mark.seen = true;
      }
    }
    for (const name of this.due()) {
      if (!found.has(name)) this.fail("lost change", `${name} is gone from ${this.marks.get(name)!.object}`);
    }
    for (const batch of this.batches) {
      const landed = batch.filter((name) => this.marks.get(name)!.seen);
      if (landed.length === 0) continue;
      if (landed.length < batch.length) this.fail("half an edit", `only ${landed} of ${batch} has landed`);
      this.batches.delete(batch);
    }
  }

  /** The marks that must be in the project now. */
  due(object?: string): string[] {
    const due: string[] = [];
    for (const [name, mark] of this.marks) {
      if (mark.told === "removed" || (object && mark.object !== object)) continue;
      if ((mark.told === "done" || mark.seen) && !(mark.object === REVERTED && name.startsWith("ours"))) due.push(name);
    }
    return due;
  }

  /** A read must show all that was due when it began, unless the engineer has removed it since. */
  checkFresh(text: string, due: string[]): void {
    const missing = due.filter((name) => !text.includes(name) && this.marks.get(name)!.told !== "removed");
    if (missing.length > 0) this.fail("wrong reply", `a stale read lacks ${missing}`);
  }

  checkSecrets(place: string, text: string): void {
    if (this.secrets.some((secret) => text.includes(secret))) this.fail("leaked secret", `in ${place}`);
  }

  /** A process may swell for a moment, and warms up in the first half of its life. It may not stay larger after that. */
  checkUsage(process: string, usage: Usage): void {
    const samples = [...(this.usage.get(process) ?? []), usage];
    this.usage.set(process, samples);
    if (samples.length < 2 * STEADY_SAMPLES) return;
    for (const kind of Object.keys(SLACK) as (keyof Usage)[]) {
      const values = samples.map((sample) => sample[kind]);
      const early = Math.max(...values.slice(0, kind === "megabytes" ? values.length / 2 : STEADY_SAMPLES));
      if (Math.min(...values.slice(-STEADY_SAMPLES)) > early + SLACK[kind]) {
        this.fail("growth", `${kind} of ${process}: ${values.join(" ")}`);
      }
    }
  }
}
