import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { Failure } from "../../common/failure.ts";
import type { Environment } from "../../common/home.ts";
import { packagePath } from "../../package.ts";
import { Channel } from "./channel.ts";

export interface DesktopEvents {
  opened(id: number, window: { title: string; text: string; buttons: string[]; modal: boolean }): void;
  closed(id: number): void;
}

type DesktopMessage = [kind: "done" | "failed" | "opened" | "closed", id: number, value: never];

const REMEDY = "The virtual IDE needs Python 3 or 2.7. Install it, or name it in CTRLX_MCP_PYTHON.";

/** The Python process, and the requests that it carries out at its screen. */
export class HostProcess {
  events?: DesktopEvents;
  exited: Promise<void> = Promise.resolve();
  private desktop?: Channel;
  private ended?: Failure;
  private kill = (): unknown => undefined;
  private nextRequest = 0;
  private readonly pending = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();

  /** Resolves once the host has connected. `python` is a path, or a command with its arguments. */
  async start(python: string, cwd: string, env: Environment, onScripting: (channel: Channel) => void): Promise<void> {
    const secret = randomUUID();
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const [command = "", ...args] = existsSync(python) ? [python] : python.trim().split(/\s+/);
    const child = spawn(command, [...args, packagePath("server/virtual/host/main.py")], {
      stdio: ["ignore", "ignore", "pipe"],
      env: { ...env, CTRLX_VIRTUAL_HOST: JSON.stringify([(server.address() as AddressInfo).port, secret, cwd]) },
    });
    this.kill = () => child.kill("SIGKILL");
    let errors = "";
    child.stderr.setEncoding("utf8").on("data", (text) => {
      errors = (errors + text).slice(-4000);
    });
    child.on("error", (error) => {
      errors += error.message;
    });
    this.exited = new Promise((resolve) => child.on("close", () => resolve(this.end(python, errors))));

    const connected = new Promise<void>((resolve) => {
      server.on("connection", (socket) => {
        const channel = new Channel(socket);
        channel.onMessage = (greeting) => {
          if (greeting === `${secret} desktop`) this.attach(channel);
          else if (greeting === `${secret} scripting`) resolve(onScripting(channel));
          else return void socket.destroy();
          channel.send("welcome");
        };
      });
    });
    await Promise.race([connected, this.exited]);
    server.close();
    if (this.ended) throw this.ended;
  }

  request<Result = void>(verb: string, ...args: unknown[]): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      this.pending.set(++this.nextRequest, { resolve, reject });
      this.desktop?.send([this.nextRequest, verb, args]);
    });
  }

  async stop(): Promise<void> {
    this.kill();
    await this.exited;
  }

  private attach(channel: Channel): void {
    this.desktop = channel;
    channel.onMessage = (message) => {
      const [kind, id, value] = message as DesktopMessage;
      if (kind === "opened" || kind === "closed") return this.events?.[kind](id, value);
      if (kind === "done") this.pending.get(id)?.resolve(value);
      else this.pending.get(id)?.reject(new Error(value));
      this.pending.delete(id);
    };
  }

  private end(python: string, errors: string): void {
    const message = `The virtual IDE's process (${python}) has ended. ${errors}`.trim();
    this.ended = new Failure("virtual_ide_ended", message, REMEDY);
    for (const { reject } of this.pending.values()) reject(this.ended);
    this.pending.clear();
  }
}
