import fc from "fast-check";
import { expect, test } from "vitest";
import { plant } from "./plant.ts";

const INPUTS = ["a", "b", "c", "d", "e", "f", "g"];
const STAGES = 5;

const BLOCKS = `FUNCTION_BLOCK FB_Gate
VAR_INPUT x, y : BOOL; END_VAR VAR_OUTPUT q : BOOL; END_VAR
q := FALSE;
IF NOT x THEN RETURN; END_IF
q := NOT y;
END_FUNCTION_BLOCK`;

/** Stages of ST and ladder, each over the inputs and the stages before it, so that signals meet again. */
function logic(dice: Iterator<number>) {
  const below = (count) => dice.next().value % count;
  const files = { "FB_Gate.st": BLOCKS };
  const names = [...INPUTS];
  for (let stage = 0; stage < STAGES; stage++) {
    const name = () => (stage > 0 && below(2) ? names[INPUTS.length + below(stage)] : INPUTS[below(INPUTS.length)]);
    const st = (depth = 2) =>
      depth === 0 || below(4) === 0
        ? `${below(3) ? "" : "NOT "}${name()}`
        : `(${st(depth - 1)} ${["AND", "AND", "OR", "OR", "XOR"][below(5)]} ${st(depth - 1)})`;
    const contact = () => `${below(3) ? "" : "/"}${name()}`;
    const rung = () => `${contact()} (${contact()} ${contact()} | ${contact()})`;
    const v = `v${stage}`;
    const body = [
      () => `${v} := ${st()};`,
      () => `IF ${st(1)} THEN ${v} := ${st(1)}; ELSIF ${st(1)} THEN ${v} := TRUE; ELSE ${v} := ${st(1)}; END_IF`,
      () => `${v} := ${st(1)}; IF ${st(1)} THEN ${v} := FALSE; END_IF`,
      () =>
        `n := 0; IF ${st(1)} THEN n := 1; END_IF IF ${st(0)} THEN n := 2; END_IF CASE n OF 1: ${v} := ${st(1)}; 2: ${v} := ${st(0)}; ELSE ${v} := FALSE; END_CASE`,
      () => `gate(x := ${st(1)}, y := ${st(1)}, q => ${v});`,
      () => `NETWORK\n  ${rung()} -> ${v}`,
      () => `NETWORK\n  ${rung()} -> ${v}\nNETWORK\n  ${contact()} -> ${below(2) ? "S" : "R"}:${v}`,
      () => `${v} := (${st(1)} OR ${v}) AND ${st(1)};`,
      () => `${v} S= ${st(1)}; ${v} R= ${st(1)};`,
    ][below(9)]();
    files[`P${stage}.st`] = `PROGRAM P${stage}\nVAR n : INT; gate : FB_Gate; END_VAR\n${body}\nEND_PROGRAM`;
    names.push(v);
  }
  files["GVL.st"] =
    `VAR_GLOBAL ${INPUTS.map((input, at) => `${input} AT %IX0.${at} : BOOL;`).join(" ")} ${names.slice(INPUTS.length).join(", ")} : BOOL; END_VAR`;
  return { files, inputs: Object.fromEntries(INPUTS.map((input) => [`GVL.${input}`, below(2) === 1])) };
}

test("on random logic the causes are roots, flipping them changes the result, and none is superfluous", async () => {
  let explained = 0;
  const runs = Number(process.env.RUNS ?? 300);
  for (const seed of Array(runs).keys()) {
    const { files, inputs } = logic(fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 600 }).values());
    const story = `seed ${seed} ${JSON.stringify(inputs)}\n${Object.values(files).slice(1).join("\n")}`;
    const line = plant(files);
    const target = `GVL.v${STAGES - 1}`;
    const after = (flipped: string[]) => {
      line.machine.reset("cold");
      line.set(inputs);
      line.set(Object.fromEntries(flipped.map((name) => [name, !inputs[name]])));
      return line.machine.variable(target).get();
    };
    const before = after([]);
    const { causes, confirmed } = await line.ask(target);
    const names = causes.map(({ name }) => name);
    if (!confirmed) {
      const all = Object.keys(inputs);
      for (let mask = 1; mask < 1 << all.length; mask++)
        expect(after(all.filter((_, at) => mask & (1 << at))), `a way was missed: ${story}`).toBe(before);
      continue;
    }
    explained++;
    expect(
      causes.filter(({ name, cause }) => cause !== "input" || !(name in inputs)),
      story,
    ).toEqual([]);
    expect(after(names), `${names} ${story}`).toBe(!before);
    for (const name of names)
      expect(after(names.filter((other) => other !== name)), `${name} in ${names} ${story}`).toBe(before);
  }
  expect(explained).toBeGreaterThan(runs * 0.8);
}, 120_000);
