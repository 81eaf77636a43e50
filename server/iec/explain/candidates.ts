import type { Value } from "../semantics/bound.ts";
import { normalize } from "../semantics/fold.ts";
import type { Type } from "../semantics/types.ts";

/** Each of the nearest numbers, and then ever further ones. */
const DISTANCES = Array.from({ length: 44 }, (_, at) => (at < 16 ? at + 1 : 2 ** (at - 11)));

/** Other values that are worth a trial, nearest first. `limits` are the values that the code may compare it with. */
export function candidatesFor(value: Value, type: Type, limits: readonly Value[]): Value[] {
  const others = (values: Value[]) => [...new Set(values)].filter((other) => other !== value);
  if (typeof value === "boolean") return [!value];
  if (typeof value === "string") return others([...limits.filter((limit) => typeof limit === "string"), "", "?"]);
  if (type.kind === "enum") return others([...type.members.values()].flatMap((member) => member.value ?? []));

  const now = Number(value);
  const numbers = [
    ...limits.flatMap((limit) => (typeof limit === "string" ? [] : [-1, 0, 1].map((step) => Number(limit) + step))),
    ...DISTANCES.flatMap((distance) => [now + distance, now - distance]),
  ].filter(Number.isFinite);
  numbers.sort((a, b) => Math.abs(a - now) - Math.abs(b - now));
  if (typeof value === "number") return others(numbers.map((number) => normalize(number, type)));
  const integers = numbers.map((number) => BigInt(Math.round(number)));
  return others(integers.filter((integer) => normalize(integer, type) === integer));
}

/** Every way to take one item of each list. The first list turns fastest. */
export function* choices<T>([first, ...rest]: readonly (readonly T[])[]): Generator<T[]> {
  if (!first) return yield [];
  for (const others of choices(rest)) for (const item of first) yield [item, ...others];
}

export function* subsets<T>(items: readonly T[], size: number, from = 0): Generator<T[]> {
  if (size === 0) return yield [];
  for (let at = from; at <= items.length - size; at++)
    for (const rest of subsets(items, size - 1, at + 1)) yield [items[at] as T, ...rest];
}
