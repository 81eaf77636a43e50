import { Callback, guid, keywords, Remote, remoteList, ScriptError, subjectOf, textOf } from "../link/values.ts";
import { Item } from "../state/item.ts";
import { Run, type Workbench } from "../state/workbench.ts";
import type { Engine } from "./context.ts";
import { flags, flagsOf } from "./enums.ts";
import { onlineApplication } from "./online-application.ts";
import { onlineDevice } from "./online-device.ts";
import { UNFORCE, UNFORCE_RESTORE } from "./online-values.ts";

export const GATEWAY_GUID = guid("6a7e3a10-0000-4000-8000-000000000001");

function executionStack({ stack }: Workbench): Remote {
  const top = (): Remote => {
    if (stack.length === 0) throw new ScriptError("Stack empty.", "SystemError");
    return new Remote("ScriptExecution", {}, { subject: stack.at(-1) });
  };
  return new Remote("Stack`1", {
    get Count() {
      return stack.length;
    },
    __len__: () => stack.length,
    Peek: top,
    Push: (entry: unknown) => void stack.push(subjectOf(entry, Run)),
    Pop() {
      const entry = top();
      stack.pop();
      return entry;
    },
  });
}

function gateway(): Remote {
  return new Remote("ScriptGateway", { name: "Gateway-1", guid: GATEWAY_GUID });
}

export function online(engine: Engine): Remote {
  const { ide } = engine;
  /** Every call that needs a script run starts with this, which throws `Stack empty`. */
  const run = (): Run => ide.run;
  const setCredentials = (name: unknown, password: unknown = ""): void => {
    if (!name) throw new ScriptError("Value cannot be null. Parameter name: username", "ValueError");
    run().credentials = { name: textOf(name), password: textOf(password ?? "") };
  };
  const distrust = (): void => {
    run().trust = undefined;
  };
  const members = {
    UNFORCE,
    UNFORCE_RESTORE,
    gateways: remoteList("ScriptGateways", () => ["Gateway-1"], gateway, String),
    create_online_application: keywords("application", (application = null) => {
      run();
      const item = application === null ? ide.open.active : subjectOf(application, Item);
      if (item?.kind !== "application") throw new ScriptError("The object is no application.", "ValueError");
      return onlineApplication({ ...engine, project: ide.open, item });
    }),
    create_online_device: keywords("device", (device = null) => {
      run();
      const item = device === null ? ide.open.active?.controller : subjectOf(device, Item);
      if (item?.kind !== "device") throw new ScriptError("The object is no device.", "ValueError");
      return onlineDevice(engine, item);
    }),
    get auth_fallback_modes() {
      return flags("CredentialSourceKind", run().fallbackModes);
    },
    set auth_fallback_modes(value: unknown) {
      run().fallbackModes = flagsOf("CredentialSourceKind", value);
    },
    set_default_credentials: keywords("username password", setCredentials),
    set_specific_credentials: (_target: unknown, name: unknown, password: unknown = "") =>
      setCredentials(name, password),
    clear_all_credentials() {
      run().credentials = undefined;
    },
    register_trusts_certificate(_device: unknown, callback: unknown) {
      if (!(callback instanceof Callback)) throw new ScriptError("expected TrustsCertificateCallback", "TypeError");
      run().trust = callback;
    },
    unregister_trusts_certificate: distrust,
    unregister_all_trusts_certificate: distrust,
  };
  const executor = new Remote("ScriptExecutor", {
    ExecuteSource: (source: unknown) => ide.running(true, () => ide.host.method("execute_source", textOf(source))),
  });
  const stack = executionStack(ide);
  return new Remote("ScriptOnline", members, {
    hidden: {
      get _executionStack() {
        return ide.quirks.hiddenScriptStack ? undefined : stack;
      },
      get _executor() {
        return ide.quirks.noNestedRun ? undefined : executor;
      },
    },
  });
}
