import type { DeviceDescription, ProjectInfo } from "../../ide/operations/config.ts";
import type { Device, LibraryReference, ProjectObject, PublishedVariable, Task } from "../../iec/model.ts";
import { qualifiedName } from "../../iec/semantics/symbols.ts";
import type { Access } from "../access.ts";
import { applicationIn } from "../code/analyses.ts";
import { analyzeExcerpt, codeIn } from "../code/excerpt.ts";
import { isCode } from "../entry.ts";
import { openReader } from "../snapshot.ts";
import type { IdeObject, View } from "../view.ts";
import { hasWords, installedLibraries, newestFirst, readShelf } from "./catalog.ts";
import { CodeIndex, mayBeLocated } from "./code-index.ts";
import { type IoRow, ioRows } from "./io-list.ts";
import { diagnose } from "./libraries.ts";
import { controllerOf, devicesIn, isDisabled } from "./places.ts";
import { attributeAccess } from "./symbols.ts";

export interface Configuration {
  project?: ProjectInfo;
  libraries?: (LibraryReference & { app: string })[];
  tasks?: (Task & { name: string; app: string })[];
  devices?: (Omit<Device, "channels"> & { path: string; model: string | null; channels: number; mapped: number })[];
  io?: IoRow[];
  symbols?: (PublishedVariable & { app: string; byAttribute?: true })[];
  problems: string[];
}

export interface Query {
  section?: Exclude<keyof Configuration, "problems">;
  filter?: string;
  state?: IoRow["state"];
  app?: string;
}

export async function readConfiguration(
  access: Access,
  { section, filter = "", state, app }: Query,
): Promise<Configuration> {
  const wants = (name: Query["section"]) => (section ?? name) === name;
  const result: Configuration = { problems: [] };
  if (wants("project")) result.project = await access.ide.call("config.info", {});
  if (section === "project") return result;

  const reader = await openReader(access);
  const scan = wants("io") || wants("devices") ? "all" : "code";
  const view = await reader.frame(wants("io") || wants("symbols") ? "declarations" : "frame", scan);
  const chosen = app === undefined ? undefined : await reader.application(app);
  const applications = chosen ? [chosen] : view.ofKind("application");
  const roots = chosen ? [controllerOf(view, chosen)] : view.project.objects;
  const inScope = (object: IdeObject) => !chosen || (view.applicationOf(object) ?? chosen).id === chosen.id;
  const appOf = (object: IdeObject) => view.applicationOf(object)?.path ?? "/";
  const matching = <Row extends object>(rows: Row[]) =>
    filter ? rows.filter((row) => hasWords(valuesOf(row), filter)) : rows;
  // The members of POUs have not been read, and are no configuration.
  for (const object of view.ofKind("other").filter((other) => other.problem && !view.enclosing(other, isCode)))
    result.problems.push(`${object.path}: ${object.problem}`);

  if (wants("libraries")) {
    const managers = view.ofKind("library_manager").filter(inScope);
    result.libraries = matching(
      managers.flatMap((manager) => (manager.libraries ?? []).map((one) => ({ ...one, app: appOf(manager) }))),
    );
    result.problems.push(...(await libraryProblems(access, view, managers)));
  }
  if (wants("tasks")) {
    const tasks = view.ofKind("task").filter(inScope);
    result.tasks = matching(
      tasks.map((object) => ({ name: object.name, app: appOf(object), ...(object.task as Task) })),
    );
  }
  if (wants("devices")) result.devices = matching(await deviceRows(access, devicesIn(roots), result.problems));
  if (wants("io")) {
    const rows = roots.flatMap((root) => {
      const application = applications.find((one) => controllerOf(view, one).id === root.id);
      return ioRows(
        devicesIn([root]),
        application && new CodeIndex(declaring(access, view, application, mayBeLocated)),
      );
    });
    for (const object of devicesIn(roots))
      if (isDisabled(view, object) && object.device?.channels.some(({ variable }) => variable))
        result.problems.push(`${object.path} or its bus is disabled, so its mapped channels carry no signals.`);
    result.io = matching(rows.filter((row) => row.state === (state ?? row.state)));
  }
  if (wants("symbols")) {
    const configurations = view.ofKind("symbol_configuration").filter(inScope);
    result.symbols = matching(
      configurations.flatMap((object) => symbolRows(access, view, object, view.applicationOf(object))),
    );
  }
  return result;
}

/** The application, with the declarations of the objects that are `wanted`. */
function declaring(access: Access, { project }: View, { path }: IdeObject, wanted: (code: ProjectObject) => boolean) {
  return applicationIn(analyzeExcerpt(access, project, { declarations: codeIn(project).filter(wanted) }), path);
}

function valuesOf(value: unknown): string {
  return typeof value === "object" && value ? Object.values(value).map(valuesOf).join(" ") : String(value ?? "");
}

async function libraryProblems(access: Access, view: View, managers: IdeObject[]): Promise<string[]> {
  const installed = await installedLibraries(access, "all");
  const problems: string[] = [];
  for (const manager of managers) {
    const missing = manager.libraries?.filter((reference) => diagnose(reference, installed)) ?? [];
    const update = missing.some(({ system }) => system)
      ? updateCall(await readShelf(access, "devices"), controllerOf(view, manager))
      : undefined;
    problems.push(...missing.flatMap((reference) => diagnose(reference, installed, update) ?? []));
  }
  return problems;
}

/** The call that brings a device to the newest installed version, if that is another. */
function updateCall(all: DeviceDescription[], { path, device }: IdeObject): string | undefined {
  const [newest] = all.filter(({ type, id }) => type === device?.type && id === device.id).sort(newestFirst);
  if (!newest || newest.version === device?.version) return undefined;
  return `edit_device ${JSON.stringify({ action: "update", name: path, version: newest.version })}`;
}

async function deviceRows(access: Access, objects: IdeObject[], problems: string[]) {
  const devices = objects.map(({ device }) => device as Device);
  const { names } = await access.ide.call("catalog.describe", {
    devices: devices.map(({ type, id, version }) => ({ type, id, version })),
  });
  const unknown = objects.filter((_, at) => !names[at]);
  const installed = unknown.length > 0 ? await readShelf(access, "devices") : [];
  for (const object of unknown) {
    const fix = updateCall(installed, object) ?? "install its description in the IDE (Tools > Device Repository)";
    problems.push(`Version ${object.device?.version} of ${object.path} is not installed. Fix: ${fix}`);
  }
  return devices.map(({ channels, ...device }, at) => ({
    path: objects[at]?.path ?? "",
    model: names[at] ?? null,
    ...device,
    channels: channels.length,
    mapped: channels.filter(({ variable }) => variable).length,
  }));
}

function symbolRows(
  access: Access,
  view: View,
  { published = [] }: IdeObject,
  application?: IdeObject,
): NonNullable<Configuration["symbols"]> {
  if (!application) return [];
  const app = application.path;
  const { symbols } = declaring(access, view, application, ({ declaration = "" }) => /symbol/i.test(declaration));
  const variables = symbols.flatMap((one) =>
    (one.kind === "list" || one.kind === "program") && !one.library ? one.variables : [],
  );
  const fixed = new Map(
    variables.filter(attributeAccess).map((variable) => [qualifiedName(variable), attributeAccess(variable) ?? ""]),
  );
  return [
    ...published.filter(({ name }) => !fixed.has(name)).map((one) => ({ ...one, app })),
    ...[...fixed]
      .filter(([, given]) => given !== "none")
      .map(([name, given]) => ({ name, access: given, app, byAttribute: true as const })),
  ];
}
