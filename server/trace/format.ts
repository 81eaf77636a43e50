/** A number to a few significant digits, without an exponent for everyday sizes. */
export function figure(value: number, digits = 4): string {
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

export function duration(ms: number): string {
  return Math.abs(ms) >= 1000 ? `${Math.round(ms) / 1000} s` : `${figure(ms)} ms`;
}
