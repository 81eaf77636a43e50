// The review panel as an MCP App, for clients that render those.
import { readFile } from "node:fs/promises";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  type CallToolResult,
  type Tool as ListedTool,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { packagePath } from "../package.ts";
import type { Desk } from "../tools/review/desk.ts";
import type { Session } from "../tools/session.ts";

const RESOURCE = { uri: "ui://ctrlx-mcp/panel.html", mimeType: "text/html;profile=mcp-app" };
const RESOURCE_NOT_FOUND = -32002;

/** The client keeps it from the model. One that does not still gives a model no reviewer's key. */
const PANEL_CALL: ListedTool = {
  name: "panel_call",
  description: "Carries the requests of the review panel's page.",
  inputSchema: {
    type: "object",
    properties: { call: { type: "string" }, args: { type: "object" }, key: { type: "string" } },
    required: ["call"],
  },
  _meta: { ui: { visibility: ["app"] } },
};

export class PanelApp {
  private desk?: Promise<Desk>;

  constructor(
    private readonly server: Server,
    private readonly session: Session,
  ) {
    server.setRequestHandler(ListResourcesRequestSchema, () => ({
      resources: this.isRendered ? [{ ...RESOURCE, name: "Review panel" }] : [],
    }));
    server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
    server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
      if (uri !== RESOURCE.uri) throw new McpError(RESOURCE_NOT_FOUND, `There is no resource ${uri}.`);
      const text = await readFile(packagePath("dist/panel.html"), "utf8");
      return { contents: [{ ...RESOURCE, text, _meta: { ui: { prefersBorder: true } } }] };
    });
  }

  private get isRendered(): boolean {
    const ui: { mimeTypes?: unknown } | undefined =
      this.server.getClientCapabilities()?.extensions?.["io.modelcontextprotocol/ui"];
    return Array.isArray(ui?.mimeTypes) && ui.mimeTypes.includes(RESOURCE.mimeType);
  }

  /** Adds the page and its one tool, and keeps the page from all other tools. */
  extend(tools: ListedTool[]): ListedTool[] {
    const linked = (tool: ListedTool, ui: object) => ({ ...tool, _meta: { ...tool._meta, ui } });
    const isOpener = ({ name }: ListedTool) => name === "open_panel";
    const page = { resourceUri: RESOURCE.uri };
    if (!this.isRendered) return tools.map((tool) => (isOpener(tool) ? linked(tool, page) : tool));
    return [...tools.map((tool) => linked(tool, { ...(isOpener(tool) && page), visibility: ["model"] })), PANEL_CALL];
  }

  serves(tool: string): boolean {
    return tool === PANEL_CALL.name && this.isRendered;
  }

  async call(request: unknown, signal: AbortSignal): Promise<CallToolResult> {
    this.desk ??= import("../tools/review/desk.ts").then(({ Desk }) => {
      const session = this.session.sibling();
      this.server.onclose = () => session.close();
      return new Desk(session);
    });
    return { content: [], structuredContent: await (await this.desk).answer(request, signal) };
  }
}
