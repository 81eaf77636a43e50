import { setTimeout as sleep } from "node:timers/promises";
import { parseReadBack } from "../../iec/values.ts";
import type { TracePlan } from "../trace-plan.ts";
import { reading } from "../variable-values.ts";
import { type Probe, unlessRefused } from "./probe.ts";
import type { Scratch } from "./scratch.ts";

/** Name, type and literal, spelt as `read_var` has to show it. */
const SAMPLES = [
  ["xOn", "BOOL", "TRUE"],
  ["nLow", "INT", "-3"],
  ["nHuge", "ULINT", "18446744073709551615"],
  ["rHalf", "REAL", "2.5"],
  ["sText", "STRING", "'a b'"],
  ["tWait", "TIME", "T#1s500ms"],
] as const;
const NAMES = SAMPLES.map(([name]) => `PLC_PRG.${name}`);
const COUNTER = "PLC_PRG.nCycles";
const MAIN = {
  path: "PLC_PRG",
  declaration: `PROGRAM PLC_PRG\nVAR\n\tnCycles : UDINT;\n\txBlink : BOOL;\n${SAMPLES.map(([name, type, literal]) => `\t${name} : ${type} := ${literal};\n`).join("")}END_VAR`,
  implementation: "nCycles := nCycles + 1;\nxBlink := NOT xBlink;",
};
/** How long the bridge waits for the IDE to refresh its values. */
const REFRESH_MS = 250;
const TRACE = { trace: "Probe", samples: 10, variables: ["PLC_PRG.rHalf", "PLC_PRG.xOn", COUNTER] };
const TRIGGERED = { ...TRACE, trace: "Edge", trigger_variable: "PLC_PRG.xBlink" };

async function read({ ide }: Scratch, names: string[]): Promise<string[]> {
  const { values, errors } = await ide.call("online.read", { names });
  return values.map((value, index) => value ?? `(${errors[names[index] ?? ""]})`);
}

/** Runs a trace to its end, and returns the IDE's own CSV. */
async function record({ ide, tool }: Scratch, trace: string): Promise<string> {
  await tool("trace_run", { trace });
  await tool("trace_wait", { trace, timeout_s: 10 });
  const { ticket } = await ide.call("trace.save", { trace });
  return Buffer.from((await ide.call("trace.page", { ticket, offset: 0 })).data, "base64").toString();
}

const rowsOf = (csv: string): string[] => csv.match(/^;.*\S/gm) ?? [];

/** What needs a login, which goes to the IDE's simulation. Traces come first: they can only be made logged out. */
export const SIMULATION_PROBES: Probe<Scratch>[] = [
  {
    id: "program",
    claim: "A new project with a program in a task builds without errors",
    needs: ["task_call"],
    async run({ tool }) {
      await tool("set_pou", MAIN);
      const { verdict, messages } = await tool<{ verdict: string; messages: { message: string }[] }>("build");
      return verdict === "clean" || `The result is ${verdict}. ${messages[0]?.message ?? ""}`;
    },
  },
  {
    id: "trace_create",
    claim: "A script can create a trace",
    needs: ["program"],
    otherwise: "Add a trace in the IDE, and name it in trace_setup.",
    run: ({ tool }) =>
      unlessRefused(
        tool("trace_setup", TRACE).then(() => tool("trace_setup", TRIGGERED)),
        "trace_not_created",
      ),
  },
  {
    id: "trace_members",
    claim: "A trace that is found in the tree has the trace members",
    needs: ["trace_create"],
    otherwise: "The bridge has the add-on wrap it first.",
    run: async ({ ask }) => (await ask("trace_members", TRACE.trace)) || "It is a plain object.",
  },
  {
    id: "trace_buffers",
    claim: "A script can size a trace's buffers",
    needs: ["trace_create"],
    otherwise: "Fast tasks lose samples, until you enlarge the buffers in the trace's advanced settings.",
    async run({ tool }) {
      const { ring } = (await tool<TracePlan>("trace_setup", { ...TRACE, samples: 200 })).buffers;
      await tool("trace_setup", TRACE);
      return ring === 200 || `The ring holds ${ring} samples, not 200.`;
    },
  },
  {
    id: "simulation",
    claim: "A script can switch to simulation mode, log in and start",
    needs: ["program"],
    otherwise: "simulate is refused; run_tests needs no simulation.",
    async run({ ide }) {
      const starting = ide.call("simulation.start", { stopped: false });
      const answer = await unlessRefused(starting, "no_simulation");
      const state = answer === true ? (await starting).state : undefined;
      return answer !== true || state === "run" ? answer : `The application is in ${state}.`;
    },
  },
  {
    id: "read",
    claim: "Values of each type are read correctly",
    needs: ["simulation"],
    async run(scratch) {
      const raw = await read(scratch, NAMES);
      const wrong = raw.filter((text, index) => reading(text).text !== SAMPLES[index]?.[2]);
      return wrong.length === 0 || `The IDE gave ${wrong.join(", ")}.`;
    },
  },
  {
    id: "value_spelling",
    claim: "Values come in decimal, with their type: INT#-3, REAL#2.5",
    needs: ["simulation"],
    otherwise: "Other bases are converted. Where the type is missing, write_var takes it from the declaration.",
    async run(scratch) {
      const raw = await read(scratch, NAMES);
      return raw.every((text) => parseReadBack(text) && !/#.*#/.test(text)) || `The IDE gave ${raw.join(", ")}.`;
    },
  },
  {
    id: "refresh",
    claim: `Values are refreshed within ${REFRESH_MS} ms`,
    needs: ["simulation"],
    async run(scratch) {
      const [before] = await read(scratch, [COUNTER]);
      await sleep(REFRESH_MS);
      return (await read(scratch, [COUNTER]))[0] !== before || `A cycle counter stayed at ${before}.`;
    },
  },
  {
    id: "write",
    claim: "A prepared value is written, and reads back",
    needs: ["simulation"],
    async run({ ide }) {
      const name = "PLC_PRG.nLow";
      const after = (await ide.call("online.write", { values: { [name]: "7" } })).after[name] ?? "";
      return reading(after).text === "7" || `After writing 7 it reads ${after}.`;
    },
  },
  {
    id: "failed_write",
    claim: "A failed write leaves no value prepared",
    needs: ["simulation"],
    otherwise: "The bridge clears its own after every write.",
    run: async ({ ask }) => (await ask("failed_write_clears", "PLC_PRG.nLow")) || "The value stays prepared.",
  },
  {
    id: "edit_online",
    claim: "An object can be renamed while logged in",
    needs: ["simulation", "create"],
    otherwise: "Log out before move_object and rename.",
    run: ({ ask }) => unlessRefused(ask("rename", "FB_Probe"), "ide_error"),
  },
  {
    id: "trace_run",
    claim: "A trace can be sent, run and saved",
    needs: ["simulation", "trace_create"],
    async run(scratch) {
      const rows = rowsOf(await record(scratch, TRACE.trace)).length / TRACE.variables.length;
      return rows >= TRACE.samples || `It has ${rows} of ${TRACE.samples} samples.`;
    },
  },
  {
    id: "trace_spelling",
    claim: "Trace files have decimal points, and 0 or 1 for a BOOL",
    needs: ["trace_run"],
    otherwise: "Decimal commas, TRUE and FALSE are read too.",
    async run(scratch) {
      const odd = rowsOf(await record(scratch, TRACE.trace)).find((row) => !/^; *\d+; *[\d.]+$/.test(row));
      return odd === undefined || `A row reads "${odd}".`;
    },
  },
  {
    id: "trace_resize",
    claim: "A trace that has run takes new buffer sizes",
    needs: ["trace_run", "trace_buffers"],
    otherwise: "To enlarge the buffers, close the trace's editor in the IDE, or take a new name.",
    async run(scratch) {
      await scratch.ask("enlarge_ring", TRACE.trace);
      const [, ring] = /^BufferEntries; *(\d+)/m.exec(await record(scratch, TRACE.trace)) ?? [];
      return ring === "150" || `It ran with a ring of ${ring}, not 150.`;
    },
  },
  {
    id: "trace_trigger",
    claim: "A BOOL trigger with the level 1 fires, and stops its trace",
    needs: ["trace_run"],
    async run(scratch) {
      await record(scratch, TRIGGERED.trace);
      const { state } = await scratch.ide.call("trace.state", { trace: TRIGGERED.trace });
      return state === "triggered" || `The trace is ${state}.`;
    },
  },
  {
    id: "dispose",
    claim: "Disposing of an online object keeps the login",
    needs: ["simulation"],
    otherwise: "The bridge disposes of none while logged in.",
    run: async ({ ask }) => (await ask("dispose_keeps_login")) || "It logs out.",
  },
  {
    id: "simulation_end",
    claim: "A script can log out and switch simulation mode off",
    needs: ["simulation"],
    async run({ ide }) {
      await ide.call("simulation.end", {});
      const { address, logged_in } = await ide.call("online.state", {});
      return (address !== "simulation" && !logged_in) || "It is still on.";
    },
  },
];
