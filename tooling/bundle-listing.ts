import { writeFile } from "node:fs/promises";
import type { ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import { LISTING_FILE } from "../server/mcp/listing.ts";
import { inputSchema } from "../server/tools/arguments.ts";
import { tools } from "../server/tools/index.ts";
import { actuates, type Tool } from "../server/tools/tool.ts";

/** In MCP, "not destructive" means that a tool only adds. Edits overwrite and delete, so they keep the default. */
function hintsOf(tool: Tool): ToolAnnotations {
  return { readOnlyHint: tool.effect === "read" && !tool.writesFiles, openWorldHint: actuates(tool) };
}

/** Writes the answer to `tools/list`. */
export async function bundleListing(): Promise<void> {
  const listed = tools.map((tool) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchema(tool),
    annotations: hintsOf(tool),
    ...(actuates(tool) && { _meta: { "anthropic/requiresUserInteraction": true } }),
  }));
  await writeFile(LISTING_FILE, JSON.stringify(listed));
}
