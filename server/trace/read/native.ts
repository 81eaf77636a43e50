import { child, descendants, parseXml } from "../../common/xml.ts";
import type { Signal } from "../recording.ts";
import { badTrace, NumberReader, SignalBuilder } from "./samples.ts";

const SAVE_AGAIN = "Save the trace again from the IDE, best as CSV.";

/** The IDE's `.trace`: the settings, then each variable's values and timestamps as lists. */
export function readNativeTrace(xml: string): Signal[] {
  const elements = descendants(parseXml(xml, SAVE_AGAIN));
  const perMs = elements.some(({ attributes, text }) => attributes.Name === "MicroSeconds" && text === "True")
    ? 1000
    : 1;
  const numbers = new NumberReader();
  return elements
    .filter(({ name }) => name === "TraceVariable")
    .map((variable) => {
      const name = variable.attributes.VarName ?? "";
      const list = (tag: string): string[] => child(variable, tag)?.text.match(/[^,\s]+/g) ?? [];
      const [values, times] = [list("Values"), list("Timestamps").map(Number)];
      if (values.length !== times.length || !times.every(Number.isFinite)) {
        throw badTrace(undefined, `The values and timestamps of ${name} do not pair up.`, SAVE_AGAIN);
      }
      const builder = new SignalBuilder(name, numbers);
      for (const [n, time] of times.entries()) builder.add(time / perMs, values[n] as string, n + 1);
      return builder.finish();
    });
}
