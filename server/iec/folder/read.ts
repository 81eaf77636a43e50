import { Failure } from "../../common/failure.ts";
import {
  allObjects,
  container,
  EXCLUDED_SUFFIX,
  inheritExclusion,
  labelOf,
  type Project,
  type ProjectObject,
  setPaths,
} from "../model.ts";
import {
  type Diagnostic,
  formatDiagnostic,
  type Part,
  type Position,
  positionsIn,
  toDiagnostics,
} from "../syntax/diagnostic.ts";
import { defaultTree } from "./default-project.ts";
import { objectNameOf } from "./file-names.ts";
import { type Entry, MANIFEST, readManifest } from "./manifest.ts";
import { type FileContent, isTestFile, readFile } from "./read-file.ts";
import { normalized, type Unit } from "./unit.ts";

export interface FilePosition extends Position {
  file: string;
}

export interface LoadedSource {
  project: Project;
  /** The `*.test.st` files. Objects declared in them are blanked out, so that lines stay as in the file. */
  tests: { file: string; text: string }[];
  /** The objects declared in test files, with the path `<file>/<name>`. */
  standIns: ProjectObject[];
  /** Faults in how files are put together, such as a missing `END_PROGRAM`. Empty unless `lenient`. */
  problems: Diagnostic[];
  /** What the source cannot say, so that code may be read otherwise than it was written. */
  caveat?: string;
  /** Where a place in an object's text lies in the files. Without a part: where the object begins. */
  locate(objectPath: string, part?: Part, line?: number, column?: number): FilePosition | undefined;
}

export interface SourceFolder extends LoadedSource {
  /** By the object itself, since twins may share a path. */
  fileOf(object: ProjectObject): string | undefined;
}

export interface ReadOptions {
  /** Return faults in `problems` and read what can be read. Only for checking: some code may be missing. */
  lenient?: boolean;
}

interface Origin {
  file: string;
  unit: Unit;
  positionOf: (offset: number) => Position;
}

/** Reads text by relative path. `name` names a project that has no manifest. */
export function readFolder(files: Record<string, string>, name = "Project", options: ReadOptions = {}): SourceFolder {
  const manifest = files[MANIFEST] === undefined ? undefined : readManifest(normalized(files[MANIFEST]));
  const tree = new Directories(manifest?.objects ?? []);
  const origins = new Map<ProjectObject, Origin>();
  const tests: LoadedSource["tests"] = [];
  const standIns: ProjectObject[] = [];
  const problems: Diagnostic[] = [];

  for (const file of Object.keys(files).sort()) {
    if (!/\.st$/i.test(file)) continue;
    const text = normalized(files[file] ?? "");
    const directory = file.slice(0, file.lastIndexOf("/") + 1);
    const content = readFile(file.slice(directory.length), text, (sibling) =>
      Object.hasOwn(files, directory + sibling) ? files[directory + sibling] : undefined,
    );
    const positionOf = lazyPositions(text);
    for (const [object, unit] of content.units) origins.set(object, { file, unit, positionOf });
    problems.push(...toDiagnostics(content.problems.slice(0, 50), text, file));
    if (isTestFile(file)) {
      setPaths(content.objects, `${file}/`);
      tests.push({ file, text: withoutUnits(text, content) });
    }
    const siblings = isTestFile(file) ? standIns : tree.childrenOf(directory);
    for (const object of content.objects) siblings.push(object);
  }

  inheritExclusion(tree.childrenOf(""));
  const objects = manifest ? tree.childrenOf("") : defaultTree(withoutFrame(tree.childrenOf("")));
  setPaths(objects);
  const byPath = new Map<string, Origin>();
  for (const object of allObjects([...objects, ...standIns])) {
    const origin = origins.get(object);
    if (!origin || object.kind === "folder") continue;
    const key = labelOf(object).toLowerCase();
    const first = byPath.get(key);
    // A numbered file is a twin that the IDE itself holds, even if it does not tell which is excluded from the build.
    if (!first) byPath.set(key, origin);
    else if (!object.excluded && ![origin, first].some(({ file }) => /~\d+(?:\.st$|\/)/.test(file)))
      problems.push(duplicate(object, origin, first));
  }
  if (problems.length > 0 && !options.lenient) {
    const shown = problems.slice(0, 10).map(formatDiagnostic).join("\n");
    throw new Failure("bad_source", `The source cannot be read:\n${shown}`, "Correct these files.", { problems });
  }
  return {
    project: { name: manifest?.name ?? name, objects },
    tests,
    standIns,
    problems,
    fileOf: (object) => origins.get(object)?.file,
    locate(objectPath, part, line = 1, column = 1) {
      const origin = byPath.get(objectPath.toLowerCase()) ?? byPath.get(objectPath.toLowerCase() + EXCLUDED_SUFFIX);
      if (!origin) return undefined;
      const piece = part && origin.unit[part];
      const start = origin.positionOf(piece?.offset ?? origin.unit.start);
      if (!piece) return { file: origin.file, ...start };
      return {
        file: origin.file,
        line: start.line + line - 1,
        column: line === 1 ? start.column + column - 1 : column,
      };
    },
  };
}

/** The children of each directory: the manifest's objects, and a folder for any other directory. */
class Directories {
  private readonly lists = new Map<string, ProjectObject[]>();

  constructor(entries: Entry[]) {
    this.enter(entries, "");
  }

  /** `directory` is empty or ends in a slash. */
  childrenOf(directory: string): ProjectObject[] {
    const known = this.lists.get(directory.toLowerCase());
    if (known) return known;
    const parent = directory.slice(0, directory.lastIndexOf("/", directory.length - 2) + 1);
    const folder = container(objectNameOf(directory.slice(parent.length, -1)), "folder");
    this.childrenOf(parent === directory ? "" : parent).push(folder);
    this.lists.set(directory.toLowerCase(), folder.children);
    return folder.children;
  }

  private enter(entries: Entry[], prefix: string): ProjectObject[] {
    const objects = entries.map(({ directory, excluded, children = [], ...rest }) => ({
      ...rest,
      ...(excluded && { excluded: "itself" as const }),
      path: "",
      children: this.enter(children, `${prefix}${directory ?? rest.name}/`),
    }));
    this.lists.set(prefix.toLowerCase(), objects);
    return objects;
  }
}

/** Directories named like the default tree are that tree, and no folders inside it. */
function withoutFrame(objects: ProjectObject[]): ProjectObject[] {
  let inner = objects;
  for (const name of ["device", "plc logic", "application"]) {
    const [only] = inner;
    if (inner.length !== 1 || only?.kind !== "folder" || only.name.toLowerCase() !== name) return objects;
    inner = only.children;
  }
  return inner;
}

function lazyPositions(text: string): (offset: number) => Position {
  let positionOf: ((offset: number) => Position) | undefined;
  return (offset) => {
    positionOf ??= positionsIn(text);
    return positionOf(offset);
  };
}

function withoutUnits(text: string, { units }: FileContent): string {
  let result = "";
  for (const { start, end } of units.values()) {
    const from = Math.max(start, result.length);
    if (end > from) result += text.slice(result.length, from) + text.slice(from, end).replace(/[^\n]/g, " ");
  }
  return result + text.slice(result.length);
}

function duplicate({ name }: ProjectObject, { file, unit, positionOf }: Origin, first: Origin): Diagnostic {
  const message = `${name} is already declared at ${first.file}:${first.positionOf(first.unit.start).line}.`;
  return { object: file, ...positionOf(unit.start), severity: "error", code: "duplicate_name", message };
}
