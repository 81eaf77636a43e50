/** @module-tag slow */
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test, vi } from "vitest";
import { IdeClient } from "../../server/ide/client.ts";
import { projectFolder } from "../../server/project/store.ts";
import { command } from "../fresh/support.ts";
import { behindTunnel } from "../support/remote.ts";
import { call, EVERY_STEP, inIde, startLine, stateOf } from "./line.ts";

/** A line behind a tunnel that can fail, with the states before and after the batch, and the batch's messages. */
async function rehearse() {
  const rig = await startLine({ strict: true });
  const remote = await behindTunnel(rig);
  /** A server that has read all that the batch overwrites, so that each run sends the same messages. */
  async function connect() {
    const server = await remote.connect();
    await server.data("get_tree");
    await server.data("get_pou", { path: ["FB_Valve", "PRG_Lamp", "GVL"], members: true });
    return server;
  }
  const state = () => stateOf(rig, { ids: false });
  const before = state();
  await rig.data("checkpoint");
  const first = await connect();
  remote.tunnel.requests.length = 0;
  await first.data("batch", { calls: EVERY_STEP });
  const after = state();
  await rig.data("revert");
  const steps = remote.editMessages();

  /** The project is as before or as planned, the next call says which if that was open, and revert works. */
  async function expectNothingLost(step: string, wasOpen: boolean) {
    const next = await rig.connect();
    const { text } = await next.call("get_tree");
    const landed = inIde(rig, "GVL") === undefined;
    expect(state(), step).toEqual(landed ? after : before);
    if (wasOpen)
      expect(text, step).toContain(`batch was interrupted. ${landed ? "All" : "Nothing"} of it is in the project.`);
    await next.data("revert");
    expect(state(), step).toEqual(before);
    await next.close();
    return landed;
  }
  return { ...remote, connect, rig, steps, expectNothingLost };
}

test("a tunnel that breaks at any message of an edit loses nothing", async () => {
  const { tunnel, connect, steps, expectNothingLost } = await rehearse();
  const outcomes = new Set();
  for (const { op, skip } of steps) {
    for (const on of ["request", "reply"] as const) {
      const server = await connect();
      // Closing the server spares the test its wait for the tunnel.
      const broken = tunnel.at(op, on, "down", skip).then(() => server.session.close());
      const { text } = await server.call("batch", { calls: EVERY_STEP });
      await broken;
      tunnel.up();
      const landed = await expectNothingLost(`${op} ${skip} ${on}`, op === "edit.apply");
      if (landed) expect(text).toMatch(/edits applied|outcome_unknown|has been applied/);
      outcomes.add(landed);
    }
  }
  expect(outcomes.size).toBe(2);
});

test("an edit whose reply is lost happens once, and is reported as done", async () => {
  const rig = await startLine();
  const { tunnel, server } = await behindTunnel(rig);
  tunnel.at("edit.apply", "reply", "cut");
  expect(await server.text("set_pou", { path: "PRG_Main", replace: [{ old: "+ 1", new: "+ 1 + 1" }] })).toContain(
    "Wrote",
  );
  expect(inIde(rig, "PRG_Main").implementation).toContain("nCycles + 1 + 1;");
});

test("a server that is killed before, during or after the edit loses nothing", async () => {
  const { rig, tunnel, runUntilKilled, expectNothingLost } = await rehearse();
  const moments = {
    "while it keeps the old state": (kill) => tunnel.at("tree.export_native", "reply", kill),
    "as it sends the edit": (kill) => tunnel.at("edit.apply", "request", kill),
    "in the middle of the edit": (kill) => {
      const stop = rig.virtual.intercept("move", () => kill().then(stop));
    },
    "before it hears the outcome": (kill) => tunnel.at("edit.apply", "reply", kill),
  };
  for (const [moment, arm] of Object.entries(moments)) {
    await command(rig).run("get_pou", { path: ["FB_Valve", "PRG_Lamp", "GVL"], members: true });
    await runUntilKilled(["batch", "--calls", JSON.stringify(EVERY_STEP)], arm, moment);
    await expectNothingLost(moment, !moment.includes("old state"));
  }
});

test("after the bridge has restarted too, the next call finds out from the project itself", async () => {
  const { rig, tunnel, connect, expectNothingLost } = await rehearse();
  for (const on of ["request", "reply"] as const) {
    const server = await connect();
    tunnel.at("edit.apply", on, "down").then(() => server.session.close());
    expect(await server.text("batch", { calls: EVERY_STEP })).toContain("outcome_unknown");
    await server.close();
    tunnel.up();
    await rig.virtual.runScript();
    expect(await expectNothingLost(on, true)).toBe(on === "reply");
  }
});

test("a rename happens whole or not at all, wherever the tunnel is cut", async () => {
  const rig = await startLine();
  const { tunnel, server } = await behindTunnel(rig);
  const before = stateOf(rig);
  for (const op of ["tree.read", "tree.export_native", "edit.apply"]) {
    for (const on of ["request", "reply"] as const) {
      const cut = tunnel.at(op, on, "cut");
      const { isError } = await server.call("rename", { name: "GVL.xRun", to: "xGoing" });
      await cut;
      const renamed = ["GVL", "PRG_Main", "PRG_Lamp"].map((path) =>
        JSON.stringify(inIde(rig, path)).includes("xGoing"),
      );
      expect(renamed, `${op} ${on}`).toEqual(Array(3).fill(!isError));
      await server.data("revert");
      expect(stateOf(rig), `${op} ${on}`).toEqual(before);
    }
  }
});

test("a rename whose server is killed happens whole or not at all, and the next call says which", async () => {
  const rig = await startLine();
  const { tunnel, runUntilKilled } = await behindTunnel(rig);
  const before = stateOf(rig);
  for (const on of ["request", "reply"] as const) {
    await runUntilKilled(["rename", "GVL.xRun", "--to", "xGoing"], (kill) => tunnel.at("edit.apply", on, kill), on);
    const { text } = await rig.call("get_tree");
    const renamed = ["GVL", "PRG_Main", "PRG_Lamp"].map((path) => JSON.stringify(inIde(rig, path)).includes("xGoing"));
    expect(renamed, on).toEqual(Array(3).fill(text.includes("All of it")));
    expect(text, on).toContain("rename was interrupted.");
    await rig.data("revert");
    expect(stateOf(rig), on).toEqual(before);
  }
});

test("an engineer's change between our read and our write wins", async () => {
  const rig = await startLine();
  const { tunnel, server } = await behindTunnel(rig);
  const calls = ["FB_Valve.Start", "Stop"].map((path) => call("set_pou", { path, implementation: "// ours" }));
  tunnel.at("edit.apply", "request", () => rig.engineer.edit("Stop", { implementation: "// theirs" }));
  await expect(server.data("batch", { calls })).rejects.toMatchObject({ code: "changed" });
  expect([inIde(rig, "FB_Valve/Start").implementation, inIde(rig, "Stop").implementation]).toEqual([
    "xOpen := TRUE;",
    "// theirs",
  ]);
});

test("an edit that was reported as not applied is not applied when it arrives after all", async () => {
  const rig = await startLine();
  const { tunnel, server } = await behindTunnel(rig);
  let told = "";
  tunnel.at("edit.apply", "request", async () => {
    const { epoch } = await rig.ide.call("tree.read", {});
    const [file] = readdirSync(join(projectFolder(rig.home, rig.projectPath), "pending"));
    told = (await rig.ide.call("edit.outcome", { edit: basename(file, ".json"), epoch })).state;
  });
  expect(await server.text("set_pou", { path: "Stop", implementation: "// late" })).toContain("(duplicate_id)");
  expect([told, inIde(rig, "Stop").implementation]).toEqual(["not_applied", "xWanted := FALSE;"]);
});

test("a bridge that restarts between two reads of one call hides no object", async () => {
  const rig = await startLine();
  const send = IdeClient.prototype.call;
  let readsLeft = 0;
  vi.spyOn(IdeClient.prototype, "call").mockImplementation(async function (op, ...rest) {
    if (op === "tree.read" && --readsLeft === 0) await rig.virtual.runScript();
    return send.call(this, op, ...rest);
  });
  let before = 0;
  do {
    readsLeft = ++before;
    expect(await rig.text("ladder_export", { paths: ["PRG_Lamp"] }), `read ${before}`).toContain("PROGRAM PRG_Lamp");
  } while (readsLeft <= 0);
  expect(before).toBeGreaterThan(2);
});
