export type { Fault, Handle, Machine, MachineTask, ResetKind } from "./types.ts";
