import { readSource } from "../../common/source.ts";
import { loadSource } from "../../iec/load.ts";
import type { Project } from "../../iec/model.ts";

export async function loadProject(path: string): Promise<Project> {
  const { project, caveat } = loadSource(await readSource(path));
  if (caveat) console.error(caveat);
  return project;
}
