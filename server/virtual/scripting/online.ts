import { existsSync, writeFileSync } from "node:fs";
import { Callback, guid, keywords, listOf, Remote, ScriptError, subjectOf, textOf } from "../link/values.ts";
import type { Controller } from "../state/controller.ts";
import { Item } from "../state/item.ts";
import { Run, type Workbench } from "../state/workbench.ts";
import type { Engine } from "./context.ts";
import { ENUMS, flags, flagsOf } from "./enums.ts";
import { onlineApplication, UNFORCE, UNFORCE_RESTORE } from "./online-application.ts";

export const GATEWAY_GUID = guid("6a7e3a10-0000-4000-8000-000000000001");

/** Gets past the controller's certificate and user management, or throws. */
export async function connect(ide: Workbench, device: Item | undefined, controller: Controller): Promise<void> {
  const { simulation, address } = device?.content.device ?? {};
  if (simulation) return;
  if (!address) throw new ScriptError("Gateway not configured properly");
  const top = ide.stack.at(-1);
  const { trust, credentials, fallbackModes } = top instanceof Run ? top : new Run(false);
  if (controller.certificate) {
    const certificate = new Remote("X509Certificate2", {
      Thumbprint: controller.certificate,
      Subject: "CN=virtual controller",
    });
    const trusted =
      trust && !ide.quirks.trustCallbackIgnored
        ? await trust.call(certificate, null, address)
        : (await ide.dialog(`Trust the certificate ${controller.certificate}?`, ["OK", "Cancel"])) === "OK";
    if (trusted !== true) throw new ScriptError("The certificate of the device is not trusted.");
  }
  const { user } = controller;
  if (!user || (credentials?.name === user.name && credentials.password === user.password)) return;
  // Nobody at the virtual screen knows the password.
  if (fallbackModes & ENUMS.CredentialSourceKind.Interactive) await ide.dialog("Device User Logon", ["Cancel"]);
  throw new ScriptError("Invalid user authentication on the target.");
}

/** The head of a boot application: its name at offset 8, then a tag and the code and data ids. */
function bootFile(name: string, ids: string): Buffer {
  const head = Buffer.alloc(8 + Math.ceil((name.length + 1) / 4) * 4);
  head.write(name, 8, "latin1");
  return Buffer.concat([head, Buffer.from(`71a08000${ids}`, "hex"), Buffer.alloc(64)]);
}

export function onlineDevice({ ide, wrap }: Engine, device: Item): Remote {
  let connected = false;
  const applications = () =>
    device.descendants((item) => item.kind !== "application").filter(({ kind }) => kind === "application");
  const disconnect = (): void => {
    connected = false;
  };
  const remote: Remote = new Remote("ScriptOnlineDevice", {
    get device() {
      return wrap(device);
    },
    get connected() {
      return connected;
    },
    get shared_connected() {
      return connected || ide.network.isLoggedIn(device);
    },
    async connect() {
      const [application] = applications();
      if (application && !ide.network.isLoggedIn(device)) await connect(ide, device, ide.network.target(application));
      connected = true;
    },
    disconnect,
    upload_file(remoteFile: unknown, localFile: unknown, overwrite: unknown) {
      if (!connected) throw new ScriptError("Not connected to the device.", "SystemError");
      const application = applications().find(({ name }) => remoteFile === `PlcLogic/${name}/${name}.app`);
      const boot = application && ide.network.target(application).boot;
      if (!boot || ide.quirks.noBootFileUpload)
        throw new ScriptError(`The file '${remoteFile}' could not be uploaded.`);
      const path = ide.disk(textOf(localFile));
      if (existsSync(path) && !overwrite) throw new ScriptError(`The file '${localFile}' exists already.`, "IOError");
      writeFileSync(path, bootFile(application.name, boot.ids));
    },
    Dispose: disconnect,
    __enter__: () => remote,
    __exit__: disconnect,
  });
  return remote;
}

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

export function gateway(): Remote {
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
    gateways: new Remote(
      "ScriptGateways",
      listOf(() => ["Gateway-1"], gateway, String),
    ),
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
