import type { Type } from "../iec/semantics/types.ts";
import type { Context } from "./context.ts";

export async function declaredTypes(_context: Context, _app?: string): Promise<(name: string) => Type | undefined> {
  return () => undefined;
}
