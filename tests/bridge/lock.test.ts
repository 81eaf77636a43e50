import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openRawClient, startMachine } from "./support.ts";

const FORGETFUL = `
from ctrlx_bridge.registry import ACTUATE, EDIT, READ, operation

def forgetful(ide, member, asks=None):
    plc = ide.logged_in()
    if asks:
        ide.approve("Do it", ["Something"], plc if asks == "for it" else None)
    getattr(plc.online, member)()
    return {}

for effect in (READ, EDIT, ACTUATE):
    operation("forgetful." + effect, effect)(forgetful)
`;

test("an operation that has not asked cannot change a controller", async () => {
  const rig = await startMachine({ env: { CTRLX_MCP_CONFIRM: "client" } });
  writeFileSync(join(rig.cwd, "forgetful.py"), FORGETFUL);
  await rig.virtual.runScript(join(rig.cwd, "forgetful.py"));
  const raw = await openRawClient(rig);
  let ids = 0;
  const code = async (effect: string, args: object) =>
    (await raw.ask(`job ${ids++}`, `forgetful.${effect}`, args, { confirm: "client" })).error?.code;

  for (const effect of ["read", "edit", "actuate"])
    for (const member of ["stop", "write_prepared_values", "login", "reset", "unforce_all_values", "Dispose"])
      expect(await code(effect, { member }), `${effect} ${member}`).toBe("not_approved");
  expect(await code("read", { member: "logout" })).toBe("not_approved");
  expect(await code("actuate", { member: "stop", asks: "for something else" })).toBe("not_approved");
  expect([rig.controller.state, rig.controller.events]).toEqual(["run", []]);

  expect(await code("actuate", { member: "stop", asks: "for it" })).toBeUndefined();
  expect(rig.controller.state).toBe("stop");
});

test("no operation gets round the lock with an online object of its own", () => {
  const files = readdirSync("bridge/ctrlx_bridge", { recursive: true, encoding: "utf8" }).filter(
    (file) =>
      file.endsWith(".py") &&
      /\.create_online_application\(|\._online\b/.test(readFileSync(join("bridge/ctrlx_bridge", file), "utf8")),
  );
  expect(files).toEqual(["controller.py"]);
});
