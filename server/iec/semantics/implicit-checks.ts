import type { Application } from "./analysis.ts";
import { hasAttribute, type Pou, type Routine } from "./symbols.ts";

/** The functions that the compiler calls by itself where a project has them, each with the count of its inputs. */
const INPUT_COUNTS = {
  CheckBounds: 3,
  CheckDivDInt: 1,
  CheckDivLInt: 1,
  CheckDivReal: 1,
  CheckDivLReal: 1,
  CheckRangeSigned: 3,
  CheckRangeUnsigned: 3,
  CheckLRangeSigned: 3,
  CheckLRangeUnsigned: 3,
  CheckPointer: 4,
};
export type ImplicitCheck = keyof typeof INPUT_COUNTS;

const NAMES = new Set(Object.keys(INPUT_COUNTS).map((name) => name.toLowerCase()));

const isImplicitCheck = ({ kind, name }: Pou): boolean => kind === "function" && NAMES.has(name.toLowerCase());

/** Those that the compiler may call in the project's code. */
export const implicitChecksIn = (application: Application): Routine[] =>
  [...NAMES].flatMap((name) => {
    const symbol = application.lookup(name);
    return symbol?.kind === "function" && symbol.library === undefined ? symbol : [];
  });

/** The project's function of that name, if the compiler calls it in the body of `pou`. */
export function implicitCheck(application: Application, name: ImplicitCheck, pou: Pou): Routine | undefined {
  const check = application.lookup(name);
  if (check?.kind !== "function" || check.library !== undefined || !check.result) return undefined;
  if (check.variables.filter(({ section }) => section === "VAR_INPUT").length !== INPUT_COUNTS[name]) return undefined;
  const owner = ("owner" in pou && pou.owner) || pou;
  const isExempt = pou.library !== undefined || isImplicitCheck(pou);
  return isExempt || hasAttribute(pou, "no_check") || hasAttribute(owner, "no_check") ? undefined : check;
}
