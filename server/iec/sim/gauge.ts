import { Failure } from "../../common/failure.ts";
import type { Compilation, Linked } from "./compilation.ts";
import { watchable } from "./handles.ts";
import { JsFunction, Refusal } from "./js-function.ts";
import { load, placeOf } from "./places.ts";
import { isBig, type JsCode, scalarOf } from "./scalars.ts";

/** The largest prime that a JavaScript number holds exactly. */
const PRIME = "9007199254740881n";
const CHECKSUM = `(at,width)=>{let sum=0;for(let code;code=width===1?Uint8[at]:DV.getUint16(at,true);at+=width)sum=imul(sum,31)+code|0;return sum}`;

/** Many variables as numbers, read in one call. A string, or a whole number beyond 53 bits, gives a checksum. */
export interface Gauge {
  /** As last read. It stays NaN for what the machine has no variable for. */
  readonly values: Float64Array;
  /** Gives whether any value has changed. */
  read(): boolean;
}

/** The names must have no index that is computed. */
export function gaugeFor(compilation: Compilation, linked: Linked, names: readonly string[]): Gauge {
  const unit = new JsFunction(compilation, { object: "", part: "implementation", source: "" });
  const statements = names.map((name, index) => {
    const code = numberCode(unit, name);
    return code ? `value=${code};if(values[${index}]!==value)changed=true;values[${index}]=value;` : "";
  });
  const values = new Float64Array(names.length).fill(Number.NaN);
  const reader = unit.finish(`let value;changed=false;${statements.join("\n")}`, "changed");
  const [readerFor] = linked.evaluate([`values=>{const checksum=${CHECKSUM};let changed;return ${reader}}`]);
  return { values, read: (readerFor as unknown as (values: Float64Array) => Gauge["read"])(values) };
}

function numberCode(unit: JsFunction, name: string): JsCode | undefined {
  try {
    const { expression } = watchable(unit.compilation, name);
    if (expression.kind === "constant") return undefined;
    const { type } = expression;
    const [code, scalar] = [load(placeOf(unit, expression)), scalarOf(type)];
    if (type.kind === "string") return `checksum(${code},${type.wide ? 2 : 1})`;
    return scalar && isBig(scalar) ? `Number(${code}%${PRIME})` : code;
  } catch (error) {
    if (error instanceof Failure || error instanceof Refusal) return undefined;
    throw error;
  }
}
