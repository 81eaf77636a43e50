import { loadSource } from "../../server/iec/load.ts";
import { allObjects, type LibraryReference, type Project } from "../../server/iec/model.ts";
import { type AnalyzeOptions, analyze } from "../../server/iec/semantics/index.ts";

/** Files by the name of their object. */
export function asFiles(sources: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(sources).map(([name, text]) => [`${name}.st`, text]));
}

export function projectOf(sources: Record<string, string>, libraries: LibraryReference[] = []): Project {
  const { project } = loadSource({ name: "line", files: asFiles(sources) });
  objectIn(project, "Library Manager").libraries!.push(...libraries);
  return project;
}

export function objectIn(project: Project, name: string) {
  return allObjects(project.objects).find((object) => object.name === name)!;
}

export function check(sources: Record<string, string>, libraries?: LibraryReference[], options?: AnalyzeOptions) {
  return analyze(projectOf(sources, libraries), options);
}

export function program(variables: string, body: string, name = "Main"): string {
  return `PROGRAM ${name}\nVAR\n${variables}\nEND_VAR\n${body}\nEND_PROGRAM`;
}
