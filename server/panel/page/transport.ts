import type { Answer, Request } from "../../tools/review/api.ts";

export type Theme = "light" | "dark";

export interface Transport {
  send(request: Request, signal?: AbortSignal): Promise<Answer>;
  /** Present where the page sits inside a conversation, and the client can give it the whole window. */
  expand?(): void;
}

export function overHttp(): Transport {
  const address = `/${location.pathname.split("/")[1]}/call`;
  return {
    async send(request, signal) {
      const response = await fetch(address, { method: "POST", body: JSON.stringify(request), signal });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
  };
}

interface HostContext {
  theme?: Theme;
  availableDisplayModes?: string[];
  containerDimensions?: { maxHeight?: number };
}

interface HostResult {
  hostContext?: HostContext;
  structuredContent?: Answer;
}

interface Message {
  jsonrpc?: string;
  id?: number;
  method?: string;
  params?: HostContext;
  result?: HostResult;
  error?: { message: string };
}

const INLINE_HEIGHT = 640;
const METHOD_NOT_FOUND = { code: -32601, message: "Method not found" };

/** As an MCP App: JSON-RPC with the client around the frame, which passes tool calls on to the server. */
export async function overHost(onTheme: (theme: Theme) => void): Promise<Transport> {
  const waiting = new Map<number | undefined, (reply: Message) => void>();
  const post = (message: object) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  let lastId = 0;
  const ask = (method: string, params: object) =>
    new Promise<HostResult>((resolve, reject) => {
      waiting.set(++lastId, ({ result = {}, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      post({ id: lastId, method, params });
    });

  addEventListener("message", ({ source, data }: MessageEvent<Message | undefined>) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params } = data;
    if (method === undefined) {
      waiting.get(id)?.(data);
      waiting.delete(id);
    } else if (id !== undefined) {
      post(["ping", "ui/resource-teardown"].includes(method) ? { id, result: {} } : { id, error: METHOD_NOT_FOUND });
    } else if (method === "ui/notifications/host-context-changed" && params?.theme) onTheme(params.theme);
  });

  const { hostContext = {} } = await ask("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: "ctrlx-mcp review panel", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
  });
  if (hostContext.theme) onTheme(hostContext.theme);
  post({ method: "ui/notifications/initialized", params: {} });
  const height = Math.min(INLINE_HEIGHT, hostContext.containerDimensions?.maxHeight ?? INLINE_HEIGHT);
  post({ method: "ui/notifications/size-changed", params: { height } });

  const expand = () => void ask("ui/request-display-mode", { mode: "fullscreen" }).catch(() => {});
  return {
    expand: hostContext.availableDisplayModes?.includes("fullscreen") ? expand : undefined,
    async send(request) {
      const { structuredContent } = await ask("tools/call", { name: "panel_call", arguments: request });
      if (!structuredContent) throw new Error("The client did not pass the request on.");
      return structuredContent;
    },
  };
}
