import type { Socket } from "node:net";
import { createInterface } from "node:readline";

/** JSON lines in plain ASCII, which every interpreter reads alike. */
export class Channel {
  onMessage: (message: unknown) => void = () => {};

  constructor(private readonly socket: Socket) {
    socket.setNoDelay(true);
    const lines = createInterface({ input: socket });
    lines.on("line", (line) => this.onMessage(JSON.parse(line)));
    lines.on("error", () => socket.destroy()); // The process's exit reports it.
  }

  send(message: unknown): void {
    const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    this.socket.write(`${JSON.stringify(message).replace(/[\u0080-\uffff]/g, escaped)}\n`, "latin1");
  }
}
