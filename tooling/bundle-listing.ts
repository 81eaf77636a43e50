import { writeFile } from "node:fs/promises";
import { LISTING_FILE } from "../server/mcp/listing.ts";
import { inputSchema } from "../server/tools/arguments.ts";
import { tools } from "../server/tools/index.ts";
import { actuates } from "../server/tools/tool.ts";

/** Writes the answer to `tools/list`. */
export async function bundleListing(): Promise<void> {
  const listed = tools.map((tool) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchema(tool),
    annotations: { readOnlyHint: tool.effect === "read", destructiveHint: actuates(tool) },
  }));
  await writeFile(LISTING_FILE, JSON.stringify(listed));
}
