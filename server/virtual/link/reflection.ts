import { Remote, ScriptError } from "./values.ts";

const INSTANCE_AND_NON_PUBLIC = 4 | 32;

/** What .NET reflection shows of an object. Its `hidden` members need `Instance | NonPublic`, or `Static`. */
export function reflectedType(target: Remote): Remote {
  const hidden = (target.traits.hidden ?? {}) as Record<string, unknown>;
  const find = (name: string, flags: number): unknown => {
    const allowed = (flags & 32) !== 0 && (flags & 12) !== 0;
    return (allowed && Object.hasOwn(hidden, name) ? hidden[name] : undefined) ?? target.members.get(name)?.value;
  };
  const field = (name: string, flags = 0): Remote | null => {
    const value = (flags & INSTANCE_AND_NON_PUBLIC) === INSTANCE_AND_NON_PUBLIC ? find(name, flags) : undefined;
    return value instanceof Remote ? new Remote("FieldInfo", { Name: name, GetValue: (_owner: unknown) => value }) : null;
  };
  const method = (name: string, flags: unknown = 0): Remote | null => {
    const found = find(name, typeof flags === "number" ? flags : 0);
    if (typeof found !== "function") return null;
    return new Remote("MethodInfo", {
      Name: name,
      Invoke(_owner: unknown, args: unknown[] | null) {
        if ((args?.length ?? 0) < found.length) throw new ScriptError("Parameter count mismatch.");
        return found(...(args ?? []));
      },
    });
  };
  return new Remote("RuntimeType", {
    Name: target.name,
    FullName: `_3S.CoDeSys.ScriptEngine.${target.name}`,
    BaseType: null,
    Assembly: new Remote("Assembly", { GetTypes: () => [target, ...(target.traits.neighbours ?? [])].map(reflectedType) }),
    GetField: field,
    GetMethod: method,
    GetProperty(name: string) {
      const descriptor = target.members.get(name);
      if (!descriptor?.get) return null;
      return new Remote("PropertyInfo", {
        GetValue: () => descriptor.get?.(),
        SetValue: (_owner: unknown, value: unknown) => descriptor.set?.(value),
      });
    },
  });
}
