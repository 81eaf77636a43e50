import { Failure } from "../common/failure.ts";
import type { RunState } from "../ide/operations/online.ts";
import type { Project } from "../iec/model.ts";
import type { Application } from "../iec/semantics/analysis.ts";
import { leavesOf } from "../iec/semantics/leaves.ts";
import { retainedIn } from "../iec/semantics/retained.ts";
import { type Type, typeName } from "../iec/semantics/types.ts";
import { parseReadBack } from "../iec/values.ts";
import { analysisOf } from "../project/findings.ts";
import { type SavedValues, timeName, ValueSets, writeValues } from "../project/saved-values.ts";
import { openReader } from "../project/snapshot.ts";
import { lastTransferred } from "../project/transfers.ts";
import type { Context } from "./context.ts";
import { counted } from "./editing.ts";
import { asFailure } from "./reply.ts";
import { literalOf, reading } from "./variable-values.ts";

const MOST_VALUES = 100_000;

export interface Single {
  name: string;
  type: Type;
}

export function applicationIn(context: Context, project: Project, path: string): Application {
  const { applications } = analysisOf(context, project);
  const found = applications.find((one) => one.path === path) ?? (applications.length === 1 && applications[0]);
  if (found) return found;
  throw new Failure("not_found", `The code of ${path} cannot be found.`, "Check with get_tree.");
}

/** The declarations of the code on the controller, as far as we know them. */
export async function runningCode(context: Context, { app }: RunState) {
  const { file, project } = (await lastTransferred(context, app)) ?? (await (await openReader(context)).all("code"));
  return { file, application: applicationIn(context, project, app) };
}

/** The single values at or below these names; without names, all retained and persistent ones. */
export function singlesOf(application: Application, names?: string[]): Single[] {
  const singles = new Map<string, Single>();
  for (const root of names ? names.map((name) => placeOf(application, name)) : retainedIn(application)) {
    for (const { name, type, variable } of leavesOf(root)) {
      // An address is worthless after a transfer, and harmful when written back.
      if (["pointer", "reference", "interface"].includes(type.kind)) continue;
      if (variable?.constant && variable.section !== "VAR_INPUT") continue;
      if (singles.set(keyOf(name), { name, type: type as Type }).size <= MOST_VALUES) continue;
      throw new Failure("too_large", "That is more than 100,000 values.", "Save them in parts, with names.");
    }
  }
  return [...singles.values()];
}

function placeOf(application: Application, name: string) {
  const symbol = application.lookup(name);
  if (symbol?.kind === "list" || symbol?.kind === "program") return { name: symbol.name, type: symbol };
  return { name, type: application.bindExpression(name).expression.type };
}

export const keyOf = (name: string): string => name.replace(/\s/g, "").toLowerCase();

export const controllerOf = ({ app, address }: RunState): string => `${app} (${address})`;

/** One spelling for each value, whatever the IDE's display mode. */
export function literalIn(raw: string, type: Type): string {
  const { text } = reading(raw);
  try {
    return literalOf(text, parseReadBack(raw)?.type, type, raw);
  } catch (error) {
    if (error instanceof Failure) return text;
    throw error;
  }
}

export function valuesFrom(singles: Single[], rawOf: (name: string, at: number) => string | null | undefined) {
  const values: SavedValues["values"] = {};
  for (const [at, { name, type }] of singles.entries()) {
    const raw = rawOf(name, at);
    if (typeof raw !== "string") continue;
    const shown = type.kind === "unknown" ? parseReadBack(raw)?.type.name : undefined;
    values[name] = { type: shown ?? typeName(type), value: literalIn(raw, type) };
  }
  return values;
}

export async function readSingles({ ide }: Context, project: string, state: RunState, singles: Single[]) {
  const read = await ide.call("online.read", { app: state.app, names: singles.map(({ name }) => name) });
  const values = valuesFrom(singles, (_, at) => read.values[at]);
  const saved: SavedValues = { project, controller: controllerOf(state), time: new Date().toISOString(), values };
  return { saved, unreadable: Object.keys(read.errors), forced: read.forced };
}

export function listed(items: readonly string[], most = 20, separator = ", "): string {
  return items.slice(0, most).join(separator) + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** Retained and persistent values, saved before something that may reset them. */
export class Safeguard {
  /** For the window and the reply. */
  text = "The application has no retained or persistent values to save.";
  complete = true;
  name?: string;
  private singles: Single[] = [];
  private set?: { file: string; saved: SavedValues };

  private constructor(private readonly context: Context) {}

  /** Never fails: the engineer decides whether to go on without the values. */
  static async take(context: Context, occasion: string, file: string, state: RunState, code: Application) {
    const guard = new Safeguard(context);
    await guard.save(occasion, file, state, code).catch((error) => {
      context.signal.throwIfAborted();
      guard.complete = false;
      guard.text = `Retained and persistent values are NOT SAVED: ${asFailure(error).message}`;
    });
    return guard;
  }

  get names(): string[] {
    return Object.keys(this.set?.saved.values ?? {});
  }

  /** The window may have been open for minutes, so the bridge's reading after the click replaces ours. */
  async update(raw: Record<string, string>): Promise<void> {
    if (!this.set) return;
    const { file, saved } = this.set;
    Object.assign(
      saved.values,
      valuesFrom(this.singles, (name) => raw[name]),
    );
    await writeValues(file, { ...saved, time: new Date().toISOString() }, true);
  }

  /** How the saved values stand on the controller now, whose code is `code`. */
  async compare(state: RunState, code: Application): Promise<string[]> {
    if (!this.set) return [];
    const { project, values } = this.set.saved;
    const singles = this.names.map((name) => ({ name, type: code.bindExpression(name).expression.type }));
    const now = (await readSingles(this.context, project, state, singles)).saved.values;
    const changed = Object.entries(values).flatMap(([name, { value }]) =>
      now[name]?.value === value ? [] : `${name}: ${value} → ${now[name]?.value ?? "(gone)"}`,
    );
    if (changed.length === 0) return ["All of them still have their values."];
    const cause = state.state === "run" ? ", which the running program may have done" : "";
    return [
      `${changed.length} of them changed${cause}: ${listed(changed, 30, "; ")}`,
      `restore_values with name "${this.name}" writes them back.`,
    ];
  }

  private async save(occasion: string, project: string, state: RunState, code: Application): Promise<void> {
    this.singles = singlesOf(code);
    if (this.singles.length === 0) return;
    const sets = new ValueSets(this.context.home, project);
    if (!state.logged_in) {
      const newest = await sets.newestAutomatic();
      const earlier = newest ? ` The last set that was saved is "${newest}".` : "";
      throw new Failure("not_logged_in", `they can be read only while the IDE is logged in.${earlier}`);
    }
    const { saved, unreadable } = await readSingles(this.context, project, state, this.singles);
    const count = Object.keys(saved.values).length;
    if (count === 0) throw new Failure("bad_variable", `the controller does not know ${listed(unreadable)}.`);
    const name = `before-${occasion.replaceAll("_", "-")}-${timeName()}`;
    await writeValues(sets.fileOf(name), saved, false);
    await sets.prune();
    this.name = name;
    this.set = { file: sets.fileOf(name), saved };
    this.complete = unreadable.length === 0;
    const missing = this.complete ? "" : ` NOT SAVED, since they cannot be read: ${listed(unreadable)}.`;
    this.text = `Saved ${counted(count, "retained or persistent value")} as "${name}".${missing}`;
  }
}
