import { nanoid } from "nanoid";
import { Failure } from "../../common/failure.ts";
import { inTurn } from "../../project/access.ts";
import { converge } from "../../project/edit/converge.ts";
import { edit } from "../../project/edit/edit.ts";
import { type Entries, FIELDS, isUnreadable, pathOf } from "../../project/entry.ts";
import { comparable } from "../../project/history/changes.ts";
import { fieldText } from "../../project/history/diff.ts";
import { type EditRecord, History, type Item } from "../../project/history/history.ts";
import { Reader } from "../../project/snapshot.ts";
import { load } from "../../project/store.ts";
import { type IdeObject, View } from "../../project/view.ts";
import type { Context } from "../context.ts";
import type { Calls, ChangeKey, Overview, PartDiff, TreeNode } from "./api.ts";
import { changedRungs } from "./ladder-diff.ts";
import { adopt, type Pending, pendingChanges } from "./pending.ts";

interface Review {
  view: View;
  checkpoint: Item;
  stored: View;
  /** What is stored, but for the objects that cannot be compared. */
  accepted: View;
  edits: Map<string, EditRecord>;
  pending: Pending[];
  stamp: string;
}

const LEAST_REST_MS = 30_000;
/** Scanning takes at most this share of the IDE's time. */
const SCAN_SHARE = 0.03;

const memory = () => ({ turn: inTurn(), last: undefined as Review | undefined, scanDue: 0 });

/** The project as the page last saw it. */
export async function shownView(context: Context): Promise<View> {
  return (await shownReview(context)).view;
}

async function shownReview(context: Context): Promise<Review> {
  const state = context.state(memory);
  return state.last ?? state.turn(async () => review(context, await look(context, false)));
}

/** Edits through the bridge are known at once. Only a scan of the whole project finds those made in the IDE. */
async function look(context: Context, isQuick: boolean): Promise<View> {
  const state = context.state(memory);
  if (isQuick && state.last && Date.now() < state.scanDue) {
    const view = await new Reader(context).refresh({});
    if (view.epoch === state.last.view.epoch) return view;
  }
  const start = Date.now();
  const view = await new Reader(context).all();
  state.scanDue = Date.now() + Math.max(LEAST_REST_MS, (Date.now() - start) / SCAN_SHARE);
  return view;
}

/** Compares the project with what the engineer has accepted, which no tool of the agent's can move. */
async function review(context: Context, view: View): Promise<Review> {
  const state = context.state(memory);
  const { last } = state;
  const history = new History(context.home, view.file);
  const items = await history.items();
  const checkpoint = items.findLast(({ kind }) => kind === "review") ?? (await firstReview(history, view));
  const files = items.filter(({ kind }) => kind === "edit").map(({ file }) => file);
  const sameBase = last?.checkpoint.file === checkpoint.file;
  if (sameBase && last.view === view && files.every((file) => last.edits.has(file))) return last;

  const edits = new Map<string, EditRecord>();
  for (const file of files) {
    const record = last?.edits.get(file) ?? (await load<EditRecord>(file));
    if (record) edits.set(file, record);
  }
  const stored = sameBase ? last.stored : await history.open(checkpoint);
  const accepted = new View(view.file, comparable(stored.entries, view.entries));
  const pending = pendingChanges(accepted.entries, view.entries, [...edits.values()]);
  state.last = { view, checkpoint, stored, accepted, edits, pending, stamp: nanoid() };
  return state.last;
}

/** Before the first review, all that we know of is unreviewed. */
async function firstReview(history: History, view: View): Promise<Item> {
  const [oldest] = await history.checkpoints();
  return history.addCheckpoint("review", "reviewed", (oldest ? await history.open(oldest) : view).entries);
}

export async function overview(
  { known, quick = false }: Calls["overview"]["args"],
  context: Context,
): Promise<Overview | null> {
  const { view, pending, stamp } = await context
    .state(memory)
    .turn(async () => review(context, await look(context, quick)));
  if (stamp === known) return null;
  const unreadable = [...view.entries.values()].filter(isUnreadable).map(({ id }) => pathOf(id, view.entries));
  const changes = pending.map(({ summary }) => summary);
  return { file: view.file, stamp, nodes: flat(view.project.objects), changes, unreadable };
}

function flat(objects: readonly IdeObject[], depth = 0, nodes: TreeNode[] = []): TreeNode[] {
  for (const { id, name, kind, language, children } of objects) {
    nodes.push({ id, depth, name, kind, language });
    flat(children, depth + 1, nodes);
  }
  return nodes;
}

export async function changeDetail({ id, ...style }: Calls["change"]["args"], context: Context) {
  const { view, accepted, pending } = await shownReview(context);
  const change = pending.find(({ summary }) => summary.id === id);
  if (!change) throw new Failure("not_found", "This change is no longer waiting for review.");
  const parts = change.members.flatMap(({ before, after }, index) => {
    const path = after ? pathOf(after.id, view.entries) : pathOf(before?.id ?? "", accepted.entries);
    const member = index === 0 ? undefined : path.slice(change.summary.path.length + 1);
    return FIELDS.flatMap((field): PartDiff[] => {
      const texts = { before: fieldText(before?.content, field), after: fieldText(after?.content, field) };
      if (texts.before === texts.after) return [];
      const sides = [before && { view: accepted, id: before.id }, after && { view, id: after.id }] as const;
      return [{ member, field, ...texts, ...(field === "implementation" && changedRungs(...sides, style)) }];
    });
  });
  return { revision: change.summary.revision, parts };
}

function chosen({ pending }: Review, keys: readonly ChangeKey[]): Pending[] {
  const byId = new Map(pending.map((change) => [change.summary.id, change]));
  return keys.map(({ id, revision }) => {
    const change = byId.get(id);
    if (change?.summary.revision === revision) return change;
    const message = `${change?.summary.name ?? "An object"} has changed again since the page showed it. Nothing was decided.`;
    throw new Failure("changed", message, "Look at it once more.");
  });
}

/** Accepts the objects as they were shown. What has happened to them since is a new change. */
export function accept({ changes }: { changes: ChangeKey[] }, context: Context): Promise<{ notes: string[] }> {
  return context.state(memory).turn(async () => {
    const state = await review(context, context.state(memory).last?.view ?? (await look(context, false)));
    const entries = adopt(state.stored.entries, state.view.entries, chosen(state, changes), "after");
    await new History(context.home, state.view.file).addCheckpoint("review", "reviewed", entries);
    return { notes: [] };
  });
}

export function revert({ changes }: { changes: ChangeKey[] }, context: Context): Promise<{ notes: string[] }> {
  return context.state(memory).turn(() =>
    edit(context, "revert in the panel", async (draft) => {
      const state = await review(context, await draft.all());
      const { view, accepted, edits } = state;
      const target: Entries = adopt(view.entries, accepted.entries, chosen(state, changes), "before");
      // Edits made in the IDE have no record, so this is what brings them back if need be.
      await new History(context.home, view.file).addCheckpoint("revert", "before revert", view.entries);
      const natives = [...edits.values()].flatMap((record) => record.natives);
      await converge(draft, target, natives);
      return {};
    }),
  );
}
