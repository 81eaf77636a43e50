import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Session, type SessionOptions } from "../tools/session.ts";
import { createMcpServer } from "./server.ts";

/** Serves MCP on stdio until the client goes away. */
export async function serve(options: SessionOptions): Promise<void> {
  // An open connection to the bridge would keep the process alive.
  process.stdin.once("end", () => process.exit(0));
  process.stdout.once("error", () => process.exit(0));
  await createMcpServer(new Session(options)).connect(new StdioServerTransport());
}
