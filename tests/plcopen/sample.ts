import { loadSource } from "../../server/iec/load.ts";

/** A project with one of everything that PLCopenXML can carry. */
export function sampleProject() {
  const files = {
    "Types/E_Mode.st":
      "{attribute 'qualified_only'}\nTYPE E_Mode : (Off, // at rest\nAuto := 16#10) UINT := Auto;\nEND_TYPE\n",
    "Types/ST_Axis.st":
      "TYPE ST_Axis EXTENDS ST_Base :\nSTRUCT\n\taPos : ARRAY[1..2, 0..MAX_AXES - 1] OF LREAL := [2(1.5), 0];\n\tnLimit : INT(-5..5);\nEND_STRUCT\nEND_TYPE\n",
    "Types/U_Word.st": "TYPE U_Word :\nUNION\n\tw : WORD;\n\tb : ARRAY[0..1] OF BYTE;\nEND_UNION\nEND_TYPE\n",
    "Types/Deep/T_Name.st": 'TYPE T_Name : WSTRING(20) := "<none> & (more)";\nEND_TYPE\n',
    "GVL.st":
      "VAR_GLOBAL CONSTANT\n\tMAX_AXES : INT := (1 + 2) * 2;\nEND_VAR\nVAR_GLOBAL RETAIN\n\txIn AT %IX0.1 : BOOL; // Größe <1>\nEND_VAR\n",
    "I_Run.st": "INTERFACE I_Run EXTENDS I_Base\nMETHOD Run : BOOL\nEND_METHOD\nEND_INTERFACE\n",
    "FB_Axis.st": `FUNCTION_BLOCK ABSTRACT FB_Axis EXTENDS FB_Base IMPLEMENTS I_Run, Lib.I_Other
VAR_IN_OUT
\taAny : ARRAY[*] OF INT;
END_VAR
VAR
\t{attribute 'hide'}
\tfb : FB_Drive(nId := 3) := (rMax := 1.0);
\tp : POINTER TO LTIME;
\tr : REFERENCE TO ST_Axis;
END_VAR

  IF a < b THEN s := ']]> &amp;'; END_IF

METHOD PROTECTED Run : BOOL
Run := TRUE;
END_METHOD
PROPERTY Speed : REAL
GET
Speed := 1;
END_GET
END_PROPERTY
ACTION Halt
;
END_ACTION
END_FUNCTION_BLOCK
`,
    "Main.st": "PROGRAM Main\nEND_PROGRAM\n",
  };
  const { project } = loadSource({ name: "Sample", files });
  const device = project.objects[0]!;
  const channels = [
    {
      name: "DI 0",
      direction: "input",
      type: "BOOL",
      address: "%IX0.0",
      variable: "Application.GVL.xIn",
      comment: "door",
    },
  ] as const;
  device.device = { type: 4096, id: "0000 0001", version: "1.0", enabled: true, channels: [] };
  device.children.push({
    name: "IO",
    path: "Device/IO",
    kind: "device",
    children: [],
    device: { ...device.device, enabled: false, channels: [...channels] },
  });
  device.children[0]!.children[0]!.defines = "SIMULATION, Mode := 'a<b'";
  const tasks = device.children[0]!.children[0]!.children.find(({ kind }) => kind === "task_configuration")!;
  for (const [name, task] of Object.entries<any>({
    Fast: { kind: "cyclic", intervalMs: 0.25, priority: 0, watchdog: { timeMs: 2, sensitivity: 3 }, calls: [] },
    Alarm: { kind: "event", event: "GVL.xIn", priority: 5, calls: ["Main"] },
    Child: { kind: "parent_synchronous", priority: 2, calls: [] },
    Idle: { kind: "freewheeling", priority: 31, calls: [] },
  })) {
    tasks.children.push({ name, path: `${tasks.path}/${name}`, kind: "task", children: [], task });
  }
  return project;
}
