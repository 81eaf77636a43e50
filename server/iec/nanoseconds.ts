// Durations, dates and times of day as nanoseconds, for literals in code and for values alike.

export const MILLISECOND = 1_000_000n;
export const SECOND = 1000n * MILLISECOND;
const MINUTE = 60n * SECOND;
const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

/** Largest first. */
const UNITS = new Map(Object.entries({ d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: MILLISECOND, us: 1000n, ns: 1n }));

function scaled(whole: string, fraction: string, unit: bigint): bigint {
  return (BigInt(whole + fraction) * unit) / 10n ** BigInt(fraction.length);
}

/** `-1m30.5s`. In code, each unit must be smaller than the one before it. */
export function parseDuration(text: string, units: "descending" | "in any order"): bigint | undefined {
  const signed = text.replaceAll("_", "").toLowerCase();
  const parts = signed.replace(/^[-+]/, "");
  let total = 0n;
  let read = 0;
  let previous: bigint | undefined;
  for (const [part, whole = "", fraction = "", name = ""] of parts.matchAll(/(\d+)(?:\.(\d+))?([a-z]+)/gy)) {
    const unit = UNITS.get(name);
    if (unit === undefined) return undefined;
    if (units === "descending" && previous !== undefined && unit >= previous) return undefined;
    total += scaled(whole, fraction, unit);
    read += part.length;
    previous = unit;
  }
  if (read === 0 || read < parts.length) return undefined;
  return signed.startsWith("-") ? -total : total;
}

/** `2024-2-29`, as the time from 1970 to its start. */
export function parseDate(text: string): bigint | undefined {
  const [, year = 0, month = 0, day = 0] = /^(\d{4})-(\d\d?)-(\d\d?)$/.exec(text)?.map(Number) ?? [];
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1;
  return exists ? BigInt(date.getTime()) * MILLISECOND : undefined;
}

/** `12:30` or `12:30:15.5`, as the time since midnight. */
export function parseClock(text: string): bigint | undefined {
  const [valid, hours = "", minutes = "", seconds = "0", fraction = ""] =
    /^(\d+):(\d+)(?::(\d+)(?:\.(\d+))?)?$/.exec(text) ?? [];
  if (!valid || Number(hours) > 23 || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  return BigInt(hours) * HOUR + BigInt(minutes) * MINUTE + scaled(seconds, fraction, SECOND);
}

/** `1m30s`. Empty unless the duration is above zero. */
export function formatDuration(nanoseconds: bigint): string {
  let [text, rest] = ["", nanoseconds];
  for (const [name, unit] of UNITS) {
    if (rest >= unit) text += `${rest / unit}${name}`;
    rest %= unit;
  }
  return text;
}

/** The whole second in which a time since 1970 lies, and the nanoseconds past it. */
export function splitSecond(nanoseconds: bigint): [second: Date, rest: bigint] {
  const rest = ((nanoseconds % SECOND) + SECOND) % SECOND;
  return [new Date(Number((nanoseconds - rest) / MILLISECOND)), rest];
}
