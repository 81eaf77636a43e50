import type { ValueType } from "./values.ts";

const MILLISECOND = 1_000_000n;
const SECOND = 1000n * MILLISECOND;
const DAY = 86_400n * SECOND;
const UNITS = { d: DAY, h: 3600n * SECOND, m: 60n * SECOND, s: SECOND, ms: MILLISECOND, us: 1000n, ns: 1n };

/** The nanoseconds in one count of a time or date type. */
export function tickOf({ family, bits }: ValueType): bigint {
  if (bits === 64) return 1n;
  return family === "date" || family === "date_time" ? SECOND : MILLISECOND;
}

/** What follows the `#` of a time or date literal, in the type's own unit. */
export function parseTime(text: string, type: ValueType): bigint | undefined {
  const nanoseconds = parseNanoseconds(text.replaceAll("_", "").toLowerCase(), type);
  return nanoseconds === undefined || nanoseconds % tickOf(type) ? undefined : nanoseconds / tickOf(type);
}

function parseNanoseconds(text: string, { family }: ValueType): bigint | undefined {
  if (family === "duration") return parseDuration(text);
  if (family === "date") return parseDate(text);
  if (family === "time_of_day") return parseClock(text);
  const [, dateText = "", clockText = ""] = /^(\d+-\d+-\d+)[-t ](.*)$/.exec(text) ?? [];
  const [date, clock] = [parseDate(dateText), parseClock(clockText)];
  return date === undefined || clock === undefined ? undefined : date + clock;
}

function scaled(whole: string, fraction: string, unit: bigint): bigint {
  return (BigInt(whole + fraction) * unit) / 10n ** BigInt(fraction.length);
}

function parseDuration(text: string): bigint | undefined {
  let total = 0n;
  const parts = text.replace(/^[+-]/, "");
  const rest = parts.replace(/(\d+)(?:\.(\d+))?(ms|us|ns|d|h|m|s)/gy, (_, whole, fraction, unit) => {
    total += scaled(whole, fraction ?? "", UNITS[unit as keyof typeof UNITS]);
    return "";
  });
  if (!parts || rest) return undefined;
  return text.startsWith("-") ? -total : total;
}

function parseDate(text: string): bigint | undefined {
  const [year, month = 0, day] = /^(\d{4})-(\d\d?)-(\d\d?)$/.exec(text)?.slice(1).map(Number) ?? [];
  const date = new Date(Date.UTC(year ?? Number.NaN, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1;
  return exists ? BigInt(date.getTime()) * MILLISECOND : undefined;
}

function parseClock(text: string): bigint | undefined {
  const [, hours, minutes = "", seconds = "0", fraction = ""] =
    /^([01]?\d|2[0-3]):([0-5]?\d)(?::([0-5]?\d)(?:\.(\d+))?)?$/.exec(text) ?? [];
  if (hours === undefined) return undefined;
  return BigInt(hours) * UNITS.h + BigInt(minutes) * UNITS.m + scaled(seconds, fraction, SECOND);
}

/** What follows the `#`. The IDE shows `2024-2-9-0:5:0`; `TO_STRING` pads each field to two digits. */
export function formatTime(value: bigint, type: ValueType, padded = false): string {
  const nanoseconds = value * tickOf(type);
  if (type.family === "duration") return formatDuration(nanoseconds) || (type.bits === 64 ? "0ns" : "0ms");
  const rest = ((nanoseconds % SECOND) + SECOND) % SECOND;
  const moment = new Date(Number((nanoseconds - rest) / MILLISECOND));
  const join = (mark: string, ...fields: number[]) =>
    fields.map((field) => String(field).padStart(padded ? 2 : 1, "0")).join(mark);
  const date = join("-", moment.getUTCFullYear(), moment.getUTCMonth() + 1, moment.getUTCDate());
  if (type.family === "date") return date;
  const digits = String(rest).padStart(9, "0");
  const fraction = rest ? `.${type.bits === 64 ? digits : digits.slice(0, 3)}` : "";
  const clock = join(":", moment.getUTCHours(), moment.getUTCMinutes(), moment.getUTCSeconds()) + fraction;
  return type.family === "time_of_day" ? clock : `${date}-${clock}`;
}

function formatDuration(nanoseconds: bigint): string {
  let [text, rest] = ["", nanoseconds];
  for (const [name, unit] of Object.entries(UNITS)) {
    if (rest >= unit) text += `${rest / unit}${name}`;
    rest %= unit;
  }
  return text;
}
