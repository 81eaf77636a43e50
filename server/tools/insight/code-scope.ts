import { allObjects, labelOf, type Project } from "../../iec/model.ts";
import { entriesOf } from "../../project/matching.ts";
import { View } from "../../project/view.ts";

/** The labels of the object that `name` means and of all below it. Names resolve as they do in the open project. */
export function pathsBelow(project: Project, name: string): Set<string> {
  const found = new View(project.name, entriesOf(project.objects)).resolve(name);
  return new Set(allObjects([found]).map(labelOf));
}
