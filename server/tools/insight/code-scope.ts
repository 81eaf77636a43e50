import { allObjects, type Project, type ProjectObject } from "../../iec/model.ts";
import { byId, type Entry } from "../../project/entry.ts";
import { View } from "../../project/view.ts";

/** The paths of the object that `name` means and of all below it. Names resolve as they do in the open project. */
export function pathsBelow(project: Project, name: string): Set<string> {
  const entriesOf = (objects: readonly ProjectObject[], parent: string): Entry[] =>
    objects.flatMap(({ id: _, path, children, ...content }) => [
      { id: path, parent, content },
      ...entriesOf(children, path),
    ]);
  const view = new View(project.name, byId(entriesOf(project.objects, "")));
  return new Set(allObjects([view.resolve(name)]).map(({ id }) => id as string));
}
