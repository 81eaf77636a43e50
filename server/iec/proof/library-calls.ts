// What a comparison can say of calls of library code that it does not follow.
import { addTo } from "../../common/groups.ts";
import type { Cycle, Place } from "../cycle/index.ts";
import type { Aspect, Product } from "./product.ts";
import { isPlain } from "./roles.ts";
import type { ValueAspect } from "./side-by-side.ts";

export const isCall = (product: Product, { kind, name }: Aspect): boolean =>
  kind === "value" && product.findNew(name)?.type.kind === "unknown";

/** The instance whose calls the aspect stands for, where its block is declared. */
const instanceOf = (product: Product, aspect: Aspect): Place | undefined => {
  const cell = isCall(product, aspect) ? product.findNew(aspect.name) : undefined;
  return cell?.variable ? undefined : cell?.parent;
};

/** The inputs of the instance. A run in which one of them differs shows that it is called in another way. */
export function pinsOf(product: Product, aspect: Aspect): ValueAspect[] {
  const { places } = product.fresh.model.cycle;
  const instance = instanceOf(product, aspect);
  return (instance ? places.partsOf(instance) : [])
    .filter(({ variable }) => variable?.library !== undefined && variable.section === "VAR_INPUT")
    .flatMap((pin) => places.cellsOf(pin))
    .filter(isPlain)
    .map((pin): ValueAspect => ({ kind: "value", name: pin.name, oldName: product.renames.otherName(pin) }))
    .filter(({ oldName }) => product.findOld(oldName));
}

/** For each instance, the structures of a library that it is given as in-outs. */
function devicesIn({ calls }: Cycle): Map<Place, Place[]> {
  const devices = new Map<Place, Place[]>();
  for (const { instance, aliases } of calls)
    for (const place of aliases.values())
      if (instance && "library" in place.type && place.type.library !== undefined) addTo(devices, instance, place);
  return devices;
}

/**
 * Blocks that all work on one structure of their library, as motion blocks do on an axis, are one output: another command
 * to any of them may change what all the others do. Gives the name of that structure for each of their aspects.
 */
export function deviceNames(product: Product, aspects: Aspect[]): Map<Aspect, string> {
  const calls = aspects.filter((aspect) => isCall(product, aspect));
  const devices = calls.length > 0 ? devicesIn(product.fresh.model.cycle) : undefined;
  return new Map(
    calls.flatMap((aspect) => {
      const [only, second] = new Set(devices?.get(instanceOf(product, aspect) as Place));
      return only && !second ? [[aspect, only.name] as const] : [];
    }),
  );
}
