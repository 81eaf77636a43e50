import { Failure } from "../../common/failure.ts";
import { nearNames, sameName } from "../../common/names.ts";
import { didYouMean } from "../../common/wording.ts";
import { fullNames } from "../semantics/expand.ts";
import { leavesOf } from "../semantics/leaves.ts";
import { qualifiedName } from "../semantics/symbols.ts";
import { parseValue, valueType } from "../values.ts";
import { placeOf } from "./condition.ts";
import type { Cycle } from "./cycle.ts";
import { isReadable } from "./present.ts";
import type { Place } from "./terms.ts";
import { exactly, type Goal } from "./way.ts";

/** The variable that a full name, a unique short name or a mapped address means. */
export function subjectOf(cycle: Cycle, name: string): Place {
  const { application } = cycle;
  const { expression, problems } = application.bindExpression(name);
  const found = problems.some(({ severity }) => severity === "error") ? undefined : placeOf(expression);
  const mapping = found && expression.kind === "address" ? cycle.mappingOf(found) : undefined;
  const place = (mapping && placeOf(mapping.target)) ?? found;
  if (place && isReadable(place)) return place;
  if (place && place.type.kind !== "unknown") {
    const [part] = leavesOf(place);
    const remedy =
      part && part.name !== place.name ? `Name a part of it, such as ${part.name}.` : "Name a variable that it feeds.";
    throw new Failure("bad_variable", `${place.name} is no single value that lasts between cycles.`, remedy);
  }
  if (expression.kind === "property" || expression.kind === "call")
    throw new Failure("bad_variable", `Reading ${name} would run its code.`, "Name a variable that it uses or feeds.");
  if (expression.kind === "constant") throw new Failure("bad_variable", `${name} is a constant.`, "Name a variable.");

  const owners = application.symbols.filter((symbol) => symbol.kind === "list" || symbol.kind === "program");
  const variables = owners.flatMap((owner) => ("variables" in owner && !owner.library ? owner.variables : []));
  const matches = fullNames(application, name);
  if (matches.length === 1) return subjectOf(cycle, matches[0] as string);
  if (matches.length > 1)
    throw new Failure("ambiguous_name", `${name} could be ${matches.slice(0, 12).join(", ")}.`, "Name one in full.");
  const short = nearNames(
    name.replace(/.*\./, ""),
    variables.map((variable) => variable.name),
  );
  const near = variables
    .filter((variable) => short.includes(variable.name))
    .slice(0, 3)
    .map(qualifiedName);
  const remedy = didYouMean(near) ?? "search_code finds names; a library's own variables cannot be explained.";
  throw new Failure("not_found", `The project's code has no variable ${name}.`, remedy);
}

export function goalFrom({ type }: Place, expected: string): Goal {
  if (type.kind === "enum") {
    const members = [...type.members.values()];
    const wanted = expected.replace(/.*[.#]/, "");
    const value = members.find((member) => sameName(member.name, wanted) || `${member.value}` === wanted)?.value;
    if (value !== undefined) return exactly(value);
    const names = members.slice(0, 40).map(({ name }) => name);
    throw new Failure("bad_value", `${expected} is no member of ${type.name}.`, `Give one of ${names.join(", ")}.`);
  }
  const plain = valueType(type.kind === "string" ? `${type.wide ? "W" : ""}STRING` : "name" in type ? type.name : "");
  if (!plain) throw new Failure("bad_value", "A value of this type cannot be expected.", "Leave expected out.");
  const value = parseValue(expected, plain);
  return exactly(typeof value === "number" && type.kind !== "real" ? BigInt(value) : value);
}
