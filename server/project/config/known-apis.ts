import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { LibraryReference, Project, ProjectObject } from "../../iec/model.ts";
import { type Access, digest, store } from "../access.ts";

const loaded = () => new Map<string, { time: number; api?: ProjectObject[] }>();

const fileOf = (home: string, library: string) => join(home, "libraries", `${digest(library.toLowerCase(), 20)}.json`);

/** The full name of the library that a reference stands for. */
export const resolutionOf = ({ name, resolution }: LibraryReference): string => resolution ?? name;

export async function rememberApi({ home }: Access, library: string, api: ProjectObject[]): Promise<void> {
  await store(fileOf(home, library), { library, api }, { durable: false });
}

/** The project with the declarations that get_library_api has read. What that does not touch keeps its identity. */
export function withLibraryApis(access: Access, project: Project): Project {
  const visit = (objects: ProjectObject[]): ProjectObject[] => {
    const next = objects.map((object) => {
      if (object.declaration !== undefined) return object;
      const children = visit(object.children);
      const libraries = object.libraries?.map((reference) => {
        const api = reference.api ?? recall(access, resolutionOf(reference));
        return api ? { ...reference, api } : reference;
      });
      if (libraries?.some(({ api }) => api)) return { ...object, libraries, children };
      return children === object.children ? object : { ...object, children };
    });
    return next.every((object, at) => object === objects[at]) ? objects : next;
  };
  const objects = visit(project.objects);
  return objects === project.objects ? project : { ...project, objects };
}

function recall(access: Access, library: string): ProjectObject[] | undefined {
  const file = fileOf(access.home, library);
  const time = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (time === undefined) return undefined;
  const cache = access.state(loaded);
  if (cache.get(file)?.time !== time) cache.set(file, { time, api: read(file) });
  return cache.get(file)?.api;
}

/** Without a readable file the library counts as unseen, which check_code says. */
function read(file: string): ProjectObject[] | undefined {
  try {
    const { version, api } = JSON.parse(readFileSync(file, "utf8"));
    return version === 1 ? api : undefined;
  } catch {
    return undefined;
  }
}
