import { compiledObjects, container, type ProjectObject } from "../model.ts";
import { withoutComments } from "./unit.ts";

/** The usual tree around code that comes without a manifest. */
export function defaultTree(code: ProjectObject[]): ProjectObject[] {
  const libraries: ProjectObject = {
    ...container("Library Manager", "library_manager"),
    libraries: [{ name: "#Standard", namespace: "Standard", resolution: "Standard, * (System)" }],
  };
  const task: ProjectObject = {
    ...container("MainTask", "task"),
    task: { kind: "cyclic", intervalMs: 10, priority: 1, calls: uncalledPrograms(compiledObjects(code)) },
  };
  const tasks = container("Task Configuration", "task_configuration", [task]);
  const application = container("Application", "application", [libraries, ...code, tasks]);
  return [container("Device", "device", [container("Plc Logic", "plc_logic", [application])])];
}

/** A program that other code calls would otherwise run twice in each cycle. */
function uncalledPrograms(objects: ProjectObject[]): string[] {
  const programs = objects.filter(
    ({ kind, declaration = "" }) =>
      kind === "pou" && /^\s*(?:\{[^}]*\}\s*)*PROGRAM\b/i.test(withoutComments(declaration)),
  );
  const uncalled = new Map(programs.map(({ name }) => [name.toLowerCase(), name]));
  if (programs.length > 1) {
    for (const { implementation = "" } of objects) {
      for (const [, callee = ""] of withoutComments(implementation).matchAll(/(?<![\w.])(\w+)\s*\(/g)) {
        uncalled.delete(callee.toLowerCase());
      }
    }
  }
  return [...uncalled.values()];
}
