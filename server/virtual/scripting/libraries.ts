import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sameName } from "../../common/names.ts";
import { guid, keywords, Remote, remoteList, ScriptError, settings, subjectOf, Tuple, textOf } from "../link/values.ts";
import { displayName, findLibrary, type Library, resolutionOf, splitLibraryName } from "../state/catalog.ts";
import { Item, type Reference } from "../state/item.ts";
import { OpenProject } from "../state/project.ts";
import type { Engine, Subject } from "./context.ts";
import { createStandard } from "./creation.ts";

function managed(library: Library): Remote {
  const { title, version, company, namespace } = library;
  const members = {
    title,
    version,
    company,
    displayname: displayName(library),
    default_namespace: namespace,
    dependencies: [],
    categories: [],
  };
  return new Remote(
    "ManagedLib",
    { ...members, __str__: () => members.displayname },
    { subject: library, identity: members.displayname },
  );
}

const libraryOf = (value: unknown) => subjectOf(value, Object) as Library;

export function libraryRepository({ ide }: Engine): Remote {
  const repository = new Remote("LibRepository", {
    name: "System",
    editable: true,
    root_folder: join(ide.folder, "libraries"),
  });
  return new Remote("LibManager", {
    repositories: [repository],
    get_all_libraries: () => ide.libraries.map(managed),
    find_library(name: unknown) {
      const library = findLibrary(ide.libraries, textOf(name));
      return library && new Tuple([managed(library), repository]);
    },
    get_file_path(value: unknown) {
      const library = libraryOf(value);
      const { company, title, version, declarations } = library;
      const file =
        library.file ??
        join(ide.folder, "libraries", company, title, version, `${title}.${declarations ? "" : "compiled-"}library`);
      if (declarations && !existsSync(file)) {
        const project = new OpenProject(file);
        for (const [name, declaration] of Object.entries(declarations))
          project.root.add(new Item(name, "pou", { declaration, language: "st", implementation: "" }));
        project.save();
      }
      return file;
    },
    /** The file is a project that the virtual IDE has saved. */
    install_library: keywords(
      "filepath repository overwrite",
      (path: unknown, _repository = null, overwrite = false) => {
        const file = ide.disk(textOf(path));
        const project = OpenProject.read(file, false);
        const info = project.root.children.find(({ kind }) => kind === "project_info")?.content.info;
        const { title = project.name, version = "1.0.0.0", company = "Unknown" } = info ?? {};
        const library = { title, version, company, namespace: title, file };
        const existing = findLibrary(ide.libraries, displayName(library));
        if (existing && !overwrite)
          throw new ScriptError(`The library '${displayName(library)}' is installed already.`);
        if (existing) ide.libraries.splice(ide.libraries.indexOf(existing), 1);
        ide.libraries.push(library);
        return managed(library);
      },
    ),
  });
}

export function libraryContainer(subject: Subject): object {
  const { wrap, item } = subject;
  const manager = () => item.members().find(({ kind }) => kind === "library_manager");
  return {
    get has_library_manager() {
      return manager() !== undefined;
    },
    /** Creates it if it is missing. */
    get_library_manager: () => wrap(manager() ?? createStandard(subject, "library_manager")),
  };
}

function referenceObject({ ide, project }: Subject, reference: Reference): Remote {
  const isPlaceholder = reference.name.startsWith("#");
  const installed = () => findLibrary(ide.libraries, resolutionOf(reference));
  const common = {
    id: guid(randomUUID()),
    name: reference.name,
    is_placeholder: isPlaceholder,
    is_managed: !isPlaceholder,
    system_library: !!reference.system,
    get qualified_only() {
      return !!reference.qualifiedOnly;
    },
    set qualified_only(value: boolean) {
      reference.qualifiedOnly = value;
      project.touch();
    },
    get_dependencies: () => [],
  };
  const fixed = {
    get managed_library() {
      const library = installed();
      if (!library) throw new ScriptError(`The library '${reference.name}' has not been installed to the system.`);
      return managed(library);
    },
  };
  const placeholder = {
    placeholder_name: reference.name.slice(1),
    default_resolution: reference.resolution ?? "",
    get effective_resolution() {
      const library = installed();
      return library ? displayName(library) : reference.redirection;
    },
    get is_redirected() {
      return reference.redirection !== undefined;
    },
    get resolution_info() {
      return reference.redirection ? "Redirected by the user" : installed() ? "Resolved by default" : "Not resolved";
    },
    get_redirection: () => reference.redirection,
    set_redirection(name: unknown) {
      reference.redirection = textOf(name ?? "") || undefined;
      project.touch();
    },
  };
  const namespace = settings(
    () => reference,
    { namespace: textOf },
    () => project.touch(),
  );
  if (isPlaceholder) return new Remote("ScriptPlaceholderReference", [common, namespace, placeholder]);
  return new Remote("ScriptManagedLibraryReference", [common, namespace, fixed]);
}

export function libraryManager(subject: Subject): object {
  const { ide, project, item } = subject;
  const references = () => (item.content.libraries ??= []);
  const nameOf = (value: unknown) => (value instanceof Remote ? displayName(libraryOf(value)) : textOf(value));
  const add = (reference: Reference): void => {
    if (references().some(({ name }) => sameName(name, reference.name)))
      throw new ScriptError(`The library '${reference.name}' has already been added.`);
    const resolution = resolutionOf(reference);
    const library = findLibrary(ide.libraries, resolution);
    if (!library && ide.quirks.scripting40)
      throw new ScriptError(`The library '${resolution}' has not been installed to the system.`);
    const namespace = library?.namespace ?? splitLibraryName(resolution)?.title ?? reference.name.slice(1);
    references().push({ ...reference, namespace, qualifiedOnly: true });
    project.touch();
  };
  return {
    references: remoteList(
      "ScriptLibraryReferences",
      references,
      (each) => referenceObject(subject, each),
      ({ name }) => name,
    ),
    get_libraries: keywords("recursive", () => references().map(({ name }) => name)),
    /** A bare title becomes a placeholder that resolves to nothing. */
    add_library: (library: unknown) =>
      add({ name: splitLibraryName(nameOf(library)) ? nameOf(library) : `#${nameOf(library)}` }),
    add_placeholder: (name: unknown, resolution: unknown) =>
      add({ name: `#${textOf(name)}`, resolution: nameOf(resolution) }),
    remove_library(name: unknown) {
      const index = references().findIndex((reference) => reference.name === name);
      if (index < 0) throw new ScriptError(`library '${name}' was not found.`, "ValueError");
      references().splice(index, 1);
      project.touch();
    },
  };
}
