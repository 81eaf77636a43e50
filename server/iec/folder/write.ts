import { compiledFirst, isTopLevelCode, type Project, type ProjectObject } from "../model.ts";
import { FileNames, objectNameOf } from "./file-names.ts";
import { type Entry, entryOf, MANIFEST, writeManifest } from "./manifest.ts";
import { writeObject } from "./write-object.ts";

export { MANIFEST } from "./manifest.ts";

export interface SourceFile {
  /** Relative, with `/`. */
  file: string;
  text: string;
  /** The top-level object that the file holds or draws. The manifest has none. */
  object?: ProjectObject;
}

interface Output {
  files: SourceFile[];
  write: typeof writeObject;
}

/** The project as files: text by relative path. */
export function writeFolder(project: Project): Record<string, string> {
  return Object.fromEntries(sourceFiles(project).map(({ file, text }) => [file, text]));
}

/** `write` is for a caller that knows some objects' texts already. */
export function sourceFiles(project: Project, write = writeObject): SourceFile[] {
  const files: SourceFile[] = [];
  const entries = writeDirectory(project.objects, "", { files, write });
  return [{ file: MANIFEST, text: writeManifest(project.name, entries) }, ...files];
}

function writeDirectory(objects: ProjectObject[], prefix: string, output: Output): Entry[] {
  const { files } = output;
  const names = new FileNames(MANIFEST);
  const entries: Entry[] = [];
  // Of two names that collide, the same one gets the number whatever the order in the tree.
  const sorted = objects.toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name) || compiledFirst(a, b)));
  const places = new Map(
    sorted.map((object) => [object, names.claim(object.name, isTopLevelCode(object) ? ".st" : "")]),
  );
  for (const object of objects) {
    const place = places.get(object) as string;
    if (isTopLevelCode(object)) {
      writeCode(object, prefix, place, names, output);
      continue;
    }
    const filesBefore = files.length;
    const children = writeDirectory(object.children, `${prefix}${place}/`, output);
    const entry = entryOf(object);
    const isPlain = entry.kind === "folder" && entry.problem === undefined && !entry.excluded;
    const implied = isPlain && files.length > filesBefore && children.length === 0;
    if (implied && objectNameOf(place) === entry.name) continue;
    entries.push({
      ...entry,
      ...(place !== entry.name && { directory: place }),
      ...(children.length > 0 && { children }),
    });
  }
  return entries;
}

function writeCode(object: ProjectObject, prefix: string, file: string, names: FileNames, output: Output): void {
  const { files, write } = output;
  const text = write(object, {
    stem: objectNameOf(file.slice(0, -".st".length)),
    storeDrawing(drawn, drawing) {
      const sidecar = names.claim(drawn === object ? object.name : `${object.name}.${drawn.name}`, ".drawing.xml");
      files.push({ file: prefix + sidecar, text: drawing, object });
      return sidecar;
    },
  });
  files.push({ file: prefix + file, text, object });
}
