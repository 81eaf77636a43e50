import { Literal, Remote, ScriptError } from "./values.ts";

const NON_PUBLIC = 32;
const INSTANCE_OR_STATIC = 4 | 8;

/** What .NET reflection shows of an object. Its `hidden` members need `Instance | NonPublic`, or `Static`. */
export function reflectedType(target: Remote): Remote {
  const hidden = (target.traits.hidden ?? {}) as Record<string, unknown>;
  const find = (name: string, binding: unknown): unknown => {
    const flags = Number(binding instanceof Literal ? binding.wire.value : binding);
    const allowed = (flags & NON_PUBLIC) !== 0 && (flags & INSTANCE_OR_STATIC) !== 0;
    return (allowed && Object.hasOwn(hidden, name) ? hidden[name] : undefined) ?? target.members.get(name)?.value;
  };
  const field = (name: string, flags = 0): Remote | null => {
    const value = find(name, flags);
    return value instanceof Remote
      ? new Remote("FieldInfo", { Name: name, GetValue: (_owner: unknown) => value })
      : null;
  };
  const method = (name: string, flags: unknown = 0): Remote | null => {
    const found = find(name, flags);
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
    Assembly: new Remote("Assembly", {
      GetTypes: () => [target, ...(target.traits.neighbours ?? [])].map(reflectedType),
    }),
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
