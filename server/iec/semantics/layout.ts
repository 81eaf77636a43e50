import { type Block, routinesIn, type Struct, type Variable, type VariableList } from "./symbols.ts";
import { type ArrayType, innermostElement, type Type } from "./types.ts";

/** Where things lie in the memory of a 64-bit controller. */
export interface Layout {
  size: number;
  align: number;
  /** False when a part comes from a library that we cannot see, so that `size` is only a placeholder. */
  known: boolean;
}

export interface Field {
  variable: Variable;
  offset: number;
  /** Of a BIT, within its byte. */
  bit?: number;
}

export type Container = Block | Struct | VariableList;

export interface ContainerLayout extends Layout {
  /** Inherited ones first. */
  fields: Map<Variable, Field>;
}

/** A block instance starts with the pointer to its method table. */
export const INSTANCE_HEADER = 8;
/** The members of an ANY input. */
export const ANY_OFFSETS = { typeclass: 0, pvalue: 8, disize: 16 };

const POINTER: Layout = { size: 8, align: 8, known: true };
const UNSEEN: Layout = { ...POINTER, known: false };
const natural = (size: number): Layout => ({ size, align: size, known: true });

export const roundUp = (size: number, align: number): number => Math.ceil(size / align) * align;

export function elementCount({ dimensions }: ArrayType): number {
  return dimensions.reduce((count, { low, high }) => count * Math.max(0, high - low + 1), 1);
}

export function isOpenArray(type: Type): type is ArrayType & { bounds: "open" } {
  return type.kind === "array" && type.bounds === "open";
}

/** Computes layouts, each once. */
export class Layouts {
  private readonly containers = new Map<Container, ContainerLayout>();

  of(type: Type): Layout {
    switch (type.kind) {
      case "bool":
        return natural(1);
      case "int":
      case "real":
      case "time":
        return natural(type.bits / 8);
      case "enum":
        return this.of(type.base);
      case "string":
        return { ...natural(type.wide ? 2 : 1), size: (type.length + 1) * (type.wide ? 2 : 1) };
      case "array": {
        // An open array is a pointer, followed by two DINT bounds for each dimension.
        if (type.bounds === "open") return { ...UNSEEN, size: 8 + 8 * type.dimensions.length };
        if (type.bounds === "unknown") return UNSEEN;
        const { size, align, known } = this.of(type.element);
        return { size: size * elementCount(type), align, known };
      }
      case "pointer":
      case "reference":
      case "interface":
        return POINTER;
      case "any":
        return { ...POINTER, size: 24 };
      case "unknown":
      case "void":
        return UNSEEN;
      default:
        return this.container(type);
    }
  }

  container(owner: Container): ContainerLayout {
    let layout = this.containers.get(owner);
    if (!layout) {
      // A type that contains itself is a compile error; the placeholder ends the recursion.
      this.containers.set(owner, { ...UNSEEN, fields: new Map() });
      layout = this.arrange(owner);
      this.containers.set(owner, layout);
    }
    return layout;
  }

  private arrange(owner: Container): ContainerLayout {
    const base = owner.kind !== "list" && owner.base ? this.container(owner.base) : undefined;
    const isInstance = owner.kind === "function_block";
    const packMode = owner.attributes.find(({ name }) => name === "pack_mode");
    const packing = packMode ? Number(packMode.value) || 1 : 8;
    const fields = new Map(base?.fields);
    // Each interface that a block implements has a method table of its own.
    let end = (base?.size ?? (isInstance ? INSTANCE_HEADER : 0)) + (isInstance ? 8 * owner.interfaces.length : 0);
    let align = base?.align ?? (isInstance ? 8 : 1);
    let known = (base?.known ?? true) && !(owner.kind !== "list" && owner.unknownBase);
    let bits = 0;
    for (const variable of storedVariables(owner)) {
      const { type, section } = variable;
      const layout = section === "VAR_IN_OUT" && !isOpenArray(type) ? POINTER : this.of(type);
      const isBit = type.kind === "bool" && type.name === "BIT" && section !== "VAR_IN_OUT";
      if (isBit && bits % 8 !== 0 && owner.kind !== "union") {
        fields.set(variable, { variable, offset: end - 1, bit: bits++ % 8 });
        continue;
      }
      const boundary = holdsInstance(type) ? 8 : Math.min(layout.align, packing);
      const offset = owner.kind === "union" ? 0 : roundUp(end, boundary);
      fields.set(variable, isBit ? { variable, offset, bit: 0 } : { variable, offset });
      bits = isBit ? 1 : 0;
      end = Math.max(end, offset + layout.size);
      align = Math.max(align, boundary);
      known &&= layout.known;
    }
    return { size: roundUp(end, align), align, known, fields };
  }
}

function holdsInstance(type: Type): boolean {
  return innermostElement(type).kind === "function_block";
}

/** Its own variables that take room in it, with the VAR_INST of its methods. */
export function storedVariables(owner: Container): Variable[] {
  const own = owner.variables.filter(({ section }) => section !== "VAR_TEMP" && section !== "VAR_STAT");
  return own.concat(routinesIn(owner).flatMap(({ variables }) => variables.filter((v) => v.section === "VAR_INST")));
}

/** What SIZEOF gives; undefined when a part of the type comes from a library that we cannot see. */
export function sizeOf(type: Type): number | undefined {
  const { size, known } = new Layouts().of(type);
  return known ? size : undefined;
}
