import { readSource } from "../../common/source.ts";
import { loadSource } from "../../iec/load.ts";
import type { Project } from "../../iec/model.ts";

export async function loadProject(path: string): Promise<Project> {
  return loadSource(await readSource(path)).project;
}
