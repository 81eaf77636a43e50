import { writeFileSync } from "node:fs";
import { guidOf, ScriptError, textOf } from "../link/values.ts";
import type { Subject } from "./context.ts";
import { createStandard } from "./creation.ts";

export function applicationMembers(subject: Subject): object[] {
  const { ide, compiler, wrap, project, item } = subject;
  const build = (generate: boolean): void => {
    if (!project.primary) throw new ScriptError("Only applications of the primary project can be built.");
    compiler.build(project, item, generate);
  };
  const clean = () => compiler.clean(project, item);
  const single = (kind: "task_configuration" | "symbol_configuration") => {
    if (item.members().some((other) => other.kind === kind))
      throw new ScriptError("The application has such an object already.");
    return wrap(createStandard(subject, kind));
  };
  const always = {
    get is_active_application() {
      return project.active === item;
    },
    build: () => build(false),
    generate_code: () => build(true),
    clean,
    rebuild() {
      if (ide.quirks.rebuildCleans) clean();
      compiler.forget(item);
      build(false);
    },
    /** Rewrites the download record, even when told not to. */
    create_boot_application(path: unknown) {
      writeFileSync(ide.disk(textOf(path)), "virtual boot application");
      project.setRecord(item, { ...project.stamp(item), ids: "00".repeat(32) });
    },
    create_task_configuration: () => single("task_configuration"),
    create_symbol_config(_comments: unknown, _opcUa: unknown, layout: unknown) {
      guidOf(layout);
      return single("symbol_configuration");
    },
  };
  // Both compare with the local record, never with the controller.
  const newer = {
    get is_uptodate() {
      const record = project.record(item);
      return record ? record.code === project.stamp(item).code : ide.quirks.upToDateWithoutRecord;
    },
    get is_online_change_possible() {
      return project.record(item)?.layout === project.stamp(item).layout;
    },
  };
  return ide.hasScripting42 ? [always, newer] : [always];
}
