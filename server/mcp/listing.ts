import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { inputSchema } from "../tools/arguments.ts";
import { actuates, type Tool } from "../tools/tool.ts";

/** With `clientConfirms` the bridge shows no window, so the client has to ask before each actuation. */
export function listTool(tool: Tool, clientConfirms: boolean): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchema(tool) as ListedTool["inputSchema"],
    annotations: { readOnlyHint: tool.effect === "read", destructiveHint: actuates(tool) },
    ...(clientConfirms && actuates(tool) && { _meta: { "anthropic/requiresUserInteraction": true } }),
  };
}
