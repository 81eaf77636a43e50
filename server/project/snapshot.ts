import { join } from "node:path";
import { Failure } from "../common/failure.ts";
import { applicationsNamed } from "../common/names.ts";
import type { Look } from "../ide/operations/tree.ts";
import type { Project } from "../iec/model.ts";
import type { Access } from "./access.ts";
import { Replica } from "./replica.ts";
import { filesIn, projectFolder } from "./store.ts";
import { type IdeObject, listPaths, readings, type View, type Wanted } from "./view.ts";

/** Past this many objects, one walk of the project is cheaper than looking each one up. */
export const MOST_LOOKUPS = 150;

const replica = (home: string) => new Replica(home);

/** Reads the open project. Nothing that it returns comes from a stale copy. */
export class Reader {
  private latest?: View;
  private scanned?: Look["scan"];
  private readonly surveyed = new Set<string>();
  private readonly lookedUp = new Set<string>();
  private readonly expected: string[] = [];
  private hasApplications = false;

  /** A `brief` reader checks the code of the very objects that are named, and not that of their owners and members. */
  constructor(
    readonly access: Access,
    private readonly brief = false,
  ) {}

  /** The whole project. `code` is quicker on a large bus, and leaves the I/O channels unchecked. */
  async all(scan: "code" | "all" = "all"): Promise<View> {
    if (this.scanned !== "all" && this.scanned !== scan) {
      await this.refresh({ scan });
      this.scanned = scan;
    }
    return this.view;
  }

  /** Every object's name and place, but not its code. */
  async names(): Promise<View> {
    if (!this.scanned && !this.surveyed.has("names")) await this.refresh({ scan: "code", brief: true });
    this.surveyed.add("names");
    return this.view;
  }

  /**
   * Applications, tasks, libraries and devices, and of the code as much as `only` says.
   * I/O channels are checked only with `all`.
   */
  async frame(only: Look["only"] = "frame", scan: "code" | "all" = "code"): Promise<View> {
    const key = `${only} ${scan}`;
    if (this.scanned !== "all" && this.scanned !== scan && !this.surveyed.has(key))
      await this.lookUp([], { scan, only, brief: false });
    this.surveyed.add(key);
    this.hasApplications = true;
    return this.view;
  }

  /** The project as it was last read. It may be stale, so it only serves to choose what to read. */
  guess(): Promise<View> {
    return this.access.state(replica).last(this.access.ide);
  }

  /** Has these names looked up along with the next thing that is, which saves their own round trip. */
  expect(...names: string[]): void {
    this.expected.push(...names);
  }

  /**
   * Checks only the objects of these names: code with its owner and members, anything else without its children.
   * Use the view for nothing more.
   */
  async some(names: readonly string[]): Promise<View> {
    if (this.unchecked(names).length > 0 || !this.latest) await this.lookUp(names);
    return this.view;
  }

  /** As `some`, for any number of code objects. */
  code(names: readonly string[]): Promise<View> {
    return this.unchecked(names).length > MOST_LOOKUPS ? this.all("code") : this.some(names);
  }

  private unchecked(names: readonly string[]): string[] {
    return this.scanned ? [] : names.filter((name) => !this.lookedUp.has(name));
  }

  private async lookUp(names: readonly string[], also?: Look): Promise<void> {
    const unchecked = this.unchecked([...names, ...this.expected.splice(0)]);
    await this.refresh({ names: unchecked.flatMap(readings), brief: this.brief, ...also });
    for (const name of unchecked) this.lookedUp.add(name);
  }

  /** The one object that `name` means, checked as by `some`. Among namesakes, the `wanted` ones win. */
  async find(name: string, wanted?: Wanted): Promise<IdeObject> {
    // A miss lists near names. Reading them may turn up the object after all, if it is new.
    const isMissed = (await this.some([name])).matches(name).length === 0;
    if (isMissed && (await this.names()).matches(name).length > 0) await this.all("code");
    const found = this.view.resolve(name, wanted);
    if (found.kind !== "device" || this.scanned !== "code") return found;
    return (await this.refresh({ names: readings(name) })).resolve(name, wanted);
  }

  async applications(): Promise<IdeObject[]> {
    if (!this.scanned && !this.hasApplications) await this.lookUp([], { applications: true });
    this.hasApplications = true;
    return this.view.ofKind("application");
  }

  /** The application of that name, or on the controller of that name, or else the only application. */
  async application(name?: string): Promise<IdeObject> {
    const isApplication: Wanted = ({ kind }) => kind === "application";
    const found = name === undefined ? undefined : await this.find(name, isApplication);
    if (found && isApplication(found)) return found;
    const all = await this.applications();
    const applications = found ? applicationsNamed(found.path, all, ({ path }) => path) : all;
    if (found && applications.length === 0)
      throw new Failure("not_an_application", `${found.path} is not an application.`, "get_tree lists the objects.");
    if (applications[0] && applications.length === 1) return applications[0];
    if (applications.length === 0) {
      throw new Failure("no_application", "The project has no application.", 'Name a parent; "/" is the root.');
    }
    const remedy = "Name one, as app or parent.";
    throw new Failure("ambiguous_name", `There are several applications: ${listPaths(applications)}.`, remedy);
  }

  /** The project as last read. */
  get view(): View {
    if (!this.latest) throw new Error("Nothing has been read yet.");
    return this.latest;
  }

  /** Reads from the IDE, whatever has been read before. */
  async refresh(look: Look): Promise<View> {
    const { access } = this;
    let view = await access.state(replica).refresh(access.ide, look);
    if (!this.latest && (await filesIn(join(projectFolder(access.home, view.file), "pending"))).length > 0) {
      const { recover } = await import("./edit/journal.ts");
      if (await recover(access, view.file)) view = await access.state(replica).refresh(access.ide, look);
    }
    if (this.latest && this.latest.file !== view.file) {
      throw new Failure("project_changed", `The IDE has just opened ${view.file}.`, "Call again if you mean that one.");
    }
    this.latest = view;
    return view;
  }
}

/** A reader for one call. In a batch it shows the project as planned so far. */
export async function openReader(access: Access, { brief = false } = {}): Promise<Reader> {
  return access.draft ?? new Reader(access, brief);
}

/** The whole open project, checked against the IDE just now. Unchanged objects keep their identity. */
export async function readProject(access: Access): Promise<Project> {
  return (await (await openReader(access)).all()).project;
}
