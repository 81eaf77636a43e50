import { type Rig, type RigOptions, startRig } from "../support/rig.ts";

export const GVL = `VAR_GLOBAL
  bStart : BOOL;
  bSensor : BOOL;
  nSpeed : INT := 10;
  nVersion : INT;
  udiCycles : UDINT;
END_VAR
VAR_GLOBAL RETAIN
  udiParts : UDINT;
  stRecipe : ST_Recipe;
  pSpeed : POINTER TO INT;
END_VAR
`;

export const body = (version: number) =>
  `GVL.udiCycles := GVL.udiCycles + 1;\nGVL.nVersion := ${version};\nafbMeter[1]();\n`;

const FILES = {
  "E_Size.st": "TYPE E_Size : (SMALL := 0, LARGE := 5); END_TYPE\n",
  "ST_Recipe.st":
    "TYPE ST_Recipe : STRUCT eSize : E_Size; sName : STRING(12); tFill : TIME; arDose : ARRAY[1..2] OF REAL; END_STRUCT END_TYPE\n",
  "FB_Meter.st":
    "FUNCTION_BLOCK FB_Meter\nVAR RETAIN nHours : INT; END_VAR\nVAR nStep : INT; END_VAR\n;\nEND_FUNCTION_BLOCK\n",
  "GVL.st": GVL,
  "Kept.st": "//@ persistent\nVAR_GLOBAL PERSISTENT RETAIN\n  rGain : REAL := 1.0;\nEND_VAR\n",
  "PRG_Main.st": `PROGRAM PRG_Main\nVAR afbMeter : ARRAY[1..2] OF FB_Meter; END_VAR\n${body(1)}END_PROGRAM\n`,
};

const TUNED = {
  "GVL.udiParts": 4711,
  "GVL.stRecipe.sName": "Öl $5",
  "GVL.stRecipe.tFill": "T#2s500ms",
  "GVL.stRecipe.arDose[2]": 0.1,
  "GVL.stRecipe.eSize": "E_Size.LARGE",
  "PRG_Main.afbMeter[2].nHours": -12,
  "Kept.rGain": 2.5,
};

/** A machine that has run for a while, with the engineer logged in. */
export async function startLine(options: RigOptions = {}): Promise<Rig> {
  const rig = await startRig({ files: FILES, loggedIn: true, ...options });
  for (const [name, value] of Object.entries(TUNED)) rig.controller.write(name, value);
  return rig;
}

export const tuned = (rig: Rig) => Object.keys(TUNED).map((name) => rig.controller.read(name));

export async function editTo(rig: Pick<Rig, "data">, version: number): Promise<void> {
  await rig.data("get_pou", { path: "PRG_Main" });
  await rig.data("set_pou", { path: "PRG_Main", implementation: body(version) });
}

/** Which version of the program the controller executes. */
export function versionOf(rig: Rig) {
  rig.controller.advance(50);
  return rig.controller.read("GVL.nVersion");
}

export const lastWindow = (rig: Rig): string => rig.operator.windows.findLast(({ modal }) => !modal)?.text ?? "";
