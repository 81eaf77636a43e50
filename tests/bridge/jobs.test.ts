import { expect, test } from "vitest";
import { startFaultyTunnel } from "../support/faulty-tunnel.ts";
import { clientFor } from "../support/paired.ts";
import { windowOff } from "../support/rig.ts";
import { eventually } from "../support/waiting.ts";
import { holdAt, openRawClient, startMachine } from "./support.ts";

const confirmed = { confirm: "client" };
const write = (value: number) => ({ values: { "GVL.nSpeed": String(value) } });

test("ping names the job that holds the IDE, and calls that cannot wait say that it is busy", async () => {
  const rig = await startMachine();
  const hold = holdAt(rig, "read_values");
  const slow = rig.call("read_var", { names: ["GVL.nSpeed"] });
  await hold.reached;

  expect(await rig.text("ping")).toMatch(/busy with online\.read/);
  await expect(rig.ide.call("online.state", {}, { timeoutMs: 1 })).rejects.toMatchObject({ code: "ide_busy" });

  hold.release();
  expect((await slow).text).toContain("GVL.nSpeed = 10");
  expect(await rig.text("ping")).toMatch(/Application: logged in, RUN/);
});

test("a queued write is dropped when its caller cancels, hangs up or runs out of time", async () => {
  const rig = await startMachine(windowOff());
  const [raw, leaver] = [await openRawClient(rig), await openRawClient(rig)];
  const hold = holdAt(rig, "read_values");
  raw.send("slow", "online.read", { names: ["GVL.nSpeed"] });
  await hold.reached;

  raw.send("cancelled", "online.write", write(1), confirmed);
  expect((await raw.ask("c", "cancel", { job: "cancelled" })).result.state).toBe("dropped");
  expect((await raw.ask("late", "online.write", write(2), { ...confirmed, timeout_ms: 1 })).error.code).toBe(
    "ide_busy",
  );
  leaver.send("left", "online.write", write(3), confirmed);
  expect((await leaver.ask("p", "job.result", { job: "left" })).result.state).toBe("queued");
  leaver.socket.destroy();
  await eventually(async () => expect(await rig.text("job_result", { job: "left" })).toContain("dropped"));

  hold.release();
  await raw.reply("slow");
  await raw.ask("after", "online.state");
  expect(rig.controller.events).toEqual([]);
});

test("the queue is bounded", async () => {
  const rig = await startMachine();
  const raw = await openRawClient(rig);
  const hold = holdAt(rig, "read_values");
  raw.send("slow", "online.read", { names: ["GVL.nSpeed"] });
  await hold.reached;
  for (let index = 1; index < 256; index++) raw.send(`job ${index}`, "status.project");

  expect((await raw.ask("one more", "status.project")).error.code).toBe("queue_full");
  hold.release();
  expect((await raw.reply("job 255")).result.project).toBe(rig.projectPath);
});

test("a write that has started ends although its caller has gone, and never runs twice", async () => {
  const rig = await startMachine(windowOff());
  const [first, second] = [await openRawClient(rig), await openRawClient(rig)];
  const hold = holdAt(rig, "write_prepared_values");
  first.send("w", "online.write", write(55), confirmed);
  await hold.reached;
  first.socket.destroy();
  expect((await second.ask("c", "cancel", { job: "w" })).result.state).toBe("running");
  hold.release();

  await eventually(async () => expect(await rig.text("job_result", { job: "w" })).toContain("has run"));
  for (let index = 0; index < 50; index++) await rig.ide.call("status.project", {});
  expect((await rig.ide.call("job.result", { job: "w" })).reply?.result).toHaveProperty("before");
  expect((await second.ask("w", "online.write", write(55), confirmed)).error.code).toBe("duplicate_id");
  expect(rig.controller.events).toEqual(["write GVL.nSpeed"]);
});

test("a job that was reported unknown does not run when it arrives after all", async () => {
  const rig = await startMachine(windowOff());
  const raw = await openRawClient(rig);
  expect(await rig.text("job_result", { job: "delayed" })).toContain("does not know");

  expect((await raw.ask("delayed", "online.write", write(1), confirmed)).error.code).toBe("duplicate_id");
  expect(rig.controller.events).toEqual([]);
});

test("with the tunnel cut in the middle of a write, it happens once and its outcome is collected", async () => {
  const rig = await startMachine();
  const tunnel = await startFaultyTunnel(rig.virtual.port);
  const ide = clientFor({ CTRLX_MCP_PORT: String(tunnel.port), CTRLX_MCP_TOKEN: rig.virtual.token });
  rig.virtual.intercept("write_prepared_values", () => tunnel.cut());

  const { after } = await ide.call("online.write", write(55), { project: rig.projectPath });

  expect(after["GVL.nSpeed"]).toMatch(/55|16#0*37/);
  expect(rig.controller.events).toEqual(["write GVL.nSpeed"]);
});

test("under a modal dialog reads go on, changes are refused, and ping names it", async () => {
  const rig = await startMachine();
  const dialog = await rig.engineer.openDialog("Änderungen 保存 🙂");

  expect(await rig.text("ping")).toContain("'Änderungen 保存 🙂' is open");
  expect(await rig.text("read_var", { names: ["GVL.nSpeed"] })).toContain("= 10");
  expect(await rig.text("plc_stop")).toMatch(/dialog_open.*Änderungen 保存 🙂/);
  expect(await rig.text("logout")).toContain("dialog_open");

  await dialog.close();
  expect(await rig.text("plc_stop")).toContain("Stopped.");
});

test("a caller is told when a dialog holds up its job, and so are those behind it", async () => {
  const rig = await startMachine({ ...windowOff(), loggedIn: false, operator: "absent" });
  rig.controller.user = { name: "service", password: "secret" };
  const progress: string[] = [];
  const login = rig.session.reply("login", {}, { onProgress: (message) => progress.push(message) });
  const dialog = await rig.operator.nextWindow();

  await eventually(() => expect(progress.join()).toContain(`The dialog '${dialog.title}' is waiting`));
  await expect(rig.ide.call("online.state", {}, { timeoutMs: 1 })).rejects.toMatchObject({ code: "dialog_open" });
  rig.operator.mode = "deny";
  await dialog.close();
  expect((await login).text).toContain("(login_failed)");
});

test("no job runs inside another that serves the message loop", async () => {
  const rig = await startMachine(windowOff({ CTRLX_MCP_ALLOW_EXEC: "1" }));
  const raw = await openRawClient(rig);
  const code = "import sys\nsys.order = ['begin']\nsystem.delay(200)\nsys.order.append('end')";
  raw.send("outer", "script.exec", { code }, confirmed);
  const inner = await raw.ask("inner", "script.exec", { code: "import sys\nresult = sys.order" }, confirmed);

  expect(inner.result.result).toEqual(["begin", "end"]);
});

test("a long read lets other calls in, and ends when it is cancelled", async () => {
  const rig = await startMachine();
  const raw = await openRawClient(rig);
  let batches = 0;
  rig.virtual.intercept("read_values", () => {
    batches++;
    return new Promise((resolve) => setTimeout(resolve, 60));
  });
  raw.send("long", "online.read", { names: Array(100_000).fill("GVL.nSpeed") });
  await eventually(() => expect(batches).toBeGreaterThan(0));

  expect((await raw.ask("short", "online.state")).result.logged_in).toBe(true);
  expect((await raw.ask("c", "cancel", { job: "long" })).result.state).toBe("running");
  expect((await raw.reply("long")).error.code).toBe("cancelled");
});
