import type { ProjectObject } from "../model.ts";
import type { Application } from "../semantics/analysis.ts";
import { typeName } from "../semantics/types.ts";
import { APPLICATION } from "./application.ts";
import type { Difference } from "./difference.ts";
import { Focus, LIMITS, type Limits } from "./focus.ts";
import { Footprints } from "./footprints.ts";
import { sortOf } from "./graph.ts";
import { harnessFor } from "./harness.ts";
import { outputsOf } from "./outputs.ts";
import { type Aspect, Product } from "./product.ts";
import { wiringOf } from "./renames.ts";
import { Settlement } from "./settlement.ts";
import type { Resources } from "./solver.ts";
import { Model, World } from "./version.ts";

export interface ComparedCode {
  application: Application;
  objects: readonly ProjectObject[];
}

export interface Pairing {
  assume: string[];
  /** The new version may also take over from the running old one, as in an online change. */
  isOnline: boolean;
  /** When unchanged blocks are sealed. */
  limits?: Limits;
}

export const GAP: Aspect = { kind: "gap", name: APPLICATION };
export const NEW_STOPS: Aspect = { kind: "new_stops", name: APPLICATION };
const OLD_STOPS: Aspect = { kind: "old_stops", name: APPLICATION };

/** Both versions side by side, with as many blocks sealed as may be. */
export function laidOut(old: ComparedCode, fresh: ComparedCode, options: Pairing, resources: Resources) {
  const { assume, isOnline, limits = LIMITS } = options;
  const focus = new Focus(new Footprints(old.application, fresh.application), limits);
  const before = harnessFor(old.application, { name: "", always: [], assume: [] });
  const after = harnessFor(fresh.application, { name: "", always: [], assume });
  for (;;) {
    const seals = focus.sealing();
    const product = new Product(
      new World(),
      new Model(before, old.objects, true, resources.deadline, seals),
      new Model(after, fresh.objects, true, resources.deadline, seals),
      isOnline,
    );
    const { values, evident } = outputsIn(product);
    const aspects = [GAP, NEW_STOPS, OLD_STOPS, ...values, ...focus.callsIn(product)];
    const settlement = new Settlement(product, aspects, isOnline, resources);
    if (!seals || !focus.widen(product, settlement.affected)) return { product, settlement, evident };
  }
}

/** The outputs that both versions have, with one type and wiring. The others differ on the face of it. */
function outputsIn({ old, fresh, renames, findOld, findNew }: Product): { values: Aspect[]; evident: Difference[] } {
  const names = [
    ...outputsOf(fresh.model).map((cell) => [renames.otherName(cell), cell.name]),
    ...outputsOf(old.model).map((cell) => [cell.name, renames.otherName(cell)]),
  ];
  const unique = new Map(names.map(([oldName = "", name = ""]) => [name.toLowerCase(), { oldName, name }]));
  const [values, evident]: [Aspect[], Difference[]] = [[], []];
  for (const { oldName, name } of unique.values()) {
    const [before, after] = [findOld(oldName), findNew(name)];
    const wiring = before && after && [wiringOf(old.model.cycle, before), wiringOf(fresh.model.cycle, after)];
    let summary: string | undefined;
    if (!before || !after)
      summary = `${(before ?? after)?.type.kind === "unknown" ? "its call" : "it"} is ${before ? "gone" : "new"}`;
    else if (typeName(sortOf(before.type)) !== typeName(sortOf(after.type)))
      summary = `its type changes from ${typeName(before.type)} to ${typeName(after.type)}`;
    else if (wiring?.[0] !== wiring?.[1])
      summary = `it moves from ${wiring?.[0] || "no channel"} to ${wiring?.[1] || "no channel"}`;
    if (summary) evident.push({ name, summary });
    else values.push({ kind: "value", name, oldName });
  }
  return { values, evident };
}
