import { analyze } from "../../iec/semantics/index.ts";
import type { Type } from "../../iec/semantics/types.ts";
import { declarationsFor } from "../../project/code/declarations.ts";
import { openReader } from "../../project/snapshot.ts";
import type { Context } from "../context.ts";

export interface Declared {
  type: Type | undefined;
  constant: boolean;
}

/** What the open project declares for these variables of the application at the path `app`. */
export async function declarationsOf(context: Context, app: string, names: string[]): Promise<Map<string, Declared>> {
  const project = await declarationsFor(await openReader(context, { brief: true }), app, names);
  const [application] = analyze(project, { app }).applications;
  return new Map(
    names.map((name) => {
      const type = application?.bindExpression(name).expression.type;
      const symbol = application?.symbolAt(name);
      const constant = symbol?.kind === "variable" && symbol.constant && symbol.section !== "VAR_INPUT";
      return [name, { type: type?.kind === "reference" ? type.target : type, constant }];
    }),
  );
}
