import { readFileSync } from "node:fs";
import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { packagePath } from "../package.ts";

/** Derived from the tool records when the package is bundled, so that the server starts without loading them. */
export const LISTING_FILE = "dist/tools.json";

/** With `clientConfirms` the bridge shows no window, so the client has to ask before whatever may actuate. */
export function listTools(clientConfirms: boolean): ListedTool[] {
  const tools: ListedTool[] = JSON.parse(readFileSync(packagePath(LISTING_FILE), "utf8"));
  const _meta = { "anthropic/requiresUserInteraction": true };
  return tools.map((tool) => (clientConfirms && tool.annotations?.destructiveHint ? { ...tool, _meta } : tool));
}
