import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../support/temporary.ts";
import { auditOf, startMachine } from "./support.ts";

test("the audit log is read from a cursor, survives a torn line, and must be writable before anything actuates", async () => {
  const folder = folderWith();
  const rig = await startMachine({ env: { CTRLX_MCP_DIR: folder } });
  const file = join(folder, `audit_${rig.virtual.port}.jsonl`);
  mkdirSync(file);
  expect(await rig.text("plc_stop")).toContain("(audit_failed)");
  expect(rig.controller.state).toBe("run");
  rmSync(file, { recursive: true });

  await rig.call("write_var", { values: { "GVL.wsName": '"Größe Ã¼ 温度 🙂"' } });
  const { cursor, entries } = await rig.ide.call("audit.read", {});
  expect(entries[0]).toMatchObject({ op: "online.stop", outcome: "refused", code: "audit_failed" });
  expect(entries[1]?.lines?.[0]).toContain("Größe Ã¼ 温度 🙂");
  appendFileSync(file, '{"version":1,"op":"onl');
  await rig.call("logout", {});
  expect(await rig.ide.call("audit.read", { cursor })).toMatchObject({
    entries: [{ op: "online.logout" }],
    damaged: 1,
  });
  expect(await auditOf(rig)).toHaveLength(4);
});
