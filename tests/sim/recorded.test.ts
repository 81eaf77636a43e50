import { describe, expect, test } from "vitest";
import { analyze } from "../../server/iec/semantics/index.ts";
import { machineFor } from "../../server/iec/sim/index.ts";
import { parseReadBack } from "../../server/iec/values.ts";
import { corpus, recordedCases } from "../support/corpus.ts";
import { program, projectOf } from "./support.ts";

describe.skipIf(!corpus)("cases recorded on a real CODESYS", () => {
  const cases = corpus ? recordedCases() : [];

  test("all 80 are there", () => expect(cases).toHaveLength(80));

  for (const { name, vars, body, cycles, expected, compileError } of cases) {
    test(name, () => {
      const analysis = analyze(projectOf(program(vars, body)));
      const errors = analysis.diagnostics.filter(({ severity }) => severity === "error");
      const machine = machineFor(analysis);
      for (let cycle = 0; cycle < (cycles ?? 1); cycle++) machine.cycle();
      if (compileError) {
        expect(errors).not.toEqual([]);
        expect(machine.fault?.code).toBe("unsupported");
        return;
      }
      expect([errors, machine.fault]).toEqual([[], undefined]);
      // Reals compare as numbers of their width, and all else as the IDE's text.
      const comparable = (text: string) => (/^L?REAL#/.test(text) ? parseReadBack(text) : text);
      for (const [variable, text] of Object.entries<string>(expected))
        expect(comparable(machine.variable(`Main.${variable}`).read()), variable).toEqual(comparable(text));
    });
  }
});
