import { loadSource } from "../../../server/iec/load.ts";
import { allObjects, type Project } from "../../../server/iec/model.ts";

const numbers = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Everyone edits these, by adding comment lines that are unique: the marks. */
export const PROGRAMS = numbers(8).map((index) => `PRG_${index}`);
/** Clients also revert this one, so only the engineer's marks have to stay in it. */
export const REVERTED = "PRG_Reverted";
/** Their marks are in the comment of a network. */
export const LADDERS = numbers(2).map((index) => `PRG_Ladder${index}`);
/** Only the engineer forces it, or prepares a value for it. */
export const ENGINEERS_VARIABLE = "GVL.nEngineer";
export const CONSTANTS = numbers(50);
export const LANES = numbers(8);

export const ENGINEERS_PLACE = "// engineer";
export const CLIENTS_PLACE = "// clients";

export const constantValue = (index: number) => 7000 + index;
export const withMark = (text: string, place: string, mark: string) => text.replace(place, `// ${mark}\n${place}`);
export const marksIn = (text: string): string[] => text.match(/\b(?:ours|theirs)_\d+\b/g) ?? [];

export function plant(): Project {
  const variables = [
    ...CONSTANTS.map((index) => `nConstant${index} : DINT := ${constantValue(index)};`),
    ...LANES.map((lane) => `nWritten${lane}, nPulsed${lane}, nForced${lane}, nTuned${lane} : DINT;`),
    "nEngineer : DINT;",
    "END_VAR VAR_GLOBAL RETAIN",
    ...LANES.map((lane) => `nRetained${lane} : DINT;`),
  ];
  const files: Record<string, string> = { "GVL.st": ["VAR_GLOBAL", ...variables, "END_VAR"].join("\n") };
  for (const name of [...PROGRAMS, REVERTED]) {
    const body = [`// body of ${name}`, ENGINEERS_PLACE, "a := 1;", "a := 2;", "a := a + 3;", CLIENTS_PLACE];
    files[`${name}.st`] = [`PROGRAM ${name}`, "VAR a : INT; END_VAR", ...body, "END_PROGRAM"].join("\n");
  }
  for (const name of LADDERS) {
    const body = ["NETWORK", `// body of ${name}`, ENGINEERS_PLACE, CLIENTS_PLACE, "(a | b) /c -> b"];
    files[`${name}.st`] = [`PROGRAM ${name}`, "VAR a, b, c : BOOL; END_VAR", ...body, "END_PROGRAM"].join("\n");
  }
  return loadSource({ name: "line", files }).project;
}

export function bodiesOf(project: Project): Map<string, string> {
  return new Map(allObjects(project.objects).map(({ name, implementation }) => [name, implementation ?? ""]));
}

export function newestMark(project: Project): number {
  return Math.max(0, ...[...bodiesOf(project).values()].flatMap(marksIn).map((mark) => Number(mark.split("_")[1])));
}
