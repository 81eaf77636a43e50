import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Session, type SessionOptions } from "../tools/session.ts";
import { createMcpServer } from "./server.ts";

/** Above the wire's 16 MiB, so that a request which is too large gets an error. The SDK hangs up beyond its limit. */
const MAX_MESSAGE_BYTES = 32 * 2 ** 20;

/** Serves MCP on stdio until the client goes away. */
export async function serve(options: SessionOptions): Promise<void> {
  // An open connection to the bridge would keep the process alive.
  process.stdin.once("end", () => process.exit(0));
  process.stdout.once("error", () => process.exit(0));
  const server = createMcpServer(new Session(options));
  server.onerror = (error) => console.error(`ctrlx-mcp: ${error.message}`);
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }));
}
