import { expect, test } from "vitest";
import { gaugeFor } from "../../server/iec/sim/gauge.ts";
import type { Simulator } from "../../server/iec/sim/machine.ts";
import { machineOf, program } from "./support.ts";

const counting = () =>
  machineOf(
    program(
      "n : INT; big : LINT := 9007199254740993; text : STRING; out AT %QW40 : INT; timer : TON; far : ARRAY[0..9999] OF INT;",
      "n := n + 1; big := big + 1; text := INT_TO_STRING(n); out := n; timer(IN := TRUE, PT := T#1S); far[n * 1000] := n;",
    ),
  ) as Simulator;
const NAMES = ["n", "big", "text", "out", "timer.ET", "far[5000]"].map((name) => `Main.${name}`);

test("a machine goes on from a snapshot as it did the first time", () => {
  const machine = counting();
  const read = () => NAMES.map((name) => machine.variable(name).read());
  machine.advance(20);
  const [early, atEarly] = [machine.snapshot(), read()];
  machine.advance(40);
  const [late, atLate] = [machine.snapshot(), read()];
  early.restore();
  expect(read()).toEqual(atEarly);
  machine.advance(40);
  expect(read()).toEqual(atLate);
  machine.advance(100);
  expect(machine.fault?.code).toBe("bad_index");
  late.restore();
  expect([machine.fault, read()]).toEqual([undefined, atLate]);
});

test("a gauge sees each kind of value change, and gives NaN for a name that does not exist", () => {
  const machine = counting();
  const gauge = gaugeFor(machine.compilation, machine.linked, [...NAMES, "Main.none"]);
  machine.advance(40);
  expect([gauge.read(), gauge.read()]).toEqual([true, false]);
  const before = [...gauge.values];
  machine.advance(10);
  expect(gauge.read()).toBe(true);
  expect(NAMES.filter((_, index) => gauge.values[index] === before[index])).toEqual([]);
  expect([gauge.values[0], gauge.values.at(-1)]).toEqual([5, Number.NaN]);
});
