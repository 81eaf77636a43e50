import { loadSource } from "../../server/iec/load.ts";
import { compileMachine } from "../../server/iec/sim/index.ts";

export const projectOf = (source: string | Record<string, string>) =>
  loadSource({ name: "Test", files: typeof source === "string" ? { "Main.st": source } : source }).project;

export const machineOf = (source: string | Record<string, string>) => compileMachine(projectOf(source));

export const program = (variables: string, body: string) =>
  `PROGRAM Main\nVAR ${variables} END_VAR\n${body}\nEND_PROGRAM\n`;
