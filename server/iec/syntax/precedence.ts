import type { BinaryOperator } from "./ast.ts";

/** Higher binds tighter. All operators group from the left. In CODESYS, XOR ranks with OR. */
export const PRECEDENCE: Record<BinaryOperator, number> = {
  OR: 1,
  OR_ELSE: 1,
  XOR: 1,
  AND: 3,
  AND_THEN: 3,
  "=": 4,
  "<>": 4,
  "<": 5,
  ">": 5,
  "<=": 5,
  ">=": 5,
  "+": 6,
  "-": 6,
  "*": 7,
  "/": 7,
  MOD: 7,
  "**": 8,
};
