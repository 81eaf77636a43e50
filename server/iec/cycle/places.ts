import { elementCount, isOpenArray, Layouts, storedVariables } from "../semantics/layout.ts";
import { allVariables, type Block, qualifiedName, type Struct, type Variable } from "../semantics/symbols.ts";
import { type ArrayType, indexesAt, LTIME, TIME, type Type, UNKNOWN } from "../semantics/types.ts";

/** An array that holds more plain values than this is one cell, whose content is not followed. */
const MOST_VALUES = 2048;

/** A variable of one instance, or a part of one. Each exists once, so compare them with `===`. */
export interface Place {
  /** As a watch window needs it. */
  name: string;
  /** The name in lower case. */
  key: string;
  /** A VAR_IN_OUT is a reference here. */
  type: Type;
  /** `live` can be read on a controller; `hidden` lasts but has no name there; `call` is gone when its call ends. */
  life: "live" | "hidden" | "call";
  /** For an element, that of the array. */
  variable?: Variable;
  parent?: Place;
  /** Of an element, in storage order. */
  position?: number;
}

function placeOf(
  name: string,
  type: Type,
  life: Place["life"],
  variable?: Variable,
  parent?: Place,
  position?: number,
): Place {
  return { name, key: name.toLowerCase(), type, life, variable, parent, position };
}

export const rootPlace = (name: string, type: Type, life: Place["life"], variable?: Variable): Place =>
  placeOf(name, type, life, variable);

/** What `TIME()` and `LTIME()` read. No code writes them. */
export const CLOCK = rootPlace("TIME()", TIME, "hidden");
export const LONG_CLOCK = rootPlace("LTIME()", LTIME, "hidden");

export const isAddress = ({ kind }: Type): boolean =>
  kind === "pointer" || kind === "reference" || kind === "interface";

function hasMembers(type: Type): type is Block | Struct {
  const { kind } = type;
  return kind === "function_block" || kind === "program" || kind === "struct" || kind === "union";
}

const sizes = new WeakMap<Type, number>();

/** How many plain values a type holds. NaN where an instance is among them, whose code has to be followed. */
function valuesIn(type: Type): number {
  if (type.kind === "function_block") return Number.NaN;
  if (type.kind !== "array" && !hasMembers(type)) return 1;
  if (!sizes.has(type)) {
    sizes.set(type, 1);
    sizes.set(
      type,
      type.kind === "array"
        ? elementCount(type) * valuesIn(type.element)
        : allVariables(type).reduce((sum, part) => sum + valuesIn(part.type), 0),
    );
  }
  return sizes.get(type) as number;
}

/** Whether the model holds a value of this type as one term. */
export function isCell(type: Type): boolean {
  return type.kind === "array" ? type.bounds !== "fixed" || valuesIn(type) > MOST_VALUES : !hasMembers(type);
}

export const storedType = ({ section, type }: Variable): Type =>
  section === "VAR_IN_OUT" || isOpenArray(type) ? { kind: "reference", target: type } : type;

/** The place and all that it is a part of, the outermost last. */
export function lineOf(place: Place): Place[] {
  const line: Place[] = [];
  for (let level: Place | undefined = place; level; level = level.parent) line.push(level);
  return line;
}

/** The variables of an application, each made when it is first asked for. */
export class Places {
  readonly layouts = new Layouts();
  /** The lists and programs that were named so far. */
  readonly named = new Set<object>();
  private readonly roots = new Map<object | string, Place>();
  private readonly parts = new Map<Place, Place[]>();
  private readonly children = new Map<Place, Map<Variable | number | string, Place>>();

  private child(parent: Place, step: Variable | number | string): Place | undefined {
    return this.children.get(parent)?.get(step);
  }

  private adopt(step: Variable | number | string, child: Place): Place {
    const parent = child.parent as Place;
    this.children.set(parent, (this.children.get(parent) ?? new Map()).set(step, child));
    return child;
  }

  /** The one place for `identity`. */
  root(identity: object | string, create: () => Place): Place {
    const known = this.roots.get(identity);
    if (known) return known;
    const place = create();
    this.roots.set(identity, place);
    return place;
  }

  program(program: Block): Place {
    this.named.add(program);
    return this.root(program, () => rootPlace(program.name, program, "live"));
  }

  /** A variable of a list or a program, or a VAR_STAT. Undefined for one that needs an instance or a call. */
  static(variable: Variable): Place | undefined {
    const { owner, section } = variable;
    if (owner.kind === "list" || section === "VAR_STAT") return this.roots.get(variable) ?? this.newStatic(variable);
    const block = section === "VAR_INST" && "owner" in owner ? owner.owner : owner;
    return block?.kind === "program" && section !== "VAR_TEMP" ? this.member(this.program(block), variable) : undefined;
  }

  private newStatic(variable: Variable): Place {
    const { owner, section } = variable;
    this.named.add(owner);
    const name = variable.implicit || owner.kind === "test" ? variable.name : qualifiedName(variable);
    const life = section === "VAR_STAT" && owner.kind !== "program" && owner.kind !== "test" ? "hidden" : "live";
    return this.root(variable, () => rootPlace(name, variable.type, life, variable));
  }

  member(parent: Place, variable: Variable): Place {
    const known = this.child(parent, variable);
    if (known) return known;
    const ofMethod = variable.section === "VAR_INST";
    const isInternal = variable.implicit
      ? variable.name.startsWith("__")
      : variable.library && variable.section === "VAR";
    const within = ofMethod ? variable.owner.name : variable.qualifier;
    const name = `${parent.name}.${within ? `${within}.` : ""}${variable.name}`;
    const life = parent.life === "live" && (isInternal || ofMethod) ? "hidden" : parent.life;
    return this.adopt(variable, placeOf(name, storedType(variable), life, variable, parent));
  }

  element(parent: Place, position: number): Place {
    const known = this.child(parent, position);
    if (known) return known;
    const array = parent.type as ArrayType;
    const name = `${parent.name}[${indexesAt(array, position)}]`;
    return this.adopt(position, placeOf(name, array.element, parent.life, parent.variable, parent, position));
  }

  /** The cell that stands for all that code which we cannot see remembers: in an instance, or under a name. */
  unseenState(holder: Place | string): Place {
    if (typeof holder === "string")
      return this.root(`unseen ${holder.toLowerCase()}`, () => rootPlace(holder, UNKNOWN, "hidden"));
    if (holder.type.kind === "unknown") return holder;
    const life = holder.life === "call" ? "call" : "hidden";
    return this.child(holder, "unseen") ?? this.adopt("unseen", placeOf(holder.name, UNKNOWN, life, undefined, holder));
  }

  /** Its members or elements, in storage order. */
  partsOf(place: Place): Place[] {
    const parts = this.parts.get(place) ?? this.findParts(place);
    this.parts.set(place, parts);
    return parts;
  }

  private findParts(place: Place): Place[] {
    const { type } = place;
    if (isCell(type)) return [];
    if (type.kind === "array") return Array.from({ length: elementCount(type) }, (_, at) => this.element(place, at));
    // A type that contains itself is a compile error.
    if (lineOf(place).some((outer) => outer !== place && outer.type === type)) return [];
    const variables: Variable[] = [];
    for (let level = type as Block | Struct | undefined; level; level = level.base)
      variables.unshift(...storedVariables(level));
    return variables.map((variable) => this.member(place, variable));
  }

  cellsOf(place: Place): Place[] {
    return isCell(place.type) ? [place] : this.partsOf(place).flatMap((part) => this.cellsOf(part));
  }

  /** In bits, from the start of `outer`. */
  offsetIn(outer: Place, place: Place): number {
    const { parent, position, variable } = place;
    if (place === outer || !parent) return 0;
    const field =
      variable && hasMembers(parent.type) ? this.layouts.container(parent.type).fields.get(variable) : undefined;
    const own = field ? field.offset * 8 + (field.bit ?? 0) : (position ?? 0) * this.layouts.of(place.type).size * 8;
    return this.offsetIn(outer, parent) + own;
  }
}
