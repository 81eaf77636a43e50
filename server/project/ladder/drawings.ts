import { Failure } from "../../common/failure.ts";
import { Callees, drawingText, type FindCallee, redraw } from "../../iec/ladder/index.ts";
import { calleesIn, withLearnt } from "../../iec/ladder/learn.ts";
import { leftOut, nativeNetworks } from "../../iec/ladder/native.ts";
import { allObjects, type ProjectObject } from "../../iec/model.ts";
import type { Draft, Native } from "../edit/draft.ts";
import { type Content, isCode, lineage } from "../entry.ts";
import type { IdeObject, View } from "../view.ts";

export type Body = Pick<Content, "language" | "drawing" | "implementation">;

/** The object and the code around it, the innermost first. */
function ownersOf(view: View, object: IdeObject): IdeObject[] {
  return lineage(object.id, view.entries).flatMap(({ id, content }) => (isCode(content) && view.get(id)) || []);
}

/** What the boxes in an object's body can call: the code of its application, of the project, and `libs`. */
export function calleesFor(view: View, libs: readonly ProjectObject[] = []): (object: IdeObject) => FindCallee {
  const known = new Map<IdeObject | undefined, Callees>();
  let learnt: FindCallee | undefined;
  const fromDrawings: FindCallee = (name) => {
    learnt ??= calleesIn(
      allObjects(view.project.objects).flatMap(({ language, drawing }) => (language === "ld" && drawing) || []),
    );
    return learnt(name);
  };
  return (object) => {
    const application = view.applicationOf(object);
    const shared = view.project.objects.filter(({ kind }) => kind !== "device" && kind !== "application");
    const callees = known.get(application) ?? new Callees([...libs, ...shared, ...(application ? [application] : [])]);
    known.set(application, callees);
    return withLearnt(callees.seenFrom(ownersOf(view, object)), fromDrawings);
  };
}

const isText = ({ language, drawing }: Body) => language === "ld" && drawing === undefined;

/** Gives each body its drawing, and the text that will be read back from it. */
export async function drawBodies(draft: Draft, bodies: ReadonlyMap<string, Body>, libs?: readonly ProjectObject[]) {
  // Only boxes need to know the rest of the project.
  if ([...bodies.values()].some((body) => isText(body) && /\S\(/.test(body.implementation ?? "")))
    await draft.all("code");
  const { view } = draft;
  const findFor = calleesFor(view, libs);
  const drawn = new Map<string, Body>();
  for (const [id, body] of bodies) {
    const object = view.get(id) as IdeObject;
    if (body.drawing === undefined && body.language !== "ld" && body.language !== "st") {
      const message = `${object.path} is ${body.language?.toUpperCase()}, whose text can be read but not written.`;
      throw new Failure("read_only", message, "Change it in the IDE.");
    }
    const { path, drawing: old } = object;
    const drawing = isText(body)
      ? redraw(body.implementation ?? "", { path, drawing: old, find: findFor(object) })
      : body.drawing;
    const declarations = ownersOf(view, object).flatMap(({ declaration }) => declaration ?? []);
    const shown = drawing === undefined ? undefined : drawingText(drawing, declarations);
    if (isText(body) && shown?.problem && !object.problem) {
      throw new Failure("bad_ladder", `${path} could not be read back: ${shown.problem}`, "Give it a simpler shape.");
    }
    const { language, implementation } = shown ?? body;
    drawn.set(id, { language, drawing, implementation });
  }
  return drawn;
}

/** Whether a new declaration gives an instance another type than its box has. */
export function retypesBox({ drawing, implementation = "" }: Body, declaration: string): boolean {
  const spelt = (text = "") => text.match(/:[\w.]+\(/g)?.length ?? 0;
  return !!drawing && spelt(drawingText(drawing, [declaration]).implementation) > spelt(implementation);
}

/** Refuses to replace an object by import if that would delete what only its native export shows. */
export function requireNothingLeftOut({ data, entries }: Native, path: string): void {
  const drawings = entries.flatMap(({ content }) => content.drawing ?? []);
  const losses = [
    ...entries.flatMap(({ content }) =>
      isCode(content) || content.kind === "folder" ? [] : `the object ${content.name}`,
    ),
    ...(drawings.length > 0 ? leftOut(nativeNetworks(Buffer.from(data, "base64").toString()), drawings) : []),
  ];
  if (losses.length === 0) return;
  throw new Failure(
    "would_lose_content",
    `${path} was not changed. The IDE takes a drawing only by PLCopenXML import, which would delete ${losses.join(", ")}.`,
    "Make this change in the IDE. Or enable or delete the disabled networks there, and try again.",
  );
}
