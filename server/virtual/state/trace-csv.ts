import type { Handle } from "../../iec/sim/index.ts";
import type { TraceSettings } from "./item.ts";
import { Recorder } from "./recorder.ts";

/** In the order of the runtime's type numbers. */
const CLASSES =
  "BOOL BIT BYTE WORD DWORD LWORD SINT INT DINT LINT USINT UINT UDINT ULINT REAL LREAL STRING WSTRING TIME DATE DATE_AND_TIME TIME_OF_DAY".split(
    " ",
  );
const LTIME_CLASS = 37;
const EDGES = ["Undefined", "Positive", "Negative", "Both"];

/** The IDE's own layout: `key; value` lines, then each variable's rows. Settings alone give a file without data. */
export function traceCsv(
  application: string,
  name: string,
  source: Recorder | TraceSettings,
  localised: boolean,
): string {
  const {
    settings,
    names = [],
    handles = [],
    samples = [],
  } = source instanceof Recorder ? source : { settings: source };
  const inMicroseconds = settings.resolution === "MicroSeconds";
  const spell = (value: ReturnType<Handle["get"]> | undefined): string => {
    if (typeof value === "boolean") return localised ? String(value).toUpperCase() : String(Number(value));
    return localised && typeof value === "number" ? String(value).replace(".", ",") : String(value);
  };
  const trigger = {
    "Trigger.Flags": 5,
    "Trigger.Variable.Name": settings.trigger_variable,
    "Trigger.Edge": EDGES.indexOf(settings.trigger_edge),
    "Trigger.UpdatesAfterTrigger": settings.post_trigger_samples,
  };
  const header = {
    "[key]": "[value]",
    Version: "0x03050000",
    Name: `${application}.${name}`,
    ApplicationName: application,
    IecTaskName: settings.task_name,
    Comment: settings.comment.replace(/\s+/g, " "),
    ...(settings.trigger_enabled ? trigger : { "Trigger.Flags": 0 }),
    "Condition.Name": settings.record_condition,
    EveryNCycles: settings.every_n_cycles,
    BufferEntries: settings.buffers.uiBufferEntries,
    Flags: (inMicroseconds ? 32 : 16) | (settings.record_condition ? 4 : 0),
  };
  const lines = Object.entries(header).map(([key, value]) => `${key}; ${value}`);
  for (const [index, { type }] of handles.entries()) {
    const typeClass = CLASSES.includes(type.name) ? CLASSES.indexOf(type.name) : LTIME_CLASS;
    lines.push(`${index}.Variable; ${names[index]}`, `${index}.Class; ${typeClass}`, `${index}.Size; ${type.bits / 8}`);
    lines.push(`${index}.GraphType; 1`, `${index}.Data; `);
    for (const { ms, values } of samples)
      lines.push(`; ${Math.round(inMicroseconds ? ms * 1000 : ms)}; ${spell(values[index])}`);
  }
  return `${lines.join("\r\n")}\r\n`;
}
