// What an online change does beside swapping the code and carrying the values over. None of it is modelled.
import { type Cycle, isAddress, lineOf, type Place } from "../cycle/index.ts";
import type { Application } from "../semantics/analysis.ts";
import { storedVariables } from "../semantics/layout.ts";
import {
  type Block,
  hasAttribute,
  type IecSymbol,
  isLifecycle,
  type Pou,
  qualifiedName,
  type Struct,
  type Variable,
} from "../semantics/symbols.ts";
import { innermostElement, type Type, typeName } from "../semantics/types.ts";
import { findNode, type Node } from "../sim/tree.ts";
import { isStatic } from "./footprints.ts";

const AT_EVERY_CHANGE = /^call_(after|before)_online_change/;

/** The variables of the project's lists and programs, by name. */
function staticsOf(application: Application): Map<string, Variable> {
  const reached = application.reachable();
  const owners = application.symbols.flatMap((symbol) =>
    !symbol.library && (symbol.kind === "list" || (symbol.kind === "program" && reached.has(symbol.path)))
      ? symbol
      : [],
  );
  return new Map(owners.flatMap(storedVariables).map((variable) => [qualifiedName(variable).toLowerCase(), variable]));
}

/** The blocks and structures that lie in a variable of the type, with their bases. */
function typesIn(type: Type): Set<Block | Struct> {
  const types = new Set<Block | Struct>();
  const add = (one: Type) => {
    const inner = innermostElement(one);
    if ("variables" in inner) types.add(inner);
  };
  add(type);
  for (const whole of types) {
    if (whole.base) add(whole.base);
    for (const { section, type } of storedVariables(whole)) if (section !== "VAR_IN_OUT") add(type);
  }
  return types;
}

function layoutOf(type: Type): string {
  const parts = [...typesIn(type)].map((whole) => [
    "interfaces" in whole ? whole.interfaces.map(({ name }) => name) : "",
    storedVariables(whole).map(({ name, type }) => `${name} ${typeName(type)}`),
  ]);
  return `${typeName(type)} ${parts.join(";")}`.toLowerCase();
}

/** Whether it does more than fill its instance as at a cold start. The old values are copied over that afterwards. */
function isMoreThanStartUp(node: Node): boolean {
  if (node.kind !== "variable") return ["call", "property", "deref", "address", "unknown"].includes(node.kind);
  const { variable } = node;
  return (isStatic(variable) && !variable.constant) || /^(bInitRetains|bInCopyCode)$/i.test(variable.name);
}

/** The first method that has an effect when an instance in the variable is made, copied or removed. */
function lifecycleIn(application: Application, { type }: Variable, names: RegExp): Pou | undefined {
  const methods = [...typesIn(type)].flatMap(({ members, library }) =>
    library ? [] : [...members.values()].flatMap((member) => (member.kind === "method" ? member : [])),
  );
  return methods.find((method) => {
    const name = hasAttribute(method, "call_after_init") ? "FB_init" : method.name;
    if (!isLifecycle(name) || !names.test(name)) return false;
    const { statements = [], problem } = application.body(method) ?? {};
    return problem || (/^FB_init$/i.test(name) ? findNode(statements, isMoreThanStartUp) : statements.length > 0);
  });
}

const calledAtEveryChange = (symbol: IecSymbol): IecSymbol[] => [
  ...(symbol.attributes.some(({ name }) => AT_EVERY_CHANGE.test(name)) ? [symbol] : []),
  ...("interfaces" in symbol ? [...symbol.members.values()].flatMap(calledAtEveryChange) : []),
];

const startsAgain = (cell: Place): boolean =>
  lineOf(cell).some(({ variable }) => variable && hasAttribute(variable, "init_on_onlchange"));

/** The first such effect of the change from `old` to `fresh`, as a clause. */
function effectOf(old: Cycle, fresh: Cycle): string | undefined {
  const { application } = fresh;
  const own = application.symbols.filter(({ library, path }) => !library && application.reachable().has(path));
  const [called] = own.flatMap(calledAtEveryChange);
  if (called) return `calls ${qualifiedName(called)}`;
  // A pointer that only its declaration sets gets the right address like that.
  const isRenewed = (cell: Place) => isAddress(cell.type) && startsAgain(cell) && fresh.writersOf(cell).length === 0;
  const restarted = fresh.cells.find((cell) => startsAgain(cell) && !isRenewed(cell));
  if (restarted) return `may give ${restarted.name} its initial value again`;

  const [before, after] = [staticsOf(old.application), staticsOf(application)];
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    const [was, is] = [before.get(key), after.get(key)];
    if (was && is && (was.type === is.type || layoutOf(was.type) === layoutOf(is.type))) continue;
    const name = qualifiedName((is ?? was) as Variable);
    const method =
      (was && lifecycleIn(old.application, was, /exit/i)) ??
      (is && lifecycleIn(application, is, was ? /init/i : /^FB_init/i));
    if (method) return `calls ${qualifiedName(method)} for ${name}`;
    const inner = was && is ? [...typesIn(is.type)].flatMap(storedVariables) : [];
    const uncopied = inner.find((variable) => hasAttribute(variable, "no_copy"));
    if (uncopied) return `moves ${name} without the value of ${qualifiedName(uncopied)}`;
    const place = was && old.places.static(was);
    const kept = place ? old.pointersInto(place).map(({ key }) => key) : [];
    const stale = kept.length > 0 && fresh.cells.find((cell) => kept.includes(cell.key) && !isRenewed(cell));
    if (stale) return `${is ? "moves" : "removes"} ${name}, while ${stale.name} may keep its old address`;
    const moved = was && is && fresh.places.static(is);
    const used = moved && fresh.pointersInto(moved).find((pointer) => !isRenewed(pointer));
    if (used) return `moves ${name}, while ${used.name} may keep its old address`;
  }
  return undefined;
}

/** Why no output can be called the same across the online change, if there is a reason. */
export function doubtAboutChange(old: Cycle, fresh: Cycle): string | undefined {
  const effect = effectOf(old, fresh);
  return effect && `The online change ${effect}, and the comparison does not follow that.`;
}
