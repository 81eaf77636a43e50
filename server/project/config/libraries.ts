import { Failure } from "../../common/failure.ts";
import { sameName } from "../../common/names.ts";
import type { LibraryReference } from "../../iec/model.ts";
import { create } from "../edit/create.ts";
import type { Draft } from "../edit/draft.ts";
import type { IdeObject } from "../view.ts";
import { chooseLibrary, installedLibraries, type Library, librariesNamed, splitName } from "./catalog.ts";
import { resolutionOf } from "./known-apis.ts";
import { ownedBy } from "./places.ts";

export interface LibraryChange {
  action: "add" | "remove" | "set_version" | "redirect";
  name: string;
  version?: string;
  to?: string;
  qualified_only?: boolean;
  app?: string;
}

/** Those of that very name, or else of that title, or else the placeholders for it. */
export function referencesNamed(references: LibraryReference[], name: string): LibraryReference[] {
  const { title } = splitName(name);
  const attempts: ((reference: LibraryReference) => boolean)[] = [
    (reference) => sameName(reference.name, name),
    (reference) => sameName(splitName(reference.name).title, title),
    (reference) => sameName(splitName(resolutionOf(reference)).title, title),
  ];
  return attempts.map((fits) => references.filter(fits)).find((found) => found.length > 0) ?? [];
}

/** Plans the change and says what it is. */
export async function changeLibrary(draft: Draft, change: LibraryChange): Promise<string> {
  const { action, name, version, to, qualified_only } = change;
  await draft.frame();
  const application = await draft.application(change.app);
  const [manager] = ownedBy(draft.view, application, "library_manager");
  const references = manager?.libraries ?? [];
  const [old, ...others] = referencesNamed(references, name);
  if (others.length > 0) {
    const names = [old, ...others].map((reference) => reference?.name).join("; ");
    throw new Failure("ambiguous_name", `"${name}" could be: ${names}.`, "Name one in full.");
  }
  const put = (next?: LibraryReference) =>
    write(draft, application, manager, [...references.filter((other) => other !== old), ...(next ? [next] : [])]);
  const qualified = ({ qualifiedOnly, ...rest }: LibraryReference): LibraryReference =>
    (qualified_only ?? qualifiedOnly) ? { ...rest, qualifiedOnly: true } : rest;
  const installed = action === "remove" ? [] : await installedLibraries(draft.access, "all");

  if (action === "add") {
    const library = chooseLibrary(installed, name, version);
    if (!old) {
      await put(qualified({ name: library.name, namespace: library.namespace }));
      return `Added ${library.name}. Its blocks ${qualified_only ? `need the prefix ${library.namespace}` : "need no prefix"}.`;
    }
    const [present] = librariesNamed(installed, resolutionOf(old));
    if (!present || ((version ?? splitName(name).version) && present !== library)) {
      const message = `The application has ${old.name} already, ${present ? `as ${present.version}` : "unresolved"}.`;
      throw new Failure("name_taken", message, "Use the action set_version.");
    }
    const next = qualified({ ...old, qualifiedOnly: false });
    if (next.qualifiedOnly !== old.qualifiedOnly) await put(next);
    return `The application has ${present.name} already. Its blocks ${next.qualifiedOnly ? "need a" : "need no"} prefix.`;
  }
  if (!old) {
    const remedy = `It has: ${references.map((reference) => reference.name).join("; ") || "none"}.`;
    throw new Failure("not_found", `${application.path} has no library "${name}".`, remedy);
  }
  if (action === "remove") {
    if (old.system)
      throw new Failure(
        "system_library",
        `The device has added ${old.name}, and needs it.`,
        "Redirect it, or update the device.",
      );
    await put();
    return `Removed ${old.name}. Call build to see whether code still needs it.`;
  }
  if (!old.name.startsWith("#")) {
    if (action === "redirect")
      throw new Failure("not_a_placeholder", `${old.name} is no placeholder.`, "Use the action set_version.");
    const library = chooseLibrary(installed, old.name, version ?? "*");
    if (library.name !== old.name || qualified_only !== undefined) await put(qualified({ ...old, name: library.name }));
    return `${old.name} is now ${library.name}.`;
  }
  const { redirection: _, defaultResolution, ...plain } = old;
  if (to === "") {
    if (old.redirection) await put({ ...plain, resolution: defaultResolution });
    return `${old.name} is no longer redirected.`;
  }
  const library = chooseLibrary(installed, to ?? meantBy(old), version ?? (to ? undefined : "*"));
  const pinned = {
    resolution: library.name,
    redirection: library.name,
    defaultResolution: defaultResolution ?? old.resolution,
  };
  await put(qualified({ ...plain, ...pinned }));
  return `${old.name} is redirected to ${library.name}.`;
}

function meantBy({ name, resolution, defaultResolution }: LibraryReference): string {
  return resolution ?? defaultResolution ?? name;
}

async function write(
  draft: Draft,
  application: IdeObject,
  manager: IdeObject | undefined,
  libraries: LibraryReference[],
) {
  if (manager) draft.update(manager, { libraries });
  else await create(draft, application, { name: "Library Manager", kind: "library_manager", libraries });
}

/** What is wrong with a reference and the call that cures it. `update` is that of a newer version of the controller. */
export function diagnose(reference: LibraryReference, installed: Library[], update?: string): string | undefined {
  if (librariesNamed(installed, resolutionOf(reference))[0] && resolutionOf(reference)[0] !== "#") return undefined;
  const { title } = splitName(meantBy(reference));
  const [newest] = librariesNamed(installed, title);
  const call = (args: object) => `edit_library ${JSON.stringify(args)}`;
  const fixes = [
    reference.system && update,
    newest
      ? call({ action: "set_version", name: reference.name, version: newest.version })
      : call({ action: "install", file: `<path of ${title}.library>` }),
    !(newest || reference.system) && call({ action: "remove", name: reference.name }),
  ];
  const fault = meantBy(reference).startsWith("#")
    ? "resolves to nothing"
    : `needs ${meantBy(reference)}, which is not installed`;
  return `${reference.name} ${fault}. Fix: ${fixes.filter(Boolean).join(" or ")}`;
}
