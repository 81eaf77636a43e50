import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface Usage {
  megabytes: number;
  threads: number;
  sockets: number;
  files: number;
  /** Of the bridge alone: see `liveBlocks`. */
  blocks?: number;
}

export interface Member {
  pid: number;
  /** Tells it from a later process with the same number. */
  born: string;
}

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const proc = (pid: number, file: string) => unlessGone(() => readFileSync(`/proc/${pid}/${file}`, "utf8")) ?? "";

/** Undefined once the process has ended. */
function birthOf(pid: number): string | undefined {
  const fields = proc(pid, "stat").split(") ").at(-1)!.split(" ");
  return fields[0] === "Z" ? undefined : fields[19];
}

export const isAlive = ({ pid, born }: Member) => birthOf(pid) === born;
export const commandOf = ({ pid }: Member) => proc(pid, "cmdline").replaceAll("\0", " ").trim();

export function childrenOf(pid: number): number[] {
  return proc(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);
}

export function usageOf({ pid }: Member): Usage | undefined {
  const status = proc(pid, "status");
  const field = (name: string) => Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(status)?.[1]);
  const open = unlessGone(() => readdirSync(`/proc/${pid}/fd`));
  if (!open || !field("VmRSS")) return undefined;
  const sockets = open.filter((fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`))?.startsWith("socket:"));
  return {
    megabytes: Math.round(field("VmRSS") / 1024),
    threads: field("Threads"),
    sockets: sockets.length,
    files: open.length - sockets.length,
  };
}

/** The processes that the soak has started, and those that they have started. No other ever gets a signal. */
export class Family {
  private members: Member[] = [];

  adopt(pid: number): Member {
    const known = this.members.find((member) => member.pid === pid && isAlive(member));
    if (known) return known;
    const member = { pid, born: birthOf(pid) ?? "" };
    this.members.push(member);
    return member;
  }

  /** A hub outlives the server that starts it, so this has to be called before a server ends. */
  living(): Member[] {
    this.members = this.members.filter(isAlive);
    for (const { pid } of this.members) for (const child of childrenOf(pid)) this.adopt(child);
    return this.members.filter(isAlive);
  }

  signal(member: Member, signal: NodeJS.Signals): void {
    if (!isAlive(member)) return;
    if (signal === "SIGKILL") {
      this.signal(member, "SIGSTOP");
      this.living();
    }
    unlessGone(() => process.kill(member.pid, signal));
  }
}
