/** The Python exception that IronPython makes of the IDE's own. */
export type ErrorKind =
  "Exception" | "AttributeError" | "IndexError" | "IOError" | "KeyError" | "SystemError" | "TypeError" | "ValueError";

/** What a scripting call raises. */
export class ScriptError extends Error {
  constructor(
    message: string,
    readonly kind: ErrorKind = "Exception",
    readonly members: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** Raises what IronPython makes of an `ArgumentException`. */
export function refuse(message: string): never {
  throw new ScriptError(message, "ValueError");
}

/** A .NET value: a GUID, an enum or a number that is no Python `int`. */
export class Literal {
  constructor(readonly wire: Record<string, unknown>) {}
}

export class Tuple {
  constructor(readonly items: unknown[]) {}
}

/** A Python function or object that a script has passed in. */
export class Callback {
  constructor(readonly invoke: (member: string | null, args: unknown[]) => Promise<unknown>) {}

  call(...args: unknown[]): Promise<unknown> {
    return this.invoke(null, args);
  }

  method(name: string, ...args: unknown[]): Promise<unknown> {
    return this.invoke(name, args);
  }
}

export interface RemoteTraits {
  /** Objects with the same identity compare equal. */
  identity?: string;
  /** Properties that never change. They travel with the object, which saves a round trip each. */
  fixed?: Record<string, unknown>;
  /** The same, for plain values that many objects share. */
  shared?: Record<string, boolean>;
  /** Runs before each access; throws when the object can no longer be used. */
  check?(): void;
  /** What the object stands for, when a script passes it back. */
  subject?: unknown;
  /** What only reflection reaches. */
  hidden?: object;
  /** Stands for the other types of its assembly. */
  neighbours?: Remote[];
}

/** A scripting object. Its members are the getters, setters and methods of `parts`. */
export class Remote {
  readonly members = new Map<string, PropertyDescriptor>();

  constructor(
    readonly name: string,
    parts: object | object[],
    readonly traits: RemoteTraits = {},
  ) {
    for (const part of [parts].flat())
      for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(part)))
        this.members.set(key, descriptor);
  }
}

export const guid = (text: string): Literal => new Literal({ guid: text });
export const uint32 = (value: number): Literal => new Literal({ number: "UInt32", value });
export const int64 = (value: number): Literal => new Literal({ number: "Int64", value });

export function guidOf(value: unknown): string {
  if (value instanceof Literal && typeof value.wire.guid === "string") return value.wire.guid.toLowerCase();
  throw new ScriptError("expected Guid", "TypeError");
}

export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  throw new ScriptError(`expected str, got ${value === null ? "NoneType" : typeof value}`, "TypeError");
}

export function integerOf(value: unknown): number {
  if (typeof value === "number" && Number.isInteger(value)) return value;
  throw new ScriptError("expected int", "TypeError");
}

export function subjectOf<T>(value: unknown, type: abstract new (...args: never[]) => T): T {
  if (value instanceof Remote && value.traits.subject instanceof type) return value.traits.subject;
  throw new ScriptError("expected a scripting object of another type", "TypeError");
}

export function missing(owner: string, name: string): ScriptError {
  return new ScriptError(`'${owner}' object has no attribute '${name}'`, "AttributeError");
}

/** Lets a method take its parameters by keyword. Others are positional only. */
export function keywords<Method extends (...args: never[]) => unknown>(names: string, method: Method): Method {
  return Object.assign(method, { parameters: names.split(" ") });
}

/** Read-write properties that store into `target` what their converter makes of a value. */
export function settings<T extends object>(
  target: () => T,
  converters: { [Key in keyof T]?: (value: unknown) => T[Key] },
  onChange: () => void,
  show: { [Key in keyof T]?: (value: T[Key]) => unknown } = {},
): object {
  const part = {};
  for (const key of Object.keys(converters) as (keyof T)[])
    Object.defineProperty(part, key, {
      get: () => (show[key] ? show[key](target()[key]) : target()[key]),
      set(value: unknown) {
        target()[key] = converters[key]?.(value) as T[keyof T];
        onChange();
      },
    });
  return part;
}

/** The members of a .NET list. With `keyOf`, a name works as an index too. */
export function listOf<T>(items: () => readonly T[], wrap: (item: T) => unknown, keyOf?: (item: T) => string): object {
  return {
    __len__: () => items().length,
    __iter__: () => items().map(wrap),
    __getitem__(key: unknown) {
      const byName = keyOf && typeof key === "string";
      const item = byName ? items().find((each) => keyOf(each) === key) : items().at(integerOf(key));
      if (item === undefined) throw new ScriptError(`No element ${key}.`, byName ? "KeyError" : "IndexError");
      return wrap(item);
    },
  };
}

/** A .NET list that has no other members. */
export function remoteList<T>(name: string, ...list: Parameters<typeof listOf<T>>): Remote {
  return new Remote(name, listOf(...list));
}
