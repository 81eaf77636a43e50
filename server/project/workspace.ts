import { join } from "node:path";
import { Failure } from "../common/failure.ts";
import { applicationsNamed } from "../common/names.ts";
import type { ReadRequest } from "../ide/operations/tree.ts";
import { allObjects, isTopLevelCode, type ObjectKind, type Project } from "../iec/model.ts";
import type { IdeAccess } from "./access.ts";
import { auditAnswer } from "./audit.ts";
import { replicaOf } from "./replica.ts";
import { filesIn, projectFolder } from "./store.ts";
import { type IdeObject, listPaths, readings, type View, type Wanted } from "./view.ts";

/** The part of the project that an answer rests on. */
export interface Scope {
  /** Objects by name or path. Code comes with the rest of its POU, and anything else without its children. */
  names?: readonly string[];
  /** Leaves out the rest of the POU, but for the names of its members. */
  alone?: boolean;
  /** Every object of these kinds. With any, all that is no code is listed too, and a device without its channels. */
  kinds?: readonly ObjectKind[];
  /** The name and place of every object. */
  listing?: boolean;
}

/** What is set rather than programmed, but for the channels and parameters of devices. */
export const SETTINGS: ObjectKind[] = ["application", "task", "library_manager", "symbol_configuration", "trace"];
export const LISTS: ObjectKind[] = ["gvl", "persistent_gvl"];

/** Past this many names, one walk of the project is cheaper than a search for each. */
export const MOST_NAMES = 150;

/** The open project, for one call. What a method says it has checked against the IDE is as the IDE has it now. */
export class Workspace {
  /** Whether this call has checked all of the project. */
  isWhole = false;
  private latest?: View;
  /** The names, ids and kinds that this call has checked already. */
  private readonly checked = new Set<string>();

  /** A `thorough` one loads each object that it checks, whatever the IDE's change stamps say. */
  constructor(
    readonly access: IdeAccess,
    private readonly thorough = false,
  ) {}

  /** Checks the whole project. */
  async whole(): Promise<View> {
    if (this.isWhole) return this.view;
    const { access } = this;
    const view = await this.refresh({ kinds: "all" });
    if (!this.thorough && access.state(replicaOf).trustsStamps)
      access.verifyAnswer((answer) => auditAnswer(access, view, answer));
    this.isWhole = true;
    return view;
  }

  /** Checks only the scope. Use the view for nothing else, since the rest is as it was last read. */
  async part({ names = [], alone = false, kinds = [], listing = false }: Scope): Promise<View> {
    if (this.isWhole || names.length > MOST_NAMES) return this.whole();
    // The last reading tells which objects the names will mean, unless the IDE has news of them.
    for (let view = await this.lastRead(); ; view = this.view) {
      const request = {
        names: this.unchecked(
          "name",
          names.flatMap((name) => namesToSeek(view, name)),
        ),
        kinds: this.unchecked("kind", kinds),
        listing: listing && !this.checked.has("listing"),
      };
      const ids = this.unchecked(
        "id",
        names.flatMap((name) => idsMeant(view, name, alone)),
      );
      if (this.latest && !request.listing && request.names.length + request.kinds.length + ids.length === 0)
        return view;
      await this.refresh({ ...request, [request.kinds.length > 0 ? "checked" : "ids"]: ids });
      if (listing) this.checked.add("listing");
      for (const [sort, keys] of Object.entries({ name: request.names, kind: request.kinds, id: ids }))
        for (const key of keys) this.checked.add(`${sort} ${key}`);
    }
  }

  /**
   * Asks a question of the project as it was last read, checks what the answer rests on, and asks again for as long as
   * that brings news.
   */
  async query<T>(ask: (view: View) => { answer: T; scope: Scope }): Promise<T> {
    for (let view = await this.lastRead(); ; view = this.view) {
      const { answer, scope } = ask(view);
      if ((await this.part(scope)) === view) return answer;
    }
  }

  /** The one object that `name` means, checked with its POU unless `alone`. Among namesakes, the `wanted` ones win. */
  async find(name: string, wanted?: Wanted, alone = false): Promise<IdeObject> {
    const scope = { names: [name], alone };
    // A miss lists near names, and that may turn up the object after all.
    if ((await this.part(scope)).matches(name).length === 0) await this.part({ ...scope, listing: true });
    return this.view.resolve(name, wanted);
  }

  async applications(): Promise<IdeObject[]> {
    return (await this.part({ kinds: ["application"] })).ofKind("application");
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

  protected async refresh(request: ReadRequest): Promise<View> {
    const { access } = this;
    const read = (asked = request) => access.state(replicaOf).refresh(access, asked, !this.thorough);
    let view = await read();
    if (!this.latest && (await filesIn(join(projectFolder(access.home, view.file), "pending"))).length > 0) {
      // Loaded late, since settling an edit reads the project in its turn.
      const { recover } = await import("./edit/journal.ts");
      if (await recover(access, view.file)) view = await read();
    }
    // A bridge that has just restarted knows only what this request named, and not what the call had checked before.
    if (this.latest?.file === view.file && this.latest.epoch !== view.epoch) view = await read({ kinds: "all" });
    if (this.latest && this.latest.file !== view.file) {
      throw new Failure("project_changed", `The IDE has just opened ${view.file}.`, "Call again if you mean that one.");
    }
    this.latest = view;
    return view;
  }

  private async lastRead(): Promise<View> {
    return this.latest ? this.view : this.access.state(replicaOf).last(this.access);
  }

  private unchecked<Key extends string>(sort: string, keys: readonly Key[]): Key[] {
    return [...new Set(keys)].filter((key) => !this.checked.has(`${sort} ${key}`));
  }
}

/** What to have the IDE search for. Many blocks have a `Start`, so a member is found through its POU. */
function namesToSeek(view: View, name: string): string[] {
  const isPou = (level: string) => view.named(level).length > 0 && view.named(level).every(isTopLevelCode);
  return readings(name).flatMap((levels) => levels.slice(0, -1).findLast(isPou) ?? levels.slice(-1));
}

function idsMeant(view: View, name: string, alone: boolean): string[] {
  const hits = view.candidates(name).flatMap((hit) => {
    const whole = alone ? hit.kind === "property" && hit : view.enclosing(hit, isTopLevelCode);
    return whole ? allObjects([whole]) : hit;
  });
  // What a draft has only planned is unknown to the IDE.
  return hits.flatMap(({ id = "" }) => (id.startsWith("new:") ? [] : id));
}

/** In a batch, the workspace shows the project as planned so far. */
export const workspaceOf = (access: IdeAccess): Workspace => access.draft ?? new Workspace(access);

/** The whole open project, checked against the IDE just now. Unchanged objects keep their identity. */
export async function readProject(access: IdeAccess): Promise<Project> {
  return (await workspaceOf(access).whole()).project;
}
