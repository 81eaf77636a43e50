import { sameName } from "../../common/names.ts";
import type { Container, Layouts } from "../semantics/layout.ts";
import { hasAttribute, holding, qualifiedName, type Variable } from "../semantics/symbols.ts";
import { type ArrayType, type Type, typeName } from "../semantics/types.ts";
import type { Compilation } from "./compilation.ts";
import { hasFixedAddress } from "./places.ts";
import { AREA_SIZE } from "./process-image.ts";
import { scalarOf } from "./scalars.ts";

/** Copies data from the memory of one machine to that of another. */
export type Carrier = (source: Uint8Array, target: Uint8Array) => void;

/** A variable, member or element in one machine. */
interface Slot {
  type: Type | Container;
  address: number;
  bit?: number | undefined;
  variable?: Variable;
}

type Pair = [from: Slot, to: Slot];

/** For what still has the same name and type. `keeps` chooses variables; without it, all are kept. */
export function carrierFor(source: Compilation, target: Compilation, keeps?: (variable: Variable) => boolean): Carrier {
  const [before, after] = [source.layouts, target.layouts];
  const copies: { from: number; to: number; size: number }[] = [];
  const others: Carrier[] = [];
  const holdsKept = holding((symbol) => symbol.kind === "variable" && keeps?.(symbol) === true);
  const roots = matched(staticsOf(source), staticsOf(target));
  const sizeOf = ({ type }: Slot, layouts: Layouts) =>
    (type.kind === "list" ? layouts.container(type) : layouts.of(type)).size;

  function copy(from: number, to: number, size: number): void {
    const last = copies.at(-1);
    if (last && last.from + last.size === from && last.to + last.size === to) last.size += size;
    else copies.push({ from, to, size });
  }

  function parts([from, to]: Pair): Pair[] {
    if (from.type.kind === "array" && to.type.kind === "array") return elements(from, to, before, after);
    const isSame = "variables" in from.type && "variables" in to.type && sameName(from.type.name, to.type.name);
    return isSame ? matched(fieldsOf(from, source), fieldsOf(to, target)) : [];
  }

  /** Where the data that was at `address` is now. A struct and its first member differ by the pointer's type. */
  function relocated(address: number, wanted: string, pairs: Pair[]): number | undefined {
    const pair = pairs.find(([from]) => address >= from.address && address < from.address + sizeOf(from, before));
    if (!pair) return undefined;
    const [from, to] = pair;
    const isWhole = address === from.address && (from.type.kind === "function_block" || nameOf(from) === wanted);
    return isWhole || isPlain(pair) ? to.address + address - from.address : relocated(address, wanted, parts(pair));
  }

  function carry(pair: Pair, inherited: boolean): void {
    const [from, to] = pair;
    if (to.variable?.constant && to.variable.section !== "VAR_INPUT" && to.variable.section !== "VAR_IN_OUT") return;
    if (!keeps && to.variable && hasAttribute(to.variable, "init_on_onlchange")) return;
    const kept = inherited || (to.variable !== undefined && keeps?.(to.variable) === true);
    if (!kept && !holdsKept(to.type)) return;
    if (isPlain(pair)) {
      if (!kept) return;
      if (to.bit === undefined && from.bit === undefined) copy(from.address, to.address, sizeOf(to, after));
      else
        others.push((old, now) => {
          const [bit, mask] = [((old[from.address] as number) >> (from.bit ?? 0)) & 1, 1 << (to.bit ?? 0)];
          now[to.address] = ((now[to.address] as number) & ~mask) | (bit * mask);
        });
    } else if (from.type.kind === "string" && to.type.kind === "string" && from.type.wide === to.type.wide) {
      const size = Math.min(from.type.length, to.type.length) * (to.type.wide ? 2 : 1);
      if (!kept) return;
      others.push((old, now) => {
        now.fill(0, to.address, to.address + sizeOf(to, after));
        now.set(old.subarray(from.address, from.address + size), to.address);
      });
    } else if (isPointer(from) && nameOf(from) === nameOf(to)) {
      const wanted = "target" in from.type ? typeName(from.type.target).toLowerCase() : "";
      if (kept)
        others.push((old, now) => {
          const pointer = new DataView(old.buffer).getUint32(from.address, true);
          const address = pointer && relocated(pointer, wanted, roots);
          if (address !== undefined) new DataView(now.buffer).setUint32(to.address, address, true);
        });
    } else for (const part of parts(pair)) carry(part, kept);
  }

  for (const [area, start] of keeps ? [] : source.image.areas) {
    const now = target.image.areas.get(area);
    if (now !== undefined) copy(start, now, AREA_SIZE);
  }
  for (const root of roots) carry(root, !keeps);
  return (old, now) => {
    for (const { from, to, size } of copies) now.set(old.subarray(from, from + size), to);
    for (const other of others) other(old, now);
  };
}

const nameOf = ({ type }: Slot): string => (type.kind === "list" ? type.name : typeName(type)).toLowerCase();
const isPointer = ({ type }: Slot): boolean => type.kind !== "list" && scalarOf(type)?.kind === "pointer";

/** Whether the bytes can be copied as they are. */
function isPlain([from, to]: Pair): boolean {
  const leaf = (type: Slot["type"]): Slot["type"] => (type.kind === "array" ? leaf(type.element) : type);
  const [was, is] = [leaf(from.type), leaf(to.type)];
  if (was.kind === "enum" && is.kind === "enum" && was.base.name !== is.base.name) return false;
  return ["bool", "int", "real", "time", "string", "enum"].includes(was.kind) && nameOf(from) === nameOf(to);
}

function matched(from: Map<string, Slot>, to: Map<string, Slot>): Pair[] {
  return [...to].flatMap(([name, slot]): Pair[] => {
    const old = from.get(name);
    return old ? [[old, slot]] : [];
  });
}

function staticsOf({ statics }: Compilation): Map<string, Slot> {
  return new Map(
    [...statics].map(([owner, address]) => [
      `${owner.library ?? ""} ${qualifiedName(owner)}`.toLowerCase(),
      owner.kind === "variable" ? { type: owner.type, address, variable: owner } : { type: owner, address },
    ]),
  );
}

function fieldsOf(slot: Slot, { layouts, image }: Compilation): Map<string, Slot> {
  const fields = new Map<string, Slot>();
  for (const { variable, offset, bit } of layouts.container(slot.type as Container).fields.values()) {
    if (variable.type.kind === "array" && variable.type.bounds !== "fixed") continue;
    const type: Type = variable.section === "VAR_IN_OUT" ? { kind: "pointer", target: variable.type } : variable.type;
    const fixed = variable.address && hasFixedAddress(variable) && image.locate(variable.address, 0);
    const where = fixed
      ? { address: fixed.start + fixed.offset, bit: fixed.bit }
      : { address: slot.address + offset, bit };
    fields.set(`${qualifiedName(variable)} ${variable.qualifier ?? ""}`.toLowerCase(), { type, variable, ...where });
  }
  return fields;
}

/** The elements, or the rows, that both arrays have. */
function elements(from: Slot, to: Slot, before: Layouts, after: Layouts): Pair[] {
  const rows = (slot: Slot, layouts: Layouts) => {
    const array = slot.type as ArrayType;
    const [{ low, high } = { low: 0, high: -1 }, ...dimensions] = array.dimensions;
    const type = dimensions.length > 0 ? { ...array, dimensions } : array.element;
    const { size } = layouts.of(type);
    return { low, high, at: (index: number): Slot => ({ type, address: slot.address + (index - low) * size }) };
  };
  const [old, now] = [rows(from, before), rows(to, after)];
  const low = Math.max(old.low, now.low);
  return Array.from({ length: Math.min(old.high, now.high) - low + 1 }, (_, step) => [
    old.at(low + step),
    now.at(low + step),
  ]);
}
