import type { OnlineOperations } from "./online.ts";
import type { StatusOperations } from "./status.ts";

/** Every operation that the bridge serves, by name. */
export type Operations = StatusOperations & OnlineOperations;
