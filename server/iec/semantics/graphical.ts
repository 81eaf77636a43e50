import type { Code } from "./bodies.ts";
import type { Scope } from "./scope.ts";
import type { Pou } from "./symbols.ts";
import type { Text } from "./units.ts";

export function lowerGraphical(_scope: Scope, _pou: Pou, _text: Text): Code | undefined {
  return undefined;
}
