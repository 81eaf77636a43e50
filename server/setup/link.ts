// What the faces may know of the pairing, without loading ssh2.
export { stopHub } from "../tunnel/hub-socket.ts";
export { confirmsInClient } from "../tunnel/pairing.ts";
