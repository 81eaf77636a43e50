import { expect, test } from "vitest";
import { analyze } from "../../server/iec/semantics/index.ts";
import { machineFor } from "../../server/iec/sim/index.ts";
import { program, projectOf } from "./support.ts";

const LITERALS = {
  BOOL: "TRUE",
  SINT: "SINT#-100",
  BYTE: "BYTE#200",
  INT: "INT#-30000",
  UINT: "UINT#3",
  DINT: "DINT#-2000000000",
  UDINT: "UDINT#4000000000",
  LINT: "LINT#-9007199254740993",
  LWORD: "LWORD#18446744073709551610",
  REAL: "REAL#-2.5",
  LREAL: "LREAL#12345678901.5",
  TIME: "T#30D1MS",
  LTIME: "LTIME#3S7NS",
  DT: "DT#2050-06-07-08:09:10",
  TOD: "TOD#23:00:01.5",
  LDT: "LDT#2050-06-07-08:09:10.5",
  STRING: "'12'",
};
const TYPES = Object.keys(LITERALS);
const FORMS = [
  ..."+ - * / MOD AND XOR < =".split(" ").map((operator) => (a: string, b: string) => `${a} ${operator} ${b}`),
  ..."SHL SHR ROL EXPT".split(" ").map((name) => (a: string, b: string) => `${name}(${a}, ${b})`),
  (a: string, _: string, type: string) => `TO_${type}(${a})`,
];

// The checker folds constants with code of its own, so it is an independent reference.
test.each(Object.entries(LITERALS))("%s with each other type: a variable gives what its literal gives", (type, a) => {
  const variables = Object.entries(LITERALS).map(([name, literal]) => `v${name} : ${name} := ${literal};`);
  const all = Object.entries(LITERALS).flatMap(([other, b]) =>
    FORMS.map((form) => [form(`v${type}`, `v${other}`, other), form(a, b, other)]),
  );
  const analysisOf = (pairs: string[][]) => {
    const lines = pairs.map((pair, row) =>
      pair.map((text, side) => `out[${row}, ${side}] := TO_STRING(${text});`).join(" "),
    );
    return analyze(projectOf(program(`${variables.join(" ")} out : ARRAY[0..999, 0..1] OF STRING;`, lines.join("\n"))));
  };
  const wrong = analysisOf(all).diagnostics.filter(({ severity }) => severity === "error");
  const isUndefined = (text = "") => /^vL?TIME (\*|\/|MOD) vL?TIME$/.test(text);
  const valid = all.filter(([text], row) => !isUndefined(text) && !wrong.some(({ line }) => line === row + 1));
  const machine = machineFor(analysisOf(valid));
  machine.cycle();
  expect(machine.fault).toBeUndefined();
  expect(valid.length).toBeGreaterThanOrEqual(TYPES.length);
  const results = (side: number) =>
    valid.map(([text], row) => `${text}: ${machine.variable(`Main.out[${row}, ${side}]`).get()}`);
  expect(results(0)).toEqual(results(1));
});
