import { Failure } from "../common/failure.ts";
import type { IdeObject, View } from "../project/view.ts";

const UNTRACEABLE = new Set(["array", "struct", "block", "void"]);

/** Refuses names that a trace cannot record, which the IDE would accept. Returns those that are BOOLs. */
export async function checkTraceNames(view: View, application: IdeObject, names: string[]): Promise<Set<string>> {
  const { analyze } = await import("../iec/semantics/index.ts");
  const [symbols] = analyze(view.project, { app: application.path }).applications;
  const booleans = new Set<string>();
  const faults = names.flatMap((name) => {
    if (/[^ -~]/.test(name)) return [`${name}: the IDE traces only ASCII names.`];
    const { expression, problems = [] } = symbols?.bindExpression(name) ?? {};
    const error = problems.find(({ severity }) => severity === "error");
    if (error) return [`${name}: ${error.message}`];
    if (UNTRACEABLE.has(expression?.type.kind ?? "")) return [`${name} is not a single value.`];
    if (expression?.type.kind === "bool") booleans.add(name);
    return [];
  });
  if (faults.length === 0) return booleans;
  throw new Failure("bad_variable", faults.join("\n"), "Name single values, like GVL.rLevel. Nothing was changed.");
}
