import { connect } from "node:net";
import { createInterface } from "node:readline";

/**
 * The client of the design that we replace. `op` is any reading operation of the bridge, or one of the old
 * `get_tree` (every path) and `get_pou` (`{ path }`, giving declaration and implementation).
 */
export interface Baseline {
  call<Result = unknown>(op: string, args?: object): Promise<Result>;
}

export function oldClient(port: number, token: string): Baseline {
  return {
    call: (op, args = {}) =>
      new Promise((resolve, reject) => {
        const socket = connect({ host: "127.0.0.1", port, noDelay: true });
        socket.write(`${JSON.stringify({ token, op, args })}\n`);
        socket.on("close", () => reject(new Error("The baseline hung up.")));
        createInterface({ input: socket })
          .on("error", reject)
          .on("line", (line) => {
            const { result, error } = JSON.parse(line);
            if (error) reject(new Error(`The baseline's ${op} failed: ${error}`));
            else resolve(result);
            socket.end();
          });
      }),
  };
}
