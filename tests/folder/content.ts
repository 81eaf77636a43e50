import { allObjects } from "../../server/iec/model.ts";

/** What a source folder promises to keep of a project, in an order of its own. */
export function contentOf(project): string[] {
  return allObjects(project.objects)
    .map(({ path, kind, declaration = "", implementation = "", language = "st", drawing, ...rest }) => {
      const { problem, defines, task, device } = rest;
      const libraries = rest.libraries?.map(({ api, ...library }) => library);
      const kept = language === "ld" && implementation && !problem ? undefined : drawing;
      const fields = {
        path,
        kind,
        declaration,
        implementation,
        language,
        kept,
        problem,
        defines,
        task,
        libraries,
        device,
      };
      return JSON.stringify(fields, (_, value) =>
        value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
      );
    })
    .sort();
}
