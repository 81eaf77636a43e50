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
    call(op, args = {}) {
      const { socket, ask } = dial(port);
      return ask({ token, op, args }).finally(() => socket.end());
    },
  };
}

/** The old bridge over one kept connection, a call at a time. */
export function keptClient(port: number, token: string): Baseline {
  const { socket, ask } = dial(port);
  socket.unref();
  return { call: (op, args = {}) => ask({ token, op, args, keep: true }) };
}

function dial(port: number) {
  let waiting: { resolve(result: never): void; reject(error: Error): void } | undefined;
  const socket = connect({ host: "127.0.0.1", port, noDelay: true });
  socket.on("close", () => waiting?.reject(new Error("The baseline hung up.")));
  createInterface({ input: socket })
    .on("error", (error) => waiting?.reject(error))
    .on("line", (line) => {
      const { result, error } = JSON.parse(line);
      if (error) waiting?.reject(new Error(`The baseline failed: ${error}`));
      else waiting?.resolve(result as never);
    });
  const ask = (request: object) =>
    new Promise<never>((resolve, reject) => {
      waiting = { resolve, reject };
      socket.write(`${JSON.stringify(request)}\n`);
    });
  return { socket, ask };
}
