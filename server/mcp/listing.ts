import { readFileSync } from "node:fs";
import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { packagePath } from "../package.ts";

/** Derived from the tool records when the package is bundled, so that the server starts without loading them. */
export const LISTING_FILE = "dist/tools.json";

/** A tool's `_meta` makes the client ask before it may actuate. That is needed only where the bridge shows no window. */
export function listTools(clientConfirms: boolean): ListedTool[] {
  const tools: ListedTool[] = JSON.parse(readFileSync(packagePath(LISTING_FILE), "utf8"));
  return clientConfirms ? tools : tools.map(({ _meta, ...tool }) => tool);
}
