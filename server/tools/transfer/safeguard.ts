import { Failure } from "../../common/failure.ts";
import { counted, listed } from "../../common/wording.ts";
import type { RunState } from "../../ide/operations/online.ts";
import type { Application } from "../../iec/semantics/analysis.ts";
import { type SavedValues, timeName, ValueSets, writeValues } from "../../project/transfer/saved-values.ts";
import type { Context } from "../context.ts";
import { asFailure } from "../reply.ts";
import { readSingles, type Single, singlesOf, valuesFrom } from "./value-sets.ts";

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
    if (count === 0) throw new Failure("bad_variable", `the controller does not know ${listed(unreadable, 20)}.`);
    const name = `before-${occasion.replaceAll("_", "-")}-${timeName()}`;
    await writeValues(sets.fileOf(name), saved, false);
    await sets.prune();
    this.name = name;
    this.set = { file: sets.fileOf(name), saved };
    this.complete = unreadable.length === 0;
    const missing = this.complete ? "" : ` NOT SAVED, since they cannot be read: ${listed(unreadable, 20)}.`;
    this.text = `Saved ${counted(count, "retained or persistent value")} as "${name}".${missing}`;
  }
}
