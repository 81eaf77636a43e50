import type { Socket } from "node:net";
import type { Duplex } from "node:stream";

/** Joins a socket to an SSH channel until either ends. */
export function splice(socket: Socket, channel: Duplex): void {
  socket.pipe(channel).pipe(socket);
  channel.on("error", () => socket.destroy()).on("close", () => socket.destroySoon());
  socket.on("error", () => {}); // "close" follows.
  // A channel that nobody reads never finishes closing.
  socket.on("close", () => channel.unpipe(socket).resume().destroy());
}
