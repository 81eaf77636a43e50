import { allObjects } from "../../server/iec/model.ts";
import { type Rig, type RigOptions, startRig } from "../support/rig.ts";

export const APP = "Device/Plc Logic/Application";

export const FILES = {
  "PRG_Main.st": `PROGRAM PRG_Main
VAR
	fbMotor : FB_Motor;
	nCycles : INT; // since the start
END_VAR
nCycles := nCycles + 1;
IF GVL.xStart THEN
	fbMotor.Start();
END_IF
fbMotor();
GVL.xRun := fbMotor.xRun;
END_PROGRAM`,
  "Drives/FB_Motor.st": `FUNCTION_BLOCK FB_Motor
VAR_OUTPUT
	xRun : BOOL;
END_VAR
VAR
	xWanted : BOOL;
END_VAR
xRun := xWanted;

METHOD Start : BOOL
xWanted := TRUE;
END_METHOD

METHOD Stop : BOOL
xWanted := FALSE;
END_METHOD
END_FUNCTION_BLOCK`,
  "Drives/FB_Valve.st": `FUNCTION_BLOCK FB_Valve
VAR
	xOpen : BOOL;
END_VAR

METHOD Start : BOOL
xOpen := TRUE;
END_METHOD
END_FUNCTION_BLOCK`,
  "PRG_Lamp.st": `PROGRAM PRG_Lamp
VAR
	xBlink : BOOL;
END_VAR
NETWORK Lamp
  GVL.xRun /xBlink -> GVL.xLamp

NETWORK Blink
  /xBlink -> xBlink
END_PROGRAM`,
  "GVL.st": `{attribute 'qualified_only'}
VAR_GLOBAL
	xStart : BOOL;
	xRun : BOOL;
	xLamp : BOOL;
END_VAR`,
};

export const startLine = (options: RigOptions = {}) => startRig({ files: FILES, clock: "manual", ...options });

/** The object whose path ends like this, as the IDE itself holds it. */
export function inIde(rig: Rig, end: string) {
  return allObjects(rig.virtual.project().objects).find(({ path }) => path.endsWith(`/${end}`));
}

/** All that the IDE holds, by path, to compare before and after. */
export function stateOf(rig: Rig, { ids = true } = {}) {
  return Object.fromEntries(
    allObjects(rig.virtual.project().objects).map(({ path, id, children: _, drawing: __, ...content }) => {
      if (content.language === "ld") content.implementation = content.implementation?.trim();
      return [path, ids ? { id, ...content } : content];
    }),
  );
}

/** Makes the n-th scripting call of that name raise. */
export function failAt(rig: Rig, member: string, nth = 1) {
  let count = 0;
  return rig.virtual.intercept(member, () => {
    if (++count === nth) throw new Error("The IDE gave up.");
  });
}

export const call = (tool: string, args = {}) => ({ tool, args });

/** A batch with a step of every kind. */
export const EVERY_STEP = [
  call("set_pou", {
    path: "PRG_Main",
    replace: [{ old: "+ 1", new: "+ 2" }],
    add_variables: [{ declaration: "x : BOOL;" }],
  }),
  call("delete_object", { path: "FB_Valve" }),
  call("create_pou", { name: "FB_Valve", kind: "FunctionBlock", implementation: "// anew" }),
  call("set_pou", { path: "PRG_Lamp", replace: [{ old: "GVL.xRun /xBlink", new: "GVL.xRun xBlink" }] }),
  call("move_object", { path: "FB_Motor", parent: "Application" }),
  call("create_pou", { parent: "FB_Motor", name: "Speed", kind: "Property", return_type: "INT", get: "Speed := 1;" }),
  call("delete_object", { path: "PRG_Lamp" }),
  call("delete_object", { path: "Drives" }),
  call("delete_object", { path: "GVL" }),
];
