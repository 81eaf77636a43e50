import { appendFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setup } from "../../server/setup/setup.ts";
import { clientFor, freshAccount } from "../support/paired.ts";
import { SETPOINT, startIde } from "./ide.ts";
import { tokenIn } from "./peer.ts";

/** What the launcher's `:script` prints. The Wine suite has the launcher itself write it. */
async function writeScript(folder: string, name: string, stop: "True" | "False") {
  const launcher = await readFile(join(folder, "start_bridge.bat"), "utf8");
  const body = /^:script\r\n(.*?)^exit/ms.exec(launcher)![1]!.replace(/^echo /gm, "");
  // The virtual IDE hands Python decoded text, in which 2.7 allows no coding line.
  const text = body
    .replace(/^# coding.*\r\n/, "")
    .replace("%1", stop)
    .replace(/%CTRLX_MCP_DIR.*%/, folder);
  await writeFile(join(folder, name), text);
  return join(folder, name);
}

test("an IDE that is attached by hand obeys config.bat as it is now, and can be detached", async () => {
  const { env, root, port } = await freshAccount();
  const { windowsDir } = await setup({ direct: true, windowsDir: join(root, "My Files (x86)") }, env);
  const script = await writeScript(windowsDir, "attach.py", "False");
  const virtual = await startIde({ port, script, env: { CTRLX_MCP_TOKEN: await tokenIn(windowsDir) } });
  const ide = clientFor(env, { recoveryMs: 0 });
  expect(await ide.call("ping", {})).toMatchObject({ access: "full" });

  await appendFile(join(windowsDir, "config.bat"), 'set "CTRLX_MCP_ACCESS=read"\r\n');
  await virtual.runScript(script);
  await ide.call("ping", {});
  const project = (await ide.call("status.project", {})).project!;
  const write = ide.call("online.write", { values: { [SETPOINT]: "1.0" } }, { project });
  await expect(write).rejects.toMatchObject({ code: "access_denied" });

  await virtual.runScript(await writeScript(windowsDir, "detach.py", "True"));
  await expect(clientFor(env).call("ping", {})).rejects.toMatchObject({ code: "no_bridge" });
});
