import { Failure } from "../../common/failure.ts";
import { readFolder } from "../folder/read.ts";
import { inFile, type LoadedSource } from "../load.ts";
import { allObjects, type ProjectObject } from "../model.ts";
import { analyze } from "../semantics/index.ts";
import { type Diagnostic, toDiagnostics } from "../syntax/diagnostic.ts";
import { Callees } from "./callees.ts";
import { describeNetwork } from "./describe.ts";
import { calleesIn, withLearnt } from "./learn.ts";
import type { Network } from "./model.ts";
import { lastName } from "./notation.ts";
import { readLadder } from "./resolve.ts";
import { ladderWarnings, variableKey, writesOf } from "./warnings.ts";

export interface NetworkLogic {
  number: number;
  title: string;
  label?: string;
  logic: string[];
}

export interface LadderReport {
  diagnostics: Diagnostic[];
  bodies: { name: string; networks: Network[] }[];
}

export function logicOf(network: Network): NetworkLogic {
  return { number: network.number, title: network.title, label: network.label?.text, logic: describeNetwork(network) };
}

/** Text by file name as a project. Faults in how the files are put together are thrown, unless `lenient`. */
export function readTexts(texts: Record<string, string>, lenient = false): LoadedSource {
  const files = Object.entries(texts).map(([name, text]) => [/\.st$/i.test(name) ? name : `${name}.st`, text]);
  return readFolder(Object.fromEntries(files), "Sources", { lenient });
}

/** The top-level code of a project that was read from texts. */
export function codeIn({ project }: LoadedSource): ProjectObject[] {
  return allObjects(project.objects).filter(({ kind }) =>
    ["pou", "dut", "gvl", "persistent_gvl", "interface"].includes(kind),
  );
}

/** The sources may be a part of a project, so a name that they do not declare is no error. */
const UNDECLARED = ["unknown_name", "unknown_type", "undeclared", "possible_typo"];
const CLEARING = /(?<![\p{L}\d_])([\p{L}\d_]+(?:\[[^\]\n]{0,200}\])?)\s*(?::=|R=)|=>\s*(?:[\w.]*\.)?([\p{L}\d_]+)/giu;

/** Checks the ladder in `source`, and gives the errors of the ST around it. `libs` declare what else it calls. */
export function checkLadder(source: LoadedSource, libs: readonly ProjectObject[]): LadderReport {
  const callees = new Callees([...libs, ...source.project.objects]);
  const read = (
    object: ProjectObject,
    around: ProjectObject[],
  ): (ReturnType<typeof readLadder> & { owners: ProjectObject[] })[] => {
    const owners = object.kind === "folder" ? around : [object, ...around];
    const own =
      object.language === "ld"
        ? [
            {
              ...readLadder(
                object.implementation ?? "",
                withLearnt(callees.seenFrom(owners), calleesIn(object.drawing ? [object.drawing] : [])),
              ),
              owners,
            },
          ]
        : [];
    return [...own, ...object.children.flatMap((child) => read(child, owners))];
  };
  const ladders = codeIn(source).flatMap((object) => read(object, []));
  if (ladders.length === 0 && source.problems.length === 0) {
    const remedy = "Give whole POUs: PROGRAM P, its VAR blocks, then a body that starts with NETWORK, and END_PROGRAM.";
    throw new Failure("no_ladder", "The sources hold no ladder.", remedy);
  }

  const cleared = new Set(
    ladders
      .flatMap(({ networks }) => writesOf(networks))
      .flatMap(({ operand, storage }) => (storage === "set" ? [] : lastName(variableKey(operand.text)))),
  );
  for (const { language, implementation = "" } of allObjects(source.project.objects)) {
    if (language !== "ld")
      for (const [, assigned, output] of implementation.matchAll(CLEARING))
        cleared.add(variableKey(assigned ?? output ?? ""));
  }
  const own = ladders.flatMap(({ networks, problems, owners: [object] }) => {
    const found = [...problems, ...ladderWarnings(networks, (name) => cleared.has(name))].sort(
      (a, b) => a.start - b.start,
    );
    return toDiagnostics(found, object?.implementation ?? "", object?.path ?? "", "implementation");
  });

  const lineOf = ({ object, part, line }: Diagnostic) => `${object} ${part} ${line}`;
  const faulty = new Set(own.filter(({ severity }) => severity === "error").map(lineOf));
  const checked = analyze(source.project, { standIns: libs, anyLibrary: true })
    .diagnostics.map(
      (found): Diagnostic => (UNDECLARED.includes(found.code) ? { ...found, severity: "warning" } : found),
    )
    .filter((found) => (found.severity === "error" || UNDECLARED.includes(found.code)) && !faulty.has(lineOf(found)));
  const diagnostics = [...source.problems, ...[...own, ...checked].map((found) => inFile(found, source))];
  return {
    diagnostics: diagnostics.sort((a, b) => a.severity.localeCompare(b.severity)),
    bodies: ladders.map(({ networks, owners }) => ({
      name: owners
        .map(({ name }) => name)
        .reverse()
        .join("."),
      networks,
    })),
  };
}
