import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { packagePath } from "../../server/package.ts";
import { startFaultyTunnel } from "../support/faulty-tunnel.ts";
import { call, EVERY_STEP, inIde, startLine, stateOf } from "./line.ts";

/** A line behind a tunnel that can fail, with the states before and after the batch, and the batch's messages. */
async function rehearse() {
  const rig = await startLine();
  const tunnel = await startFaultyTunnel(rig.virtual.port);
  const port = { CTRLX_MCP_PORT: String(tunnel.port) };
  const state = () => stateOf(rig, { ids: false });
  const before = state();
  await rig.data("checkpoint");
  await (await rig.connect(port)).data("batch", { calls: EVERY_STEP });
  const after = state();
  await rig.data("revert");
  const ops = tunnel.requests.map(({ op }) => op).filter((op) => /^(tree|edit)\./.test(op));
  const steps = ops.map((op, at) => ({ op, skip: ops.slice(0, at).filter((other) => other === op).length }));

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
  return { rig, tunnel, port, steps, expectNothingLost };
}

test("a tunnel that breaks at any message of an edit loses nothing", async () => {
  const { rig, tunnel, port, steps, expectNothingLost } = await rehearse();
  const outcomes = new Set();
  for (const { op, skip } of steps) {
    for (const on of ["request", "reply"] as const) {
      const server = await rig.connect(port);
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
  const tunnel = await startFaultyTunnel(rig.virtual.port);
  const server = await rig.connect({ CTRLX_MCP_PORT: String(tunnel.port) });
  tunnel.at("edit.apply", "reply", "cut");
  expect(
    (await server.call("set_pou", { path: "PRG_Main", replace: [{ old: "+ 1", new: "+ 1 + 1" }] })).text,
  ).toContain("Wrote");
  expect(inIde(rig, "PRG_Main").implementation).toContain("nCycles + 1 + 1;");
});

test("a server that is killed before, during or after the edit loses nothing", async () => {
  const { rig, tunnel, port, expectNothingLost } = await rehearse();
  const moments = {
    "while it keeps the old state": (kill) => tunnel.at("tree.export_native", "reply", kill),
    "as it sends the edit": (kill) => tunnel.at("edit.apply", "request", kill),
    "in the middle of the edit": (kill) => {
      const stop = rig.virtual.intercept("move", () => kill().then(stop));
    },
    "before it hears the outcome": (kill) => tunnel.at("edit.apply", "reply", kill),
  };
  for (const [moment, arm] of Object.entries(moments)) {
    const args = [packagePath("dist/main.js"), "batch", "--calls", JSON.stringify(EVERY_STEP)];
    const server = spawn(process.execPath, args, { env: { ...rig.env, ...port }, stdio: "ignore" });
    const ended = once(server, "exit");
    arm(async () => server.kill("SIGKILL") && ended);
    expect((await ended)[1], moment).toBe("SIGKILL");
    await expectNothingLost(moment, !moment.includes("old state"));
  }
});

test("after the bridge has restarted too, the next call finds out from the project itself", async () => {
  const { rig, tunnel, port, expectNothingLost } = await rehearse();
  for (const on of ["request", "reply"] as const) {
    const server = await rig.connect(port);
    tunnel.at("edit.apply", on, "down").then(() => server.session.close());
    expect((await server.call("batch", { calls: EVERY_STEP })).text).toContain("outcome_unknown");
    await server.close();
    tunnel.up();
    await rig.virtual.runScript();
    expect(await expectNothingLost(on, true)).toBe(on === "reply");
  }
});

test("a rename happens whole or not at all, wherever the tunnel is cut", async () => {
  const rig = await startLine();
  const tunnel = await startFaultyTunnel(rig.virtual.port);
  const server = await rig.connect({ CTRLX_MCP_PORT: String(tunnel.port) });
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
  const tunnel = await startFaultyTunnel(rig.virtual.port);
  const before = stateOf(rig);
  for (const on of ["request", "reply"] as const) {
    const args = [packagePath("dist/main.js"), "rename", "GVL.xRun", "--to", "xGoing"];
    const env = { ...rig.env, CTRLX_MCP_PORT: String(tunnel.port) };
    const server = spawn(process.execPath, args, { env, stdio: "ignore" });
    const ended = once(server, "exit");
    tunnel.at("edit.apply", on, async () => server.kill("SIGKILL") && ended);
    expect((await ended)[1]).toBe("SIGKILL");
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
  const tunnel = await startFaultyTunnel(rig.virtual.port);
  const server = await rig.connect({ CTRLX_MCP_PORT: String(tunnel.port) });
  const calls = ["FB_Valve.Start", "Stop"].map((path) => call("set_pou", { path, implementation: "// ours" }));
  tunnel.at("edit.apply", "request", () => rig.engineer.edit("Stop", { implementation: "// theirs" }));
  await expect(server.data("batch", { calls })).rejects.toMatchObject({ code: "changed" });
  expect([inIde(rig, "FB_Valve/Start").implementation, inIde(rig, "Stop").implementation]).toEqual([
    "xOpen := TRUE;",
    "// theirs",
  ]);
});
