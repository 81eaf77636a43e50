import { Failure } from "../../common/failure.ts";
import { nearNames, sameName, variableKey } from "../../common/names.ts";
import { didYouMean, listed } from "../../common/wording.ts";
import type { RunState } from "../../ide/operations/online.ts";
import { type Type, typeName } from "../../iec/semantics/types.ts";
import { parseReadBack, valueType } from "../../iec/values.ts";
import { applicationIn, declarationsAbout } from "../../project/code/analyses.ts";
import { localPath } from "../../project/ide-path.ts";
import { readValues, timeName, ValueSets, writeValues } from "../../project/transfer/saved-values.ts";
import type { Context } from "../context.ts";
import { loggedInState } from "../online/logged-in.ts";
import { literalOf } from "../online/variable-values.ts";
import { controllerLabel, declaredCode, literalIn, readSingles, singlesOf, sourceOn } from "./value-sets.ts";

interface Request {
  name?: string;
  file?: string;
  names?: string[];
  app?: string;
}

export async function save(context: Context, request: Request & { overwrite: boolean }) {
  const state = await loggedIn(context, request);
  const code = await declaredCode(context, state, request.names);
  const singles = singlesOf(code.application, request.names);
  if (singles.length === 0) {
    const message = request.names
      ? "These hold no values."
      : "The application has no retained or persistent variables.";
    throw new Failure("nothing_to_save", message, "Name the variables to save in names.");
  }
  const { saved, unreadable, forced } = await readSingles(context, code.file, state, singles);
  const count = Object.keys(saved.values).length;
  // A recipe with a hole in it would be found out only when it is needed.
  if (count === 0 || (request.names && unreadable.length > 0)) {
    const message = `Nothing was saved, since this cannot be read: ${listed(unreadable, 20)}.`;
    throw new Failure("bad_variable", message, "Use names that are on the controller, without the application.");
  }
  const name = request.file ? undefined : (request.name ?? `saved-${timeName()}`);
  const file = name ? new ValueSets(context.home, code.file).fileOf(name) : localPath(context.cwd, request.file ?? "");
  await writeValues(file, saved, request.overwrite);
  return { name, file, count, unreadable, forced };
}

export async function restore(context: Context, request: Request & { preview: boolean }) {
  const state = await loggedIn(context, request);
  const { file, project } = await sourceOn(context, state);
  const set = await open(context, file, request);
  const names = chosen(Object.keys(set.values), request.names);
  const application = applicationIn(declarationsAbout(context, project, names), state.app);
  const present = await context.ide.call("online.read", { app: state.app, names });

  const differences: { name: string; before: string; saved: string; after?: string; type: Type }[] = [];
  const left = { gone: [] as string[], retyped: [] as string[], invalid: [] as string[] };
  let same = 0;
  for (const [at, name] of names.entries()) {
    const [raw, entry] = [present.values[at], set.values[name]];
    if (typeof raw !== "string" || !entry) {
      left.gone.push(name);
      continue;
    }
    const { type } = application.bindExpression(name).expression;
    const now = presentType(raw, type);
    if (now && !sameType(now, entry.type)) {
      left.retyped.push(`${name} (${entry.type} → ${now})`);
      continue;
    }
    const before = literalIn(raw, type);
    try {
      const saved = entry.value === before ? before : literalOf(entry.value, parseReadBack(raw)?.type, type, raw);
      if (saved === before) same++;
      else differences.push({ name, before, saved, type });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      left.invalid.push(`${name} (${error.message})`);
    }
  }

  const remarks = [
    set.altered && "The file has been edited or damaged since it was saved.",
    set.controller !== controllerLabel(state) && `These values are from ANOTHER CONTROLLER: ${set.controller}`,
    !sameName(set.project, file) && `These values are from another project: ${set.project}`,
    left.gone.length > 0 && `Not restored, since they are gone: ${listed(left.gone, 50)}`,
    left.retyped.length > 0 && `Not restored, since their type has changed: ${listed(left.retyped, 50)}`,
    left.invalid.length > 0 && `Not restored, since the value does not fit: ${listed(left.invalid, 50)}`,
  ].filter((remark) => remark !== false);
  const written = differences.length > 0 && !request.preview;
  let { forced } = present;
  if (written) {
    const saved = new Set(names.map(variableKey));
    const result = await context.ide.call("online.restore", {
      app: state.app,
      values: Object.fromEntries(differences.map(({ name, saved }) => [name, saved])),
      origin: set.controller,
      while_running: request.names?.every((name) => saved.has(variableKey(name))) ?? false,
      preview: [`From "${request.name ?? request.file}", saved at ${set.time}.`, ...remarks].join("\n"),
    });
    ({ forced } = result);
    for (const one of differences) {
      const raw = result.after[one.name];
      one.after = raw === undefined ? undefined : literalIn(raw, one.type);
    }
  }
  return { written, differences: differences.map(({ type: _, ...one }) => one), same, ...left, remarks, forced };
}

async function loggedIn(context: Context, { app, name, file }: Request): Promise<RunState> {
  if (name && file) throw new Failure("invalid_arguments", "Give either name or file, not both.");
  return loggedInState(context, app);
}

async function open({ home, cwd }: Context, project: string, { name, file }: Request) {
  const sets = new ValueSets(home, project);
  const path = file ? localPath(cwd, file) : name && sets.fileOf(name);
  const set = path && (await readValues(path));
  if (set) return set;
  const known = await sets.names();
  const message = file ? `There is no file ${path}.` : name ? `There is no set "${name}".` : "Name the set to restore.";
  throw new Failure(
    "not_found",
    message,
    known.length > 0 ? `Saved sets: ${listed(known, 20)}` : "save_values makes one.",
  );
}

/** Those of the saved names that are wanted, or lie below one that is. */
function chosen(saved: string[], wanted: string[] | undefined): string[] {
  if (!wanted) return saved;
  const keys = new Set(wanted.map(variableKey));
  const used = new Set<string>();
  const found = saved.filter((name) => {
    const key = variableKey(name);
    const roots = Array.from(key.matchAll(/[.[]|$/g), ({ index }) => key.slice(0, index)).filter((root) =>
      keys.has(root),
    );
    for (const root of roots) used.add(root);
    return roots.length > 0;
  });
  const missing = wanted.find((name) => !used.has(variableKey(name)));
  if (missing === undefined) return found;
  const near = nearNames(missing, saved);
  const remedy = didYouMean(near) ?? `It has: ${listed(saved, 20)}`;
  throw new Failure("not_found", `The set has no value for ${missing}. Nothing was restored.`, remedy);
}

/** The controller's answer wins over the declaration, which may be ahead of it. An enum can read as its base type. */
function presentType(raw: string, declared: Type): string | undefined {
  const shown = parseReadBack(raw)?.type;
  if (declared.kind === "unknown") return shown?.name;
  if (declared.kind === "enum" && (!shown || shown.family === "integer")) return declared.name;
  return shown && shown.name !== valueType(typeName(declared))?.name ? shown.name : typeName(declared);
}

/** A string of another length is still a string; whether the text fits is checked by itself. */
function sameType(a: string, b: string): boolean {
  return sameName(valueType(a)?.name ?? a, valueType(b)?.name ?? b);
}
