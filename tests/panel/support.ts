import { onTestFinished } from "vitest";
import { startPanel } from "../../server/panel/server.ts";
import { type RigOptions, startRig } from "../support/rig.ts";

/** Calls the panel as its page does. Throws a refusal. */
export function caller(address: string) {
  const { origin, pathname, hash } = new URL(address);
  return async (call: string, args = {}, key = hash.slice(1)): Promise<any> => {
    const body = JSON.stringify({ call, args, key });
    const response = await fetch(`${origin}${pathname}call`, { method: "POST", headers: { origin }, body });
    const { result, error }: any = await response.json();
    if (error) throw Object.assign(new Error(error.message), error);
    return result;
  };
}

/** The rig is the agent, and `ask` is the engineer's unlocked page. */
export async function startReview(options: RigOptions = {}) {
  const rig = await startRig({ clock: "manual", ...options });
  const open = async () => {
    const session = rig.session.sibling();
    const panel = await startPanel(session);
    onTestFinished(() => {
      panel.close();
      session.close();
    });
    return panel;
  };
  const panel = await open();
  const ask = caller(panel.unlockedAddress);
  const pending = async () => (await ask("overview")).changes;
  return {
    ...{ rig, panel, ask, open, pending },
    names: async () => (await pending()).map(({ change, name }) => `${change} ${name}`),
    /** Accepts or reverts the named changes, or all. */
    async decide(call: string, ...names: string[]) {
      const chosen = (await pending()).filter(({ name }) => names.length === 0 || names.includes(name));
      return ask(call, { changes: chosen.map(({ id, revision }) => ({ id, revision })) });
    },
    idOf: async (name: string) => (await ask("overview")).nodes.find((node) => node.name === name).id,
    code: async (path: string) => (await rig.data("get_pou", { path })).objects[0].implementation,
  };
}
