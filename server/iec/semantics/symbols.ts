import type { Address, Attribute, Modifier, Section, Span } from "../syntax/ast.ts";
import type { Argument, Initializer } from "./bound.ts";
import type { Globals } from "./globals.ts";
import type { IntType, Type } from "./types.ts";

/** Symbols never change once `analyze` has returned, and compare by identity. Every map is keyed by lower-case name. */
export type IecSymbol = Variable | Block | Routine | Property | Struct | Enum | EnumValue | Alias | VariableList;

export interface Declared {
  name: string;
  /** Path of the object that declares it. */
  path: string;
  /** Of its name in that object's declaration. Actions, accessors, lists and implicit variables have none. */
  span?: Span;
  attributes: readonly Attribute[];
  comment?: string;
  /** The library that it comes from. */
  library?: string;
  /** The model of that library that declares it. Variables and enum values have their owner's: see `modelOf`. */
  model?: string;
  /** It may declare more than we know: it has a syntax error, or a chart that has no text. */
  incomplete?: boolean;
  /** In a generic block with its arguments, such as `FB_Ring<5>`: the same symbol in the block as it is written. */
  template?: IecSymbol;
  /** The lower-case words in branches of its declaration that other compiler defines may switch on. */
  conditional?: ReadonlySet<string>;
}

/**
 * Where it lives follows from `owner` and `section`. Static: in a list or program, and VAR_STAT anywhere.
 * Per instance: in a function block, and VAR_INST of a method. Per call: in a routine, and VAR_TEMP.
 * A VAR_IN_OUT has the type of the variable that it stands for. VAR_EXTERNAL makes no symbol.
 */
export interface Variable extends Declared {
  kind: "variable";
  owner: Block | Routine | Struct | VariableList;
  /** `RESULT` is a routine's return value, `FIELD` a member of a struct. */
  section: Exclude<Section, "VAR_EXTERNAL" | "VAR_CONFIG"> | "RESULT" | "FIELD";
  type: Type;
  /** Its own, or else that of its alias or enum type. Struct fields and block variables carry their own. */
  initial?: Initializer;
  /** Arguments for `FB_Init`: one list, or one for each element of an array. */
  initArguments?: Argument[][];
  constant: boolean;
  retain: boolean;
  persistent: boolean;
  address?: Address;
  /** Declared by nobody: a graphical body's edge memory, a device, or created by an I/O mapping. */
  implicit?: boolean;
  /** For a step or an SFC flag: where the text of its chart, the object at `path`, declares it. */
  drawn?: Span;
  /** For a step whose name is taken in its POU: the action that holds its chart, as in `fb.ACT_Home.Wait.x`. */
  qualifier?: string;
}

/** A program is its own single instance. */
export interface Block extends Declared {
  kind: "program" | "function_block" | "interface";
  modifiers: readonly Modifier[];
  /** Its own, in order of declaration. `findMember` also looks through the bases. */
  variables: Variable[];
  members: Map<string, Variable | Routine | Property>;
  base?: Block;
  /** What it implements, or what an interface extends. */
  interfaces: Block[];
  /** Name of a base that we cannot see. */
  unknownBase?: string;
  /** Name of an interface that it implements and that we cannot see. */
  unknownInterface?: string;
  /** Of a block with VAR_GENERIC: the block that it is with these values. */
  withArguments?(values: readonly bigint[], globals: Globals): Block | undefined;
}

/** Code that is called with its own frame. An action or transition has no variables and uses its owner's. */
export interface Routine extends Declared {
  kind: "function" | "method" | "action" | "transition" | "accessor" | "test";
  modifiers: readonly Modifier[];
  owner?: Block;
  /** For an accessor of a GVL's property: that list, whose variables it names without a qualifier. */
  list?: VariableList;
  /** In order of declaration, `result` first. */
  variables: Variable[];
  members: Map<string, Variable>;
  /** In a Set accessor: the value that is being assigned. */
  result?: Variable;
}

export interface Property extends Declared {
  kind: "property";
  modifiers: readonly Modifier[];
  /** A list, for a property of a GVL. */
  owner: Block | VariableList;
  type: Type;
  get?: Routine;
  set?: Routine;
}

export interface Struct extends Declared {
  kind: "struct" | "union";
  /** Its own fields, in order. */
  variables: Variable[];
  members: Map<string, Variable>;
  base?: Struct;
  unknownBase?: string;
}

export interface Enum extends Declared {
  kind: "enum";
  base: IntType;
  members: Map<string, EnumValue>;
  /** What a variable starts with: the declared default, else 0 if a value has it, else the first. */
  initial: bigint;
}

export interface EnumValue extends Declared {
  kind: "enum_value";
  owner: Enum;
  /** Undefined when it rests on a constant that we cannot see. */
  value: bigint | undefined;
}

export interface Alias extends Declared {
  kind: "alias";
  type: Type;
  initial?: Initializer;
}

/** A GVL or persistent list. */
export interface VariableList extends Declared {
  kind: "list";
  variables: Variable[];
  members: Map<string, Variable | Property>;
  /** What its VAR_CONFIG puts in the place of `%I*` and `%Q*`, by the variable's full name in lower case. */
  configured?: Map<string, Address>;
}

/** Whatever has a body. */
export type Pou = Block | Routine;

/** The frame of a test, or of an expression that stands outside any POU. It has no variables yet. */
export function testRoutine(name: string, path: string): Routine {
  return { kind: "test", name, path, attributes: [], modifiers: [], variables: [], members: new Map() };
}

export type Storage = Pick<Variable, "section" | "constant" | "retain" | "persistent">;

export const storage = (section: Variable["section"]): Storage => ({
  section,
  constant: false,
  retain: false,
  persistent: false,
});

/** Gives `owner` a variable that no declaration spells. */
export function addVariable(owner: Routine | Struct, name: string, type: Type, section: Variable["section"]): Variable {
  const variable: Variable = {
    kind: "variable",
    name,
    path: owner.path,
    attributes: [],
    owner,
    type,
    ...storage(section),
  };
  owner.variables.push(variable);
  owner.members.set(name.toLowerCase(), variable);
  return variable;
}

/** A struct that the compiler declares by itself. `marks` go on each of its fields. */
export function builtInStruct(name: string, fields: Record<string, Type>, marks: Partial<Variable>): Struct {
  const { library } = marks;
  const struct: Struct = { kind: "struct", name, path: "", library, attributes: [], variables: [], members: new Map() };
  for (const [field, type] of Object.entries(fields)) Object.assign(addVariable(struct, field, type, "FIELD"), marks);
  return struct;
}

export const isInput = ({ section }: Variable): boolean => section === "VAR_INPUT" || section === "VAR_IN_OUT";
export const isOutput = ({ section }: Variable): boolean => section === "VAR_OUTPUT";
export const isPin = (symbol: IecSymbol): boolean =>
  symbol.kind === "variable" && (isInput(symbol) || isOutput(symbol));

/** A string function of a library, such as CONCAT. It only computes. */
export const handlesText = (pou: Pou): boolean =>
  pou.kind === "function" && pou.library !== undefined && pou.variables.some(({ type }) => type.kind === "string");

/** The methods that the runtime calls by name, on each level of inheritance. */
export const isLifecycle = (name: string): boolean => /^FB_(?:Init|Reinit|Exit)$/i.test(name);

/** A test of whether a type is a wanted one or has a wanted variable at any depth. It remembers its answers. */
export function holding(isWanted: (symbol: IecSymbol) => boolean): (type: Type | VariableList) => boolean {
  const known = new Map<Type | VariableList, boolean>();
  const holds = (type: Type | VariableList): boolean => {
    if (type.kind === "array") return holds(type.element);
    if (!("variables" in type)) return type.kind === "enum" && isWanted(type);
    if (!known.has(type)) {
      known.set(type, false);
      known.set(type, isWanted(type) || allVariables(type).some((inner) => isWanted(inner) || holds(inner.type)));
    }
    return known.get(type) === true;
  };
  return holds;
}

/** A member, its own or inherited. Given an instance's actual block, this is virtual dispatch. */
export function findMember(owner: Block | Struct, name: string): Variable | Routine | Property | undefined {
  const key = name.toLowerCase();
  for (let level: Block | Struct | undefined = owner; level; level = level.base) {
    const member = level.members.get(key);
    if (member) return member;
  }
  if (owner.kind !== "interface") return undefined;
  for (const base of interfacesOf(owner)) {
    const member = base.members.get(key);
    if (member) return member;
  }
  return undefined;
}

/** Its variables, inherited ones first. */
export function allVariables(owner: Pou | Struct | VariableList): Variable[] {
  return "base" in owner && owner.base ? [...allVariables(owner.base), ...owner.variables] : owner.variables;
}

/** Its methods, actions and accessors, without those of its base. */
export const routinesIn = ({ members }: Pou | Struct | VariableList): Routine[] =>
  [...members.values()].flatMap((member) =>
    member.kind === "property" ? [member.get ?? [], member.set ?? []].flat() : member.kind === "variable" ? [] : member,
  );

export const genericsOf = (block: Block): Variable[] =>
  block.variables.filter(({ section }) => section === "VAR_GENERIC");

/** Whose pins a call of it takes: an action is called with those of its block. */
export function pinOwner(pou: Pou): Pou {
  return (pou.kind === "action" && pou.owner) || pou;
}

/** Every interface that it implements or extends, directly or not. */
export function interfacesOf(block: Block, found = new Set<Block>()): Set<Block> {
  for (const next of block.interfaces) {
    if (found.has(next)) continue;
    found.add(next);
    interfacesOf(next, found);
  }
  return block.base ? interfacesOf(block.base, found) : found;
}

/** Its bases and interfaces. */
export function ancestorsOf(block: Block): Block[] {
  const found = [...interfacesOf(block)];
  for (let level = block.base; level; level = level.base) found.push(level);
  return found;
}

/** Itself, its bases and its interfaces. */
export function lineage(first: Block | Struct): Set<Block | Struct> {
  const found = new Set([first]);
  for (const next of found) {
    if (next.base) found.add(next.base);
    if ("interfaces" in next) for (const other of next.interfaces) found.add(other);
  }
  return found;
}

/** Whether `type` is `ancestor`, extends it or implements it. */
export function derivesFrom(type: Block | Struct, ancestor: Block | Struct): boolean {
  for (let level: Block | Struct | undefined = type; level; level = level.base)
    if (level === ancestor || level.template === ancestor || level === ancestor.template) return true;
  return ancestor.kind === "interface" && "interfaces" in type && interfacesOf(type).has(ancestor);
}

/** Whether it may have members that we cannot see. */
export function isPartlyUnknown(owner: Block | Struct): boolean {
  for (let level: Block | Struct | undefined = owner; level; level = level.base) {
    if (level.unknownBase || level.incomplete) return true;
  }
  return owner.kind === "interface" && [...interfacesOf(owner)].some((base) => base.unknownBase);
}

export function hasAttribute(symbol: Declared, name: string): boolean {
  return symbol.attributes.some((attribute) => attribute.name === name);
}

export function attributeValue(symbol: Declared, name: string): string | undefined {
  return symbol.attributes.find((attribute) => attribute.name === name)?.value;
}

/** `FB_Motor.Start.bOk`, `GVL.xRun`, `E_State.Idle`. */
export function qualifiedName(symbol: IecSymbol): string {
  return "owner" in symbol && symbol.owner ? `${qualifiedName(symbol.owner)}.${symbol.name}` : symbol.name;
}
