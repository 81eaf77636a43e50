import { allObjects, type ObjectKind, type Project, type ProjectObject } from "../server/iec/model.ts";

/** A seeded source of numbers (mulberry32). */
export class Random {
  constructor(private state: number) {}

  /** From 0 up to, but without, `limit`. */
  below(limit: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }
}

export type Size = ({ objects: number } | { lines: number }) & { seed?: number };

export const APPLICATION = "Device/Plc Logic/Application";

const THINGS = ["Conveyor", "Pump", "Valve", "Mixer", "Lift", "Press", "Oven", "Filler", "Gripper", "Sorter"];
const SIGNALS = ["Ready", "Guard", "Level", "Home", "Jam", "Door", "Air", "Part", "Clamp", "Index", "Feed", "Empty"];
const STATIONS_PER_AREA = 10;

function node(name: string, kind: ObjectKind, rest: Partial<ProjectObject> = {}): ProjectObject {
  return { name, path: "", kind, children: [], ...rest };
}

function code(
  name: string,
  kind: ObjectKind,
  declaration: string | undefined,
  implementation: string,
  children: ProjectObject[] = [],
) {
  return node(name, kind, {
    ...(declaration !== undefined && { declaration }),
    implementation,
    language: "st",
    children,
  });
}

const indented = (lines: readonly string[]) => lines.map((line) => `    ${line}`).join("\n");
const block = (section: string, lines: readonly string[]) => `${section}\n${indented(lines)}\nEND_VAR`;

/** What every station builds on. */
function commonObjects(): ProjectObject[] {
  const plant = [
    "xEmergencyStop : BOOL;",
    "xAutomatic : BOOL := TRUE;",
    "rLineSpeed : REAL := 40.0;",
    "nFaults : DINT;",
  ];
  const reset = "METHOD Reset : BOOL\nVAR_INPUT\n    xHard : BOOL;\nEND_VAR";
  return [
    node("GVL_Plant", "gvl", {
      declaration: `{attribute 'qualified_only'}\n${block("VAR_GLOBAL", plant)}\n${block("VAR_GLOBAL CONSTANT", ["SLOTS : INT := 8;"])}`,
    }),
    node("I_Station", "interface", {
      declaration: "INTERFACE I_Station",
      children: [node("Reset", "method", { declaration: reset })],
    }),
    code(
      "FB_Station",
      "pou",
      `FUNCTION_BLOCK FB_Station IMPLEMENTS I_Station\n${block("VAR_INPUT", ["xEnable : BOOL;"])}\n${block("VAR_OUTPUT", ["xFault : BOOL;", "nCycles : UDINT;"])}`,
      "IF xEnable THEN\n    nCycles := nCycles + 1;\nEND_IF",
      [code("Reset", "method", reset, "xFault := xFault AND NOT xHard;\nReset := NOT xFault;")],
    ),
    code(
      "F_Scale",
      "pou",
      `FUNCTION F_Scale : REAL\n${block("VAR_INPUT", ["nRaw : INT;", "rLow : REAL;", "rHigh : REAL;"])}`,
      "F_Scale := rLow + (rHigh - rLow) * INT_TO_REAL(nRaw) / 32767.0;",
    ),
  ];
}

/** One machine: its states, data, I/O list, block and program. */
function station(
  index: number,
  random: Random,
  upstream: string | undefined,
): { name: string; objects: ProjectObject[] } {
  const name = `${random.pick(THINGS)}${index}`;
  const signals = SIGNALS.filter(() => random.below(3) > 0).concat("Start");
  const flags = signals.map((signal) => `x${signal}`);
  const condition = () => `${random.pick(flags)} ${random.pick(["AND", "OR", "AND NOT", "XOR"])} ${random.pick(flags)}`;
  const statements: (() => string)[] = [
    () => `xBusy := (${condition()}) AND NOT GVL_Plant.xEmergencyStop;`,
    () => `// Debounce the sensor\ntDelay(IN := ${condition()}, PT := T#${50 + random.below(900)}MS);`,
    () =>
      `IF tDelay.Q AND rSpeed > ${random.below(90)}.5 THEN\n    stData.nCount := stData.nCount + 1;\nELSIF ${condition()} THEN\n    rSpeed := LIMIT(0.0, rSpeed + 0.25, GVL_Plant.rLineSpeed);\nEND_IF`,
    () =>
      `FOR i := 1 TO GVL_Plant.SLOTS DO\n    stData.aHistory[i] := stData.aHistory[i] * 0.9 + rSpeed * 0.${1 + random.below(9)};\nEND_FOR`,
    () => `rSpeed := F_Scale(nRaw := nPosition, rLow := 0.0, rHigh := ${10 + random.below(200)}.0);`,
    () => `wStatus.${random.below(16)} := ${condition()};`,
    () =>
      `trigger(CLK := ${random.pick(flags)});\nIF trigger.Q THEN\n    stData.sLabel := CONCAT('part ', DINT_TO_STRING(stData.nCount MOD 100));\nEND_IF`,
  ];
  const logic = (count: number) => Array.from({ length: count }, () => random.pick(statements)()).join("\n");
  const machine = `CASE eState OF
    E_${name}.Idle:
        IF xEnable AND xStart THEN eState := E_${name}.Running; END_IF
    E_${name}.Running:
        Advance(nSteps := ${1 + random.below(5)});
        IF wStatus = 16#FFFF THEN eState := E_${name}.Faulted; END_IF
    E_${name}.Faulted:
        xFault := TRUE;
END_CASE`;
  const members = [
    code(
      "Advance",
      "method",
      `METHOD PRIVATE Advance\n${block("VAR_INPUT", ["nSteps : INT;"])}`,
      `nPosition := (nPosition + nSteps) MOD 30000;\n${logic(2 + random.below(8))}`,
    ),
    code(
      "Reset",
      "method",
      `METHOD Reset : BOOL\n${block("VAR_INPUT", ["xHard : BOOL;"])}`,
      `eState := E_${name}.Idle;\nReset := SUPER^.Reset(xHard);`,
    ),
    node("Speed", "property", {
      declaration: "PROPERTY Speed : REAL",
      children: [code("Get", "accessor", "VAR\nEND_VAR", "Speed := rSpeed;")],
    }),
  ];
  const locals = [
    `eState : E_${name};`,
    `stData : ST_${name};`,
    "tDelay : TON;",
    "trigger : R_TRIG;",
    "rSpeed : REAL; // m/min",
    "nPosition : INT;",
    "wStatus : WORD;",
    "i : INT;",
  ];
  const inputs = flags.map((flag) => `${flag} : BOOL;`);
  const pins = flags.map((flag) => `    ${flag} := GVL_${name}.${flag},`).join("\n");
  const enable = upstream ? `GVL_Plant.xAutomatic AND NOT GVL_${upstream}.xMotor` : "GVL_Plant.xAutomatic";
  const objects = [
    node(`E_${name}`, "dut", {
      declaration: `{attribute 'qualified_only'}\n{attribute 'strict'}\nTYPE E_${name} :\n(\n    Idle := 0,\n    Running,\n    Faulted\n);\nEND_TYPE`,
    }),
    node(`ST_${name}`, "dut", {
      declaration: `TYPE ST_${name} :\nSTRUCT\n${indented(["nCount : DINT;", "sLabel : STRING(40);", "aHistory : ARRAY[1..GVL_Plant.SLOTS] OF REAL;"])}\nEND_STRUCT\nEND_TYPE`,
    }),
    node(`GVL_${name}`, "gvl", {
      declaration: `{attribute 'qualified_only'}\n${block("VAR_GLOBAL", [...inputs, "xMotor : BOOL;", "rActual : REAL;"])}`,
    }),
    code(
      `FB_${name}`,
      "pou",
      `// Controls one ${name}\nFUNCTION_BLOCK FB_${name} EXTENDS FB_Station\n${block("VAR_INPUT", inputs)}\n${block("VAR_OUTPUT", ["xBusy : BOOL;"])}\n${block("VAR", locals)}`,
      `SUPER^();\n${machine}\n${logic(10 + random.below(50))}`,
      members,
    ),
    code(
      `PRG_${name}`,
      "pou",
      `PROGRAM PRG_${name}\n${block("VAR", [`fb${name} : FB_${name};`])}`,
      `fb${name}(\n    xEnable := ${enable},\n${pins}\n    xBusy => GVL_${name}.xMotor);\nGVL_${name}.rActual := fb${name}.Speed;\nIF fb${name}.xFault AND GVL_${name}.rActual < 1.0 THEN\n    GVL_Plant.nFaults := GVL_Plant.nFaults + 1;\n    fb${name}.Reset(xHard := TRUE);\nEND_IF`,
    ),
  ];
  return { name, objects };
}

export function countLines(objects: readonly ProjectObject[]): number {
  const texts = allObjects(objects).flatMap(({ declaration, implementation }) =>
    [declaration ?? [], implementation ?? []].flat(),
  );
  return texts.reduce((sum, text) => sum + text.split("\n").length, 0);
}

function withPaths(objects: ProjectObject[], prefix: string): ProjectObject[] {
  for (const object of objects) {
    object.path = prefix + object.name;
    withPaths(object.children, `${object.path}/`);
  }
  return objects;
}

/**
 * A plant of at least the given size that builds and runs: stations in areas, called from two tasks.
 * Members count as objects. The same size and seed give the same project.
 */
export function generateProject(size: Size): Project {
  const random = new Random(size.seed ?? 1);
  const [wanted, measure] =
    "objects" in size
      ? [size.objects, (objects: ProjectObject[]) => allObjects(objects).length]
      : [size.lines, countLines];
  const folders = [node("Common", "folder", { children: commonObjects() })];
  const calls: [string[], string[]] = [[], []];
  let upstream: string | undefined;
  for (let reached = measure(folders), index = 1; reached < wanted || index === 1; ) {
    const area = `Area${folders.length}`;
    const children: ProjectObject[] = [];
    const programs: string[] = [];
    do {
      const { name, objects } = station(index++, random, upstream);
      children.push(...objects);
      programs.push(`PRG_${name}();`);
      reached += measure(objects);
      upstream = name;
    } while (programs.length < STATIONS_PER_AREA && reached < wanted);
    const program = code(`PRG_${area}`, "pou", `PROGRAM PRG_${area}\nVAR\nEND_VAR`, programs.join("\n"));
    reached += measure([program]);
    calls[folders.length % 4 === 0 ? 1 : 0].push(program.name);
    folders.push(node(area, "folder", { children: [...children, program] }));
  }
  const tasks = [
    node("MainTask", "task", { task: { kind: "cyclic", intervalMs: 10, priority: 1, calls: calls[0] } }),
    node("SlowTask", "task", { task: { kind: "cyclic", intervalMs: 100, priority: 10, calls: calls[1] } }),
  ];
  const libraries = node("Library Manager", "library_manager", {
    libraries: [{ name: "#Standard", namespace: "Standard", resolution: "Standard, * (System)" }],
  });
  const application = node("Application", "application", {
    children: [libraries, ...folders, node("Task Configuration", "task_configuration", { children: tasks })],
  });
  const device = node("Device", "device", { children: [node("Plc Logic", "plc_logic", { children: [application] })] });
  return { name: "Plant", objects: withPaths([device], "") };
}

/** The project with a generated plant beside its own code, which its first task also runs. */
export function withPlantAround(given: Project, size: Size): Project {
  const project = structuredClone(given);
  const [own, added] = [allObjects(project.objects), allObjects(generateProject(size).objects)];
  const application = own.find(({ kind }) => kind === "application") as ProjectObject;
  const folder = node("Generated", "folder", { children: added.filter(({ kind }) => kind === "folder") });
  application.children.push(...withPaths([folder], `${application.path}/`));
  own.find(({ task }) => task)?.task?.calls.push(...added.flatMap(({ task }) => task?.calls ?? []));
  return project;
}
