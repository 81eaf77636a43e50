/** In nanoseconds, largest first. */
export const SECOND = 1_000_000_000n;
export const TIME_UNITS = new Map([
  ["D", 86_400n * SECOND],
  ["H", 3_600n * SECOND],
  ["M", 60n * SECOND],
  ["S", SECOND],
  ["MS", 1_000_000n],
  ["US", 1_000n],
  ["NS", 1n],
]);
