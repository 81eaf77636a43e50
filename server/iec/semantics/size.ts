import type { Type } from "./types.ts";

/** The value of SIZEOF, where a declaration can know it. */
export function constantSize(type: Type): number | undefined {
  return type.kind === "int" || type.kind === "real" || type.kind === "time" ? type.bits / 8 : undefined;
}
