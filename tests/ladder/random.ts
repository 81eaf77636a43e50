// Random ladder text and random wiring, each a function of one seed.
import { block, coil, contact, fbd, ladder, read, write } from "./support.ts";

export const INPUTS = ["a", "b", "c", "d", "e"];
export const OUTPUTS = ["q0", "q1", "q2", "q3", "q4", "q5"];
export const NUMBERS = ["m", "n"];

class Dice {
  readonly instances: string[] = [];
  constructor(private state: number) {}

  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }
  pick<T>(...options: T[]): T {
    return options[this.below(options.length)]!;
  }
  many(least, most, make) {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, at) => make(at));
  }
  instance(type) {
    return `fb${this.instances.push(`fb${this.instances.length + 1} : ${type};`)}`;
  }
  variables() {
    return `${[...INPUTS, ...OUTPUTS]} : BOOL; ${NUMBERS} : INT; ${this.instances.join(" ")}`;
  }
}

export function randomText(seed) {
  const dice = new Dice(seed);
  const flag = () => dice.pick(...INPUTS, ...OUTPUTS);
  const output = () => dice.pick(...OUTPUTS);
  const number = () => dice.pick(...NUMBERS, "0", "1", "3");
  const target = () => dice.pick(...NUMBERS);
  const side = (depth) =>
    dice.pick(
      flag,
      () => `/${flag()}`,
      () => `P:${dice.pick(...INPUTS)}`,
      () => `{${series(depth + 1)}}`,
    )();
  const box = (depth) =>
    dice.pick(
      () => `${dice.instance("TON")}(PT := T#${10 * dice.below(4)}MS)`,
      () => `${dice.instance("TON")}(EN := ~, IN := ${side(depth)}, PT := T#20MS, Q => ${output()})`,
      () => `${dice.instance("R_TRIG")}(CLK := ${dice.pick("~", "/~")}, Q => ${dice.pick("~", "/~")})`,
      () => `${dice.instance("CTU")}(CU := ~, RESET := ${side(depth)}, PV := 2, Q => ~)`,
      () =>
        `${dice.instance("RS")}(SET := ${side(depth)}, RESET1 := ${flag()}, Q1 => ${dice.pick("", "/", "S:")}${output()})`,
      () => `${dice.instance("RS")}(EN := ~, SET := ${flag()}, RESET1 := ${flag()}, Q1 => ~)`,
      () => `${target()} := ${dice.pick("ADD", "SUB")}(${number()}, ${number()})`,
      () => `${target()} := SEL(${side(depth)}, ${number()}, ${number()})`,
      () => `${output()} := GT(${number()}, ${number()})`,
      () => `XOR(~, ${side(depth)})`,
    )();
  const term = (depth) => {
    const kind = dice.below(depth > 2 ? 6 : 10);
    if (kind < 4) return dice.pick("", "", "/") + flag();
    if (kind === 4) return dice.pick("P:", "N:") + dice.pick(...INPUTS);
    if (kind === 5) return `[${number()} ${dice.pick(">", "<=", "=", "<>")} ${number()}]`;
    return kind < 8 ? box(depth) : `(${dice.many(2, 3, () => `${flag()} ${series(depth + 1, 0)}`).join(" | ")})`;
  };
  const series = (depth, least = 1) => dice.many(least, 2, () => term(depth)).join(" ");
  const rung = (depth, labels) => {
    const end = () => {
      const kind = dice.below(depth > 1 ? 10 : 12);
      if (kind < 7) return dice.pick("", "", "/", "S:", "R:") + output();
      if (kind === 7) return `${target()} := ${number()}`;
      if (kind === 8) return dice.below(4) ? `${target()} := ADD(${number()}, 1)` : "RET";
      return kind === 9
        ? labels.length > 0
          ? `JMP:${dice.pick(...labels)}`
          : output()
        : `(${flag()} ${rung(depth + 1, labels)})`;
    };
    return `${series(depth, 0)} -> ${dice.many(1, 3, end).join(", ")}`;
  };
  const labels = dice.many(1, 4, (at) => `L${at}`);
  const text = labels.map((label, at) => `NETWORK\nLABEL ${label}\n${rung(0, labels.slice(at + 1))}\n`).join("");
  return { text, variables: dice.variables() };
}

/** Any element may feed any later one, so most of these are not made of series and parallel parts. */
export function randomWiring(seed, language: "ld" | "fbd") {
  const dice = new Dice(seed);
  const flags: any[] = language === "ld" ? [0] : [];
  const counts: string[] = [];
  const elements: string[] = [];
  const free = [...OUTPUTS];
  let id = 0;
  const marks = () => dice.pick("", "", "", 'negated="true"', 'edge="rising"', 'edge="falling"');
  const operand = (text, mark = "") => {
    elements.push(read(++id, text, mark));
    return id;
  };
  const sources = () =>
    language === "ld"
      ? [...new Set(dice.many(1, 2, () => dice.pick(...flags)))]
      : flags.length > 0 && dice.below(3)
        ? dice.pick(...flags)
        : operand(dice.pick(...INPUTS), marks());
  const box = (name, inputs, outputs) => {
    elements.push(block(++id, name, inputs, outputs));
    for (const pin of outputs) (pin === "CV" ? counts : flags).push(`${id}.${pin}`);
  };
  const end = () => {
    const fed = sources();
    elements.push(
      (language === "ld" ? coil : write)(++id, fed, free.pop(), dice.pick("", "", 'negated="true"', 'storage="set"')),
    );
    if (language === "ld") flags.push(id);
  };
  dice.many(2, 12, () => {
    const kind = dice.below(10);
    if (kind < 5 && language === "ld") {
      const fed = sources();
      elements.push(contact(++id, fed, dice.pick(...INPUTS), marks()));
      flags.push(id);
    } else if (kind < 6)
      box(
        dice.pick("AND", "OR", "XOR"),
        [
          ["In1", sources(), language === "fbd" ? marks() : ""],
          ["In2", sources()],
        ],
        ["Out1"],
      );
    else if (kind === 6)
      box(
        `${dice.instance("CTU")}:CTU`,
        [
          ["CU", sources()],
          ["RESET", sources()],
          ["PV", operand("2")],
        ],
        ["Q", "CV"],
      );
    else if (kind === 7)
      box(
        `${dice.instance("R_TRIG")}:R_TRIG`,
        [
          ["EN", sources()],
          ["CLK", sources()],
        ],
        ["ENO", "Q"],
      );
    else if (kind === 8 && counts.length > 0)
      box(
        "GT",
        [
          ["EN", sources()],
          ["In2", dice.pick(...counts)],
          ["In3", operand("0")],
        ],
        ["Out1"],
      );
    else if (free.length > 1) end();
  });
  end();
  return { drawing: language === "ld" ? ladder(elements) : fbd(elements), variables: dice.variables() };
}
