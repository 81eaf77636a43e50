import { vi } from "vitest";

// The limit only catches hangs, so a loaded machine fails nothing.
const PATIENCE = { timeout: 60_000, interval: 20 };

/** Repeats `check` until it no longer throws. */
export const eventually = <T>(check: () => T | Promise<T>): Promise<T> => vi.waitFor(check, PATIENCE);

/** Repeats `holds` until it gives something true. */
export const until = (holds: () => unknown) => vi.waitUntil(holds, PATIENCE);
