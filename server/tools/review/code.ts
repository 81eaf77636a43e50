import { Failure } from "../../common/failure.ts";
import { ladderPicture } from "../../iec/ladder/picture/index.ts";
import { positionsIn } from "../../iec/syntax/diagnostic.ts";
import { fieldText } from "../../project/diff.ts";
import { FIELDS } from "../../project/entry.ts";
import type { Context } from "../context.ts";
import { liveValues } from "../ladder-live.ts";
import type { Calls, ObjectDetail, Rungs } from "./api.ts";
import { shownView } from "./changes.ts";
import { networksOf } from "./networks.ts";

async function shownObject(id: string, context: Context) {
  const view = await shownView(context);
  const object = view.get(id);
  if (!object) throw new Failure("not_found", "This object is no longer in the project.");
  return { view, object };
}

export async function objectDetail({ id }: { id: string }, context: Context): Promise<ObjectDetail> {
  const { view, object } = await shownObject(id, context);
  const { path, kind, language, problem } = object;
  const fields = FIELDS.filter((field) => object[field] !== undefined);
  const position = positionsIn(object.implementation ?? "");
  const networks = networksOf(view, object)?.map(({ start }) => position(start).line);
  const parts = fields.map((field) => ({ field, text: fieldText(object, field) }));
  return { path, kind, language, problem, parts, networks };
}

export async function rungs(args: Calls["rungs"]["args"], context: Context): Promise<Rungs> {
  const { id, first, count, instance, ...look } = args;
  const { view, object } = await shownObject(id, context);
  const networks = networksOf(view, object)?.slice(first, first + count) ?? [];
  const { values, ...live } = await liveValues(context, view, object, networks, instance);
  const pictures = networks.map((network) => ({
    number: network.number,
    picture: ladderPicture([network], { ...look, values }),
  }));
  return { pictures, live: values !== undefined, ...live };
}
