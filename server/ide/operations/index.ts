/** Every operation that the bridge serves, by name. */
export type Operations = Record<never, never>;
