import { Failure, messageOf } from "../../common/failure.ts";
import type { Channel } from "./channel.ts";
import { reflectedType } from "./reflection.ts";
import { Callback, Literal, missing, Remote, ScriptError, Tuple } from "./values.ts";

type Request = [
  verb: "get" | "set" | "call",
  handle: number,
  member: string,
  args: unknown[],
  keywords: Record<string, unknown> | null,
  released: number[],
];
type Outcome = ["return" | "raise", unknown];
type Method = ((...args: unknown[]) => unknown) & { parameters?: string[] };
export type Hook = (args: unknown[]) => unknown;

/** Serves the Python proxy. Calls and callbacks nest strictly, since all run on the one UI thread. */
export class Dispatcher {
  /** The Python object that runs scripts and shows dialogs. */
  readonly host = this.callback(0);
  readonly hooks = new Set<{ member: string; hook: Hook }>();
  private channel?: Channel;
  private readonly handles = new Map<number, Remote>();
  private nextHandle = 1;
  private readonly shapes = new Map<string, number>();
  private readonly sent = new WeakMap<Remote, { shape: number; identity: string | number }>();
  private readonly waiting: ((outcome: Outcome) => void)[] = [];

  serve(channel: Channel, engine: Remote): void {
    this.channel = channel;
    this.handles.set(0, engine);
    channel.onMessage = (message) => {
      const [verb] = message as Request | Outcome;
      if (verb === "return" || verb === "raise") this.waiting.pop()?.(message as Outcome);
      else void this.answer(message as Request).then((reply) => channel.send(reply));
    };
  }

  private async answer([verb, handle, member, given, named, released]: Request): Promise<unknown[]> {
    try {
      const target = this.handles.get(handle) as Remote;
      const args = this.decode(given) as unknown[];
      for (const old of released) this.handles.delete(old);
      for (const entry of this.hooks) if (entry.member === member) await runHook(entry.hook, args);
      target.traits.check?.();
      if (member === "GetType") return ["value", this.encode(reflectedType(target))];
      const descriptor = target.members.get(member);
      if (!descriptor) throw missing(target.name, member);
      if (verb === "get") return ["value", this.encode(descriptor.get ? descriptor.get() : descriptor.value)];
      if (verb === "call") return ["value", this.encode(await this.call(descriptor.value, member, args, named))];
      if (!descriptor.set) throw new ScriptError(`can't assign to read-only property ${member}`, "AttributeError");
      descriptor.set(args[0]);
      return ["value", null];
    } catch (error) {
      if (error instanceof ScriptError) return ["error", error.kind, error.message, error.members];
      const expected = error instanceof Failure || (error instanceof Error && "syscall" in error);
      if (expected) return ["error", error instanceof Failure ? "Exception" : "IOError", error.message, {}];
      return ["error", "Exception", `Fault in the virtual IDE: ${error instanceof Error ? error.stack : error}`, {}];
    }
  }

  private call(method: Method, name: string, args: unknown[], named: Request[4]): unknown {
    for (const [keyword, value] of Object.entries(named ?? {})) {
      const index = method.parameters?.indexOf(keyword) ?? -1;
      if (index < 0) throw new ScriptError(`${name}() got an unexpected keyword argument '${keyword}'`, "TypeError");
      args[index] = this.decode(value);
    }
    if (args.length < method.length)
      throw new ScriptError(`${name}() takes at least ${method.length} arguments (${args.length} given)`, "TypeError");
    return method(...args);
  }

  private callback(index: number): Callback {
    return new Callback(async (member, args) => {
      const [how, value] = await new Promise<Outcome>((resolve) => {
        this.waiting.push(resolve);
        this.channel?.send(["callback", index, member, this.encode(args)]);
      });
      if (how === "raise") throw new ScriptError(String(value));
      return this.decode(value);
    });
  }

  private decode(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.decode(item));
    if ("object" in value) return this.handles.get(Number(value.object));
    if ("callback" in value) return this.callback(Number(value.callback));
    return new Literal(value as Record<string, unknown>);
  }

  private encode(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value ?? null;
    if (value instanceof Remote) return this.encodeRemote(value);
    if (value instanceof Literal) return value.wire;
    if (value instanceof Tuple) return { tuple: this.encode(value.items) };
    return (value as unknown[]).map((item) => this.encode(item));
  }

  /** Each proxy gets a handle of its own, which it releases when it is collected. */
  private encodeRemote(remote: Remote): object {
    const object = this.nextHandle++;
    this.handles.set(object, remote);
    const { identity = object, shared = {}, fixed } = remote.traits;
    let known = this.sent.get(remote);
    let definition: object | undefined;
    if (!known) {
      const methods = [...remote.members].filter(([, { value }]) => typeof value === "function").map(([key]) => key);
      const shape = { name: remote.name, methods, shared };
      const key = JSON.stringify(shape);
      if (!this.shapes.has(key)) {
        this.shapes.set(key, this.shapes.size);
        definition = shape;
      }
      known = { shape: this.shapes.get(key) as number, identity };
      this.sent.set(remote, known);
    }
    const constants = fixed && Object.entries(fixed).map(([key, value]) => [key, this.encode(value)]);
    return { object, ...known, ...definition, fixed: constants && Object.fromEntries(constants) };
  }
}

async function runHook(hook: Hook, args: unknown[]): Promise<void> {
  try {
    await hook(args);
  } catch (error) {
    throw new ScriptError(messageOf(error));
  }
}
