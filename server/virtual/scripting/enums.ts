import { Literal, ScriptError } from "../link/values.ts";

export const ENUMS = {
  ApplicationState: {
    none: 0,
    run: 1,
    stop: 2,
    halt_on_bp: 3,
    debug_step: 4,
    single_cycle: 5,
    system_application: 255,
    unknown: 65535,
  },
  ChannelType: { None: 0, Input: 1, Output: 2, OutputReadOnly: 3 },
  ConflictResolve: { Replace: 0, Copy: 1, Skip: 2 },
  ConnectorRole: { Parent: 0, Child: 1 },
  CredentialSourceKind: { All: -1, None: 0, CurrentProjectSession: 1, Interactive: 2, InteractivePasswordRenewal: 4 },
  DutType: { Structure: 1, Enumeration: 2, Alias: 3, Union: 4, EnumerationWithTextList: 5 },
  GraphType: { LINES_POINTS: 1, LINES: 8, STEPS: 9 },
  KindOfTask: { Cyclic: 1, Freewheeling: 2, Event: 3, ExternalEvent: 4, Status: 5, ParentSynchron: 6 },
  NativeImportResolve: { replace: 1, skip: 2, cancel: 3 },
  NativeImportResult: { no_changes: 1, ok: 2, skipped: 3, errors: 4 },
  OnlineChangeOption: { Never: 0, Try: 1, Force: 2, Keep: 3 },
  OperatingState: {
    none: 0,
    program_loaded: 1,
    download: 2,
    online_change: 4,
    force_active: 16,
    exception: 32,
    exit: 256,
    bootproject_valid: 4096,
  },
  PacketState: { NoConfig: 0, Disabled: 1, Enabled: 2, Started: 3, Stopped: 4 },
  PouType: { Program: 1, FunctionBlock: 2, Function: 3 },
  PromptHandling: {
    NONE: 0,
    ForwardSimplePrompts: 1,
    LogSimplePrompts: 2,
    EnableTextPrompts: 4,
    ProcessScriptPrompts: 8,
    LogMessageKeys: 16,
  },
  PromptResult: { OK: 0, Cancel: 1, Yes: 2, No: 3, Retry: 4, Abort: 5, Ignore: 6 },
  ResetOption: { Warm: 0, Cold: 1, Original: 2 },
  Resolution: { MilliSeconds: 0, MicroSeconds: 1 },
  ScriptPromptHandling: { SuppressPrompts: 0, LogPrompts: 1, ForwardUnknownPrompts: 2, AlwaysForwardPrompts: 4 },
  Severity: { FatalError: 1, Error: 2, Warning: 4, Information: 8, Text: 16 },
  StopResetBehaviour: { KeepCurrentValues: 0, SetToDefault: 1, ExecuteProgram: 2 },
  SymbolAccess: { None: 0, Read: 1, Write: 2, ReadWrite: 3, ReadWriteExecute: 7 },
  TriggerEdge: { Undefined: 0, Positive: 1, Negative: 2, Both: 3 },
  TriggerState: { Disabled: 0, Enabled: 1, WaitForTrigger: 2, TriggerReached: 3 },
  VersionUpdateFlags: {
    Regular: 0,
    NoUpdates: 1,
    SilentMode: 2,
    UpdateAllCustomProviders: 4,
    UpdateLibraries: 8,
    UpdateCompiler: 16,
    UpdateVisualisation: 32,
    UpdateDevices: 64,
    UpdateVisualisationStyles: 128,
    UpdateUnresolvedUnboundPlaceholders: 256,
    UpdateAll: 65532,
  },
} as const;

export type EnumName = keyof typeof ENUMS;
export type Member<Name extends EnumName> = keyof (typeof ENUMS)[Name] & string;

export function flags(name: EnumName, value: number): Literal {
  return new Literal({ enum: name, value });
}

export function member<Name extends EnumName>(name: Name, key: Member<Name>): Literal {
  return flags(name, ENUMS[name][key] as number);
}

export function isEnum(name: EnumName, value: unknown): value is Literal {
  return value instanceof Literal && value.wire.enum === name;
}

/** As in IronPython, a plain number is no enum. */
export function flagsOf(name: EnumName, value: unknown): number {
  if (!isEnum(name, value)) throw new ScriptError(`expected ${name}`, "TypeError");
  return Number(value.wire.value);
}

export function memberOf<Name extends EnumName>(name: Name, value: unknown): Member<Name> {
  const number = flagsOf(name, value);
  const found = Object.entries(ENUMS[name]).find(([, candidate]) => candidate === number);
  if (!found) throw new ScriptError(`${number} is no member of ${name}`, "ValueError");
  return found[0] as Member<Name>;
}
