import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { Session, type SessionOptions } from "../tools/session.ts";
import { wholeLines } from "./requests.ts";
import { createMcpServer } from "./server.ts";

/** Above the wire's 16 MiB, so that escaping alone does not keep a request from its tool. */
const MAX_REQUEST_BYTES = 32 * 2 ** 20;
const TOO_LARGE = {
  code: ErrorCode.InvalidRequest,
  message: "Error (too_large): The request is larger than 32 MiB and did not run. Send it in parts, or name a file.",
};

/** Serves MCP on stdio until the client goes away. */
export async function serve(options: SessionOptions): Promise<void> {
  const requests = wholeLines(MAX_REQUEST_BYTES, (id) => void transport.send({ jsonrpc: "2.0", id, error: TOO_LARGE }));
  const transport = new StdioServerTransport(requests, process.stdout, { maxBufferSize: MAX_REQUEST_BYTES });
  // An open connection to the bridge would keep the process alive.
  const leave = () => process.exit(0);
  process.stdin.once("end", leave).once("error", leave).pipe(requests);
  process.stdout.once("error", leave);
  const server = createMcpServer(new Session(options));
  server.onerror = (error) => console.error(`ctrlx-mcp: ${error.message}`);
  await server.connect(transport);
}
