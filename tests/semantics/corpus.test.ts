import { describe, expect, test } from "vitest";
import { Random } from "../../bench/generate.ts";
import { allObjects } from "../../server/iec/model.ts";
import { allSymbols } from "../../server/iec/semantics/catalog.ts";
import { analyze } from "../../server/iec/semantics/index.ts";
import { formatDiagnostic } from "../../server/iec/syntax/diagnostic.ts";
import { parseImplementation } from "../../server/iec/syntax/parse.ts";
import { walk } from "../../server/iec/syntax/walk.ts";
import { corpus, exportNames, readExport, recordedCases } from "../support/corpus.ts";
import { check } from "./support.ts";

const isError = ({ severity }) => severity === "error";
const errorsOf = (analysis) => analysis.diagnostics.filter(isError);
const files = exportNames(/^(project|app|library)_/);

const SEEDS = 100;

const SLIPS = [
  (name, at) => name.slice(0, at) + name.slice(at + 1),
  (name, at) => `${name.slice(0, at)}q${name.slice(at)}`,
  (name, at) => `${name.slice(0, at)}q${name.slice(at + 1)}`,
  (name, at) => name.slice(0, at - 1) + name[at] + name[at - 1] + name.slice(at + 1),
  (name, at) => name.slice(0, at) + name[at] + name.slice(at),
  (name) => `${name}x`,
];

/** Puts each fault into the project in turn, and returns those that drew no new finding of the wanted kind in their object. */
function missed(project, faults, isWanted) {
  let previous = analyze(project);
  const count = ({ diagnostics }, path) => diagnostics.filter((one) => one.object === path && isWanted(one)).length;
  const clean = previous;
  return faults.flatMap(({ object, part, start, end, text }) => {
    const original = object[part];
    object[part] = original.slice(0, start) + text + original.slice(end);
    previous = analyze(project, { previous });
    object[part] = original;
    const found = count(previous, object.path) > count(clean, object.path);
    return found ? [] : `${object.path}: ${original.slice(start, end)} -> ${text}`;
  });
}

describe.skipIf(!corpus)("real projects", () => {
  test.each(files)("%s has no error", (file) => {
    expect(errorsOf(analyze(readExport(file))).map(formatDiagnostic)).toEqual([]);
  });

  test.each(files)(
    "19 in 20 of the misspellings seeded into %s are found",
    (file) => {
      const project = readExport(file);
      const random = new Random(7);
      const objects = new Map(allObjects(project.objects).map((object) => [object.path, object]));
      const { applications } = analyze(project);
      const declared = new Set(applications.flatMap(allSymbols).map(({ name }) => name.toLowerCase()));
      const uses = applications
        .flatMap(({ findings }) => findings.flatMap(({ references }) => references))
        .filter(({ symbol, indirect, start, end }) => !symbol.library && !indirect && end > start);
      const faults: any[] = [];
      while (faults.length < SEEDS) {
        const { path, part, start, end } = random.pick(uses);
        const object = objects.get(path)!;
        const name = object[part]!.slice(start, end);
        const text = name.length > 1 ? random.pick(SLIPS)(name, 1 + random.below(name.length - 1)) : `${name}q`;
        if (!declared.has(text.toLowerCase())) faults.push({ object, part, start, end, text });
      }
      const misses = missed(project, faults, (one) => isError(one) || one.code === "possible_typo");
      expect(misses.length, misses.join("\n")).toBeLessThanOrEqual(SEEDS * 0.05);
    },
    120_000,
  );

  test.each(files)(
    "19 in 20 of the type errors seeded into %s are found",
    (file) => {
      const project = readExport(file);
      const random = new Random(11);
      const faults: any[] = [];
      for (const object of allObjects(project.objects).filter(({ language }) => language === "st")) {
        const owner = allObjects(project.objects).find(({ children }) => children.includes(object));
        const declarations = `${object.declaration}\n${owner?.declaration}`;
        walk(parseImplementation(object.implementation ?? "").tree, (node) => {
          if (node.kind !== "assign" || node.target.kind !== "identifier") return;
          const pattern = `\\b${node.target.name.text}\\s*:\\s*(BOOL|BYTE|D?WORD|U?[SDL]?INT|L?REAL|TIME|STRING)\\b`;
          const type = new RegExp(pattern, "i").exec(declarations)?.[1]?.toUpperCase();
          if (!type) return;
          const wrong = ["'text'", "TRUE", "T#1S", "2.5"].filter(
            (_, i) => ![/STRING/, /BOOL/, /TIME/, /REAL/][i]!.test(type),
          );
          faults.push({
            object,
            part: "implementation",
            start: node.value.start,
            end: node.value.end,
            text: random.pick(wrong),
          });
        });
      }
      const chosen = faults.length > SEEDS ? Array.from({ length: SEEDS }, () => random.pick(faults)) : faults;
      const misses = missed(project, chosen, isError);
      expect(chosen.length).toBeGreaterThan(0);
      expect(misses.length, misses.join("\n")).toBeLessThanOrEqual(chosen.length * 0.05);
    },
    120_000,
  );

  test("what CODESYS compiled has no error, and what it refused has one", () => {
    const cases = recordedCases();
    expect(cases.filter(({ compileError }) => compileError)).toHaveLength(8);
    for (const { name, vars, body, compileError } of cases) {
      const errors = errorsOf(check({ PLC_PRG: `PROGRAM PLC_PRG\nVAR\n${vars}\nEND_VAR\n${body}\nEND_PROGRAM` }));
      const messages = errors.map(({ message }) => message).join("\n");
      // The parser words its own errors, and names the token.
      if (compileError)
        expect(messages, name).toContain(/^Unexpected token '(.*)'/.exec(compileError)?.[1] ?? compileError);
      else expect(messages, name).toBe("");
    }
  });
});
