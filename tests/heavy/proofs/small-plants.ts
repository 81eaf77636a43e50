// Plants of a few small blocks that are wired at random, and a version of each with one line changed.
import { Dice } from "../soak/dice.ts";

const INSTANCES = ["u0", "u1", "u2", "u3"];

export function smallPlant(seed: number) {
  const dice = new Dice(`plant ${seed}`);
  const formula = (atoms: string[], depth = 2): string =>
    depth === 0 || dice.below(3) === 0
      ? `${dice.pick(["", "", "NOT "])}${dice.pick(atoms)}`
      : `(${formula(atoms, depth - 1)} ${dice.pick(["AND", "OR", "XOR"])} ${formula(atoms, depth - 1)})`;
  const inner = () => formula(["p", "q", "y", "z", "held", "e.Q", "(n = 2)", "g0", "row[n MOD 2]"]);
  const ofBlock = () =>
    dice.below(12) === 0
      ? dice.pick([`g1 := ${inner()};`, `n := 2 / (n + BOOL_TO_INT(${inner()}));`, "q := FALSE;"])
      : dice.pick([
          `${dice.pick(["y", "z", "held"])} ${dice.pick([":=", ":=", "S=", "R="])} ${inner()};`,
          `IF ${inner()} THEN n := (n + 1) MOD 3; END_IF`,
          `e(CLK := ${inner()});`,
          `Put(${inner()});`,
        ]);
  const member = () => `${dice.pick(INSTANCES)}.${dice.below(15) === 0 ? "held" : dice.pick(["y", "z"])}`;
  const outer = () => formula(["a", "b", "g0", "g1", "row[k MOD 2]", `Main.${member()}`, `Main.${member()}`], 1);
  const call = (instance: string) => `Main.${instance}(p := ${outer()}${dice.pick(["", `, q := ${outer()}`])});`;
  const ofMain = () =>
    dice.pick([
      `${dice.pick(["g0", "g1", "row[0]", "row[1]"])} := ${outer()};`,
      `${dice.pick(["o0", "o1", "o2"])} := ${outer()};`,
      `k := ${dice.below(2)};`,
      `IF ${outer()} THEN ${call(dice.pick(INSTANCES))} END_IF`,
      `Main.${dice.pick(INSTANCES)}.Put(${dice.pick(["", `v := ${outer()}`])});`,
    ]);

  const blocks = [0, 1, 2].map(() => [ofBlock(), ofBlock(), ofBlock(), `y := ${inner()};`]);
  const main = dice.shuffled([...INSTANCES.map(call), ofMain(), ofMain(), ofMain(), `g0 := ${outer()};`]);
  const second = [ofMain(), ...["o0", "o1", "o2"].map((output) => `${output} := ${outer()};`)];
  const declared = INSTANCES.map((name) => `${name} : Block${dice.below(3)}`);
  const hasTwoTasks = dice.below(4) === 0;
  const storage = dice.pick(["", "", "", "RETAIN"]);

  const files = (parts: string[][]) => {
    const [first, last, instances, ...bodies] = parts as [string[], string[], string[], ...string[][]];
    const tasks = (hasTwoTasks ? [["Main", "Middle"], ["Second"]] : [["Main", "Middle", "Second"]]).map(
      (calls, priority) => ({
        name: `Task${priority}`,
        kind: "task",
        task: { kind: "cyclic", intervalMs: 10, priority, calls },
      }),
    );
    return {
      "IO.st": `VAR_GLOBAL a AT %IX0.0 : BOOL; b AT %IX0.1 : BOOL; o0 AT %QX0.0 : BOOL; o1 AT %QX0.1 : BOOL;
        o2 AT %QX0.2 : BOOL; g0, g1 : BOOL; k : USINT; row : ARRAY[0..1] OF BOOL; END_VAR`,
      "Main.st": `PROGRAM Main VAR_INPUT ${instances.join("; ")}; END_VAR\n${first.slice(0, 3).join("\n")}\nInner();\nEND_PROGRAM`,
      "Inner.st": `PROGRAM Inner VAR END_VAR\n${first.slice(3, 5).join("\n")}\nEND_PROGRAM`,
      "Middle.st": `PROGRAM Middle VAR END_VAR\n${first.slice(5).join("\n")}\nEND_PROGRAM`,
      "Second.st": `PROGRAM Second VAR END_VAR\n${last.join("\n")}\nEND_PROGRAM`,
      ...Object.fromEntries(
        bodies.map((body, index) => [
          `Block${index}.st`,
          `FUNCTION_BLOCK Block${index} VAR_INPUT p, q : BOOL; END_VAR VAR_OUTPUT y, z : BOOL; END_VAR
          VAR n : INT := 1; e : R_TRIG; END_VAR VAR ${storage} held : BOOL; END_VAR\n${body.join("\n")}
          METHOD Put VAR_INPUT v : BOOL := TRUE; END_VAR held := v; END_METHOD\nEND_FUNCTION_BLOCK`,
        ]),
      ),
      "ctrlx.json": JSON.stringify({
        format: 1,
        name: "Plant",
        objects: [{ name: "Tasks", kind: "task_configuration", children: tasks }],
      }),
    };
  };
  const parts = [main, second, declared, ...blocks];
  const part = dice.pick([0, 0, 0, 1, 2, 3, 4]);
  const line = dice.below(parts[part]!.length);
  const other = [ofMain(), ofMain(), `${declared[line]} := (held := TRUE)`][part] ?? ofBlock();
  return { old: files(parts), fresh: files(parts.with(part, parts[part]!.with(line, other))) };
}
