import { onTestFinished } from "vitest";
import { Session } from "../../server/tools/session.ts";
import { addDevice } from "../config/support.ts";
import { type Rig, startRig, windowOff } from "../support/rig.ts";

const FIRST = Number(process.env.CTRLX_MCP_FUZZ_SEED ?? 1);

export const seeds = (usual: number) =>
  Array.from({ length: Number(process.env.CTRLX_MCP_RUNS ?? usual) }, (_, index) => FIRST + index);

export async function startPlant(files: Record<string, string>, seed: number): Promise<Rig> {
  const rig = await startRig({ files, clock: "manual", quirks: { findMindsCase: seed % 2 === 0 }, ...windowOff() });
  await rig.data("batch", { calls: [addDevice("Bus", "ethercat master"), addDevice("In", "DI16", "Bus")] });
  return rig;
}

/** As one command: it knows only what is in the state folder. */
export function command({ env, cwd }: Rig, home = env.CTRLX_MCP_HOME): Session {
  const session = new Session({ env: { ...env, CTRLX_MCP_HOME: home }, cwd, oneShot: true });
  onTestFinished(() => session.close());
  return session;
}
