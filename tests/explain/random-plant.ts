import fc from "fast-check";

export const SWITCHES = ["a", "b", "c", "d", "e"];
const LEVELS = ["m", "n"];
/** Levels are below this, and the limits that they are compared with lie well inside. */
export const TOP = 8;
export const PRESET_MS = 2000;

const BLOCKS = {
  "FB_Gate.st": `FUNCTION_BLOCK FB_Gate
VAR_INPUT x, y : BOOL; END_VAR VAR_OUTPUT q : BOOL; END_VAR
q := FALSE;
IF NOT x THEN RETURN; END_IF
q := NOT y;
END_FUNCTION_BLOCK`,
  "FB_Band.st": `FUNCTION_BLOCK FB_Band
VAR_INPUT level : INT; END_VAR VAR_OUTPUT q : BOOL; END_VAR
IF level > 4 THEN q := TRUE; ELSIF level < 2 THEN q := FALSE; END_IF
END_FUNCTION_BLOCK`,
  "F_Between.st": `FUNCTION F_Between : BOOL
VAR_INPUT level, low : INT; END_VAR
F_Between := level >= low AND level <= low + 1;
END_FUNCTION`,
};

const LOCALS = `k, i : INT; h : BOOL; w : WORD; x : ARRAY[0..2] OF BOOL; gate : FB_Gate; band : FB_Band;
  ton : TON; tof : TOF; tp : TP; rs : RS; sr : SR; rise : R_TRIG; fall : F_TRIG; ctu : CTU;`;

export type Feature = "logic" | "numbers" | "writers" | "timers" | "sequences";

/** Programs in ST and ladder, each over the inputs and the ones before it, so that signals meet again. */
export function randomPlant(seed: number, features: readonly Feature[], stages: number) {
  const dice = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 700 }).values();
  const below = (count: number) => dice.next().value % count;
  const pick = <T>(items: readonly T[]) => items[below(items.length)];
  const outputs: string[] = [];
  const name = () => pick(outputs.length > 0 && below(2) ? outputs : SWITCHES);
  const level = () => pick(LEVELS);
  const limit = () => 1 + below(TOP - 3);
  const comparison = () =>
    `${level()}${pick(["", "", "", " + 1", ` - ${level()}`])} ${pick(["<", "<=", "=", "<>", ">=", ">"])} ${below(5) ? limit() : level()}`;
  const leaf = () =>
    features.includes("numbers") && below(3) === 0 ? `(${comparison()})` : `${below(3) ? "" : "NOT "}${name()}`;
  const st = (depth = 1) =>
    depth === 0 || below(4) === 0
      ? leaf()
      : `(${st(depth - 1)} ${pick(["AND", "AND", "OR", "OR", "XOR"])} ${st(depth - 1)})`;
  const contact = () => `${below(3) ? "" : "/"}${name()}`;
  const rung = () => `${contact()} (${contact()} ${contact()} | ${contact()})`;
  const timer = (instance: string) => `${instance}(IN := ${st()}, PT := T#${PRESET_MS - 300 * below(3)}MS);`;
  const bodies: Record<Feature, ((v: string) => string)[]> = {
    logic: [
      (v) => `${v} := ${st(2)};`,
      (v) => `IF ${st()} THEN ${v} := ${st()}; ELSIF ${st()} THEN ${v} := TRUE; ELSE ${v} := ${st()}; END_IF`,
      (v) => `${v} := ${st()}; IF ${st()} THEN ${v} := FALSE; END_IF`,
      (v) =>
        `k := 0; IF ${st()} THEN k := 1; END_IF IF ${leaf()} THEN k := 2; END_IF CASE k OF 1: ${v} := ${st()}; 2: ${v} := ${leaf()}; ELSE ${v} := FALSE; END_CASE`,
      (v) => `gate(x := ${st()}, y := ${st()}, q => ${v});`,
      (v) => `NETWORK\n  ${rung()} -> ${v}`,
      (v) => `NETWORK\n  ${rung()} -> ${v}\nNETWORK\n  ${contact()} -> ${pick(["S", "R"])}:${v}`,
      (v) => `${v} := (${st()} OR ${v}) AND ${st()};`,
      (v) => `${v} S= ${st()}; ${v} R= ${st()};`,
    ],
    numbers: [
      (v) => `CASE ${level()} OF 0, 5: ${v} := ${leaf()}; 2..3: ${v} := ${st()}; ELSE ${v} := ${leaf()}; END_CASE`,
      (v) => `band(level := ${level()}); ${v} := band.q AND ${leaf()};`,
      (v) => `${v} := F_Between(${level()}, ${limit()}) AND ${leaf()};`,
      (v) => `k := SEL(${leaf()}, ${level()}, ${limit()}); ${v} := k > ${limit()};`,
      (v) =>
        `k := ${pick(["MIN(m, n)", "MAX(m, 3)", "LIMIT(2, m, 4)", "2 * n", "ABS(m - n)"])}; ${v} := k >= ${limit()};`,
      (v) => `${v} := m.${below(2)} ${pick(["AND", "OR", "XOR"])} m > ${limit()};`,
      (v) => `w.0 := ${leaf()}; w.3 := ${leaf()}; ${v} := w ${pick(["= 0", "<> 0", "> 1"])};`,
      (v) => `x[0] := ${leaf()}; x[1] := ${leaf()}; x[2] := ${leaf()}; ${v} := x[LIMIT(0, ${level()} - 2, 2)];`,
      (v) =>
        `x[0] := ${leaf()}; x[1] := ${leaf()}; x[2] := ${leaf()}; k := 0; FOR i := 0 TO 2 DO IF x[i] THEN k := k + 1; END_IF END_FOR ${v} := k >= 2;`,
    ],
    writers: [
      (v) => `${v} := ${st()}; IF ${st()} THEN ${pick([v, ...outputs])} := ${pick(["TRUE", "FALSE", leaf()])}; END_IF`,
      (v) => `h := ${st()}; ${v} := h AND ${leaf()}; h := ${st()};`,
      (v) => `${v} := h; h := ${st()};`,
      (v) => `IF ${st()} THEN gate(x := ${leaf()}, y := ${leaf()}); END_IF ${v} := gate.q;`,
      (v) => `gate(x := ${leaf()}, y := ${leaf()}, q => h); gate(x := ${leaf()}); ${v} := h AND gate.q;`,
      (v) => `IF ${st()} THEN RETURN; END_IF ${v} := ${st()};`,
      (v) => `rs(SET := ${st()}, RESET1 := ${st()}, Q1 => ${v});`,
      (v) => `sr(SET1 := ${st()}, RESET := ${st()}); ${v} := NOT sr.Q1;`,
    ],
    timers: [
      (v) => `${timer("ton")} ${v} := ton.Q;`,
      (v) => `${timer("tof")} ${v} := tof.Q;`,
      (v) => `${timer("tp")} ${v} := tp.Q;`,
      (v) => `${timer("ton")} ${v} := ${pick(["", "NOT "])}ton.Q ${pick(["AND", "OR"])} ${leaf()};`,
      (v) => `${timer("ton")} ${v} S= ton.Q; ${v} R= ${leaf()};`,
      (v) => `${timer("ton")} ${v} := ton.ET > T#${PRESET_MS / 2}MS;`,
      (v) => `IF ${leaf()} THEN ${timer("ton")} END_IF ${v} := ton.Q;`,
    ],
    sequences: [
      (v) => `rise(CLK := ${st()}); IF rise.Q THEN ${v} := NOT ${v}; END_IF`,
      (v) => `fall(CLK := ${leaf()}); ${v} S= fall.Q; ${v} R= ${leaf()};`,
      (v) => `ctu(CU := ${leaf()}, RESET := ${leaf()}, PV := 2, Q => ${v});`,
      (v) =>
        `CASE k OF 0: IF ${st()} THEN k := 1; END_IF 1: IF ${leaf()} THEN k := 2; ELSIF ${leaf()} THEN k := 0; END_IF 2: IF ${st()} THEN k := 0; END_IF END_CASE ${v} := k = ${below(3)};`,
    ],
  };

  const programs: string[] = [];
  for (let stage = 0; stage < stages; stage++) {
    programs.push(pick(bodies[pick(features)])(`v${stage}`));
    outputs.push(`v${stage}`);
  }
  const inputs = [
    ...SWITCHES.map((input, at) => `${input} AT %IX0.${at} : BOOL;`),
    ...LEVELS.map((input, at) => `${input} AT %IW${2 + 2 * at} : INT;`),
  ];
  const files = { ...BLOCKS, "GVL.st": `VAR_GLOBAL ${inputs.join(" ")} ${outputs.join(", ")} : BOOL; END_VAR` };
  for (const [stage, body] of programs.entries())
    files[`P${stage}.st`] = `PROGRAM P${stage}\nVAR ${LOCALS} END_VAR\n${body}\nEND_PROGRAM`;

  const history = Array.from({ length: 1 + below(3) }, () => ({
    inputs: Object.fromEntries([
      ...SWITCHES.map((input) => [`GVL.${input}`, below(2) === 1]),
      ...LEVELS.map((input) => [`GVL.${input}`, below(TOP)]),
    ]),
    ms: below(2) ? 200 : 3 * PRESET_MS,
  }));
  return { files, programs, history, target: `GVL.v${stages - 1}` };
}
