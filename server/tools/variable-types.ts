import { type Analysis, analyze } from "../iec/semantics/index.ts";
import type { Type } from "../iec/semantics/types.ts";
import { openReader } from "../project/snapshot.ts";
import type { Context } from "./context.ts";

const latest = (): { previous?: Analysis } => ({});

/** Looks up the type that the open project declares for a variable of the application at the path `app`. */
export async function declaredTypes(context: Context, app: string): Promise<(name: string) => Type | undefined> {
  const { project } = await (await openReader(context)).all("code");
  const kept = context.state(latest);
  kept.previous = analyze(project, { ...kept, app });
  const [application] = kept.previous.applications;
  return (name) => {
    const type = application?.bindExpression(name).expression.type;
    return type?.kind === "reference" ? type.target : type;
  };
}
