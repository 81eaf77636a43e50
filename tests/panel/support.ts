import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { onTestFinished } from "vitest";
import { createMcpServer } from "../../server/mcp/server.ts";
import { startPanel } from "../../server/panel/server.ts";
import type { Session } from "../../server/tools/session.ts";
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

export const APP_TYPE = "text/html;profile=mcp-app";

/** An MCP client that renders MCP Apps. */
export async function appHost(session: Session): Promise<Client> {
  const capabilities = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [APP_TYPE] } } };
  const client = new Client({ name: "host", version: "1" }, { capabilities });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([createMcpServer(session).connect(far), client.connect(near)]);
  onTestFinished(() => client.close());
  return client;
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
