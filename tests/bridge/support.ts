import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { authenticate } from "../../server/ide/handshake.ts";
import { type Rig, type RigOptions, startRig } from "../support/rig.ts";
import { eventually } from "../support/waiting.ts";

export const FILES = {
  "E_Mode.st": "TYPE E_Mode : (OFF := 0, MANUAL := 1, AUTO := 5); END_TYPE\n",
  "GVL.st": `VAR_GLOBAL
  bEnable : BOOL;
  nSpeed : INT := 10;
  nPercent : INT(0..100);
  rSetpoint : REAL := 40.0;
  rGain : REAL := 1.0;
  liBig : LINT := -9007199254740993;
  uliBig : ULINT;
  tDelay : TIME := T#1S;
  sName : STRING(8) := 'old';
  wsName : WSTRING;
  eMode : E_Mode;
  anTable : ARRAY[1..1000] OF INT;
  udiCycles : UDINT;
  nHeld : INT;
END_VAR
`,
  "PRG_Main.st": "PROGRAM PRG_Main\nVAR\nEND_VAR\nGVL.udiCycles := GVL.udiCycles + 1;\nGVL.nHeld := 7;\nEND_PROGRAM\n",
};

/** A small running machine, with the engineer logged in. */
export function startMachine(options: RigOptions = {}): Promise<Rig> {
  return startRig({ files: FILES, loggedIn: true, ...options });
}

export async function openSocket(port: number): Promise<Socket> {
  const socket = connect({ host: "127.0.0.1", port, noDelay: true });
  socket.on("error", () => {});
  onTestFinished(() => void socket.destroy());
  await once(socket, "connect");
  return socket;
}

/** Speaks the wire protocol itself, so it can send what our client never would. */
export async function openRawClient(rig: Rig) {
  const socket = await openSocket(rig.virtual.port);
  await authenticate(socket, rig.virtual.token, 60_000);
  const replies: any[] = [];
  createInterface({ input: socket })
    .on("line", (line) => replies.push(JSON.parse(line)))
    .on("error", () => {});
  const send = (id: string, op: string, args: object = {}, extra: object = {}) =>
    socket.write(`${JSON.stringify({ id, op, args, project: rig.projectPath, ...extra })}\n`);
  const reply = (id: string | null) =>
    eventually(() => {
      const index = replies.findIndex((line) => line.id === id && !("progress" in line));
      if (index < 0) throw new Error(`No reply to ${id} yet.`);
      return replies.splice(index, 1)[0];
    });
  const ask = (id: string, op: string, args?: object, extra?: object) => {
    send(id, op, args, extra);
    return reply(id);
  };
  return { socket, send, reply, ask };
}

/** Holds the UI thread in the next scripting call of that name, until `release`. */
export function holdAt(rig: Rig, member: string) {
  let release = () => {};
  const reached = new Promise<void>((resolve) => {
    const remove = rig.virtual.intercept(member, () => {
      remove();
      resolve();
      return new Promise<void>((proceed) => {
        release = proceed;
      });
    });
  });
  return { reached, release: () => release() };
}

export async function auditOf(rig: Rig) {
  return (await rig.ide.call("audit.read", { cursor: 0 })).entries;
}
