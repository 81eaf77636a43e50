import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { loadSource } from "../../server/iec/load.ts";
import { startVirtualIde, type VirtualOptions } from "../../server/virtual/index.ts";
import { type Quirk, UNSURE } from "../../server/virtual/quirks.ts";
import { folderWith } from "../support/temporary.ts";

const LINE = {
  "GVL.st": `VAR_GLOBAL
  nCount : DINT;
  nSet : INT := 3;
  rGain : REAL := 2.5;
  xGo : BOOL;
END_VAR
VAR_GLOBAL RETAIN
  nKept : INT;
END_VAR`,
  "PRG_Main.st": "PROGRAM PRG_Main\nVAR\nEND_VAR\nGVL.nCount := GVL.nCount + 1;\nEND_PROGRAM",
  "FB_Spare.st":
    "FUNCTION_BLOCK FB_Spare\nVAR\n  n : INT;\nEND_VAR\nn := 1;\nMETHOD Clear\nn := 0;\nEND_METHOD\nEND_FUNCTION_BLOCK",
};

const PRELUDE = `from __future__ import unicode_literals
import json, System, threading
from System.Reflection import BindingFlags
from System.Windows.Forms import Control
PRIVATE = BindingFlags.Instance | BindingFlags.NonPublic
project = projects.primary
app = project and project.active_application
def one(name): return project.find(name, True)[0]
def names(objects): return [each.get_name() for each in objects]
def fails(call, *args):
    try: call(*args)
    except Exception as error: return "{0}".format(error)
def report(body):
    try: outcome = {"value": body()}
    except Exception as error: outcome = {"error": repr(error)}
    system.write_message(Severity.Text, json.dumps(outcome, ensure_ascii=False))
`;

type Options = Omit<VirtualOptions, "quirks"> & { files?: Record<string, string>; quirks?: Quirk[] };

/** The virtual IDE without the bridge, for scripts of the test's own. */
export async function startScripted({ files = LINE, quirks = [], ...options }: Options = {}) {
  const script = join(folderWith({ "script.py": "" }), "script.py");
  const chosen = Object.fromEntries([
    ...Object.keys(UNSURE).map((name) => [name, false]),
    ...quirks.map((name) => [name, true]),
  ]);
  const project = loadSource({ name: "line", files }).project;
  const ide = await startVirtualIde({ project, clock: "manual", script, quirks: chosen, ...options });
  onTestFinished(ide.stop);

  const execute = async (body: string, call: string): Promise<any> => {
    const before = ide.scriptMessages().length;
    const indent = /^\n*( *)/.exec(body)![1]!.length;
    const lines = body.split("\n").map((line) => `    ${line.slice(indent)}`);
    const ascii = lines
      .join("\n")
      .replace(/\P{ASCII}/gu, (text) => `\\U${text.codePointAt(0)!.toString(16).padStart(8, "0")}`);
    writeFileSync(script, `${PRELUDE}def body():\n${ascii}\n${call}\n`);
    await ide.runScript();
    await vi.waitUntil(() => ide.scriptMessages().length > before, { timeout: 60_000, interval: 5 });
    const { value, error } = JSON.parse(ide.scriptMessages().at(-1)!);
    if (error) throw new Error(error);
    return value;
  };
  return {
    ide,
    /** Runs the body of a Python function inside a script, and gives what it returns. */
    run: (body: string) => execute(body, "report(body)"),
    /** The same, on the UI thread after the script has returned. */
    later: (body: string) =>
      execute(body, "door = Control(); door.Handle; door.BeginInvoke(System.Action(lambda: report(body)))"),
  };
}
