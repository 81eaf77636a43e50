import { type Remote, ScriptError } from "../link/values.ts";
import type { Compiler } from "../state/compiler.ts";
import type { Item } from "../state/item.ts";
import type { OpenProject } from "../state/project.ts";
import type { Workbench } from "../state/workbench.ts";

/** What all scripting objects share. */
export interface Engine {
  ide: Workbench;
  compiler: Compiler;
  /** The scripting object of a tree object, or of the project for its root. */
  wrap(item: Item): Remote;
}

/** What the members of one tree object work on. */
export interface Subject extends Engine {
  project: OpenProject;
  item: Item;
}

export function checkAlive({ project, item }: Subject): void {
  if (project.closed || item.root !== project.root)
    throw new ScriptError(`The object GUID '${item.guid}' is not valid.`);
  if (item.content.broken) throw new ScriptError("The object cannot be loaded: its plug-in is not installed.");
}
