import { Failure } from "../../common/failure.ts";
import { MODIFIERS } from "../syntax/lexical.ts";
import { keywords } from "../syntax/tokens.ts";
import { isBuiltin } from "./builtins.ts";
import { ELEMENTARY } from "./types.ts";

/** Words of Instruction List and the like, which the compiler reserves in every language. */
const RESERVED = new RegExp(
  `^(${MODIFIERS}|TRUE|FALSE|R|S|LD|LDN|ST|STN|CAL|CALC|CALCN|RET|RETC|RETCN|JMPC|JMPCN|ANDN|ORN|XORN|PARAMS|READ_ONLY|READ_WRITE|ACTION|END_ACTION)$`,
  "i",
);

/** Refuses a name that the compiler would not accept for an object or a variable. */
export function checkIdentifier(name: string): void {
  if (!/^[a-z_]\w{0,254}$/i.test(name) || name.includes("__")) {
    const remedy = "Give the name alone: letters, digits and single underscores, not starting with a digit.";
    throw new Failure("bad_name", `'${name}' is no valid name.`, remedy);
  }
  const upper = name.toUpperCase();
  if (keywords.has(upper) || RESERVED.test(name) || ELEMENTARY.has(name.toLowerCase()) || isBuiltin(upper)) {
    throw new Failure("bad_name", `'${name}' is a reserved word.`, "Choose another name.");
  }
}
