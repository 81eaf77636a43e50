import { allObjects, type ObjectKind } from "../../iec/model.ts";
import type { IdeObject, View } from "../view.ts";

/** An application's own objects of one kind. Their names are translated, so only the kind tells. */
export function ownedBy(view: View, application: IdeObject, kind: ObjectKind): IdeObject[] {
  return view.ofKind(kind).filter((object) => view.applicationOf(object)?.id === application.id);
}

/** The devices below some objects, in the order of their buses. */
export function devicesIn(objects: readonly IdeObject[]): IdeObject[] {
  return (allObjects(objects) as IdeObject[]).filter(({ device }) => device);
}

/** The object at the project's root that holds this one. */
export function controllerOf(view: View, object: IdeObject): IdeObject {
  const parent = view.parentOf(object);
  return parent ? controllerOf(view, parent) : object;
}

/** By itself, or with a device above it. */
export function isDisabled(view: View, object: IdeObject): boolean {
  const parent = view.parentOf(object);
  return object.device?.enabled === false || (!!parent && isDisabled(view, parent));
}
