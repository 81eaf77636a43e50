import { Failure } from "../../common/failure.ts";
import type { Handle } from "../../iec/sim/index.ts";
import { keywords, Remote, ScriptError, textOf } from "../link/values.ts";
import type { Controller } from "../state/controller.ts";
import type { Item } from "../state/item.ts";
import type { Login, Prepared } from "../state/network.ts";
import type { Subject } from "./context.ts";
import { ENUMS, flags, type Member, member, memberOf } from "./enums.ts";
import { connect, onlineDevice } from "./online.ts";

export const UNFORCE = new Remote("Unforce", {}, { identity: "unforce" });
export const UNFORCE_RESTORE = new Remote("Unforce", {}, { identity: "unforce and restore" });

/** What `login` does, by option and by how the project stands to the controller. No option is safe by itself. */
const TRANSFERS = {
  Never: { same: "download", changeable: "download", different: "download", empty: "download" },
  Try: { same: "none", changeable: "online_change", different: "download", empty: "download" },
  Force: { same: "none", changeable: "online_change", different: "refuse", empty: "download" },
  Keep: { same: "none", changeable: "online_change", different: "download", empty: "download" },
} as const;

async function logIn(subject: Subject, option: Member<"OnlineChangeOption">, deleteOthers: unknown): Promise<Login> {
  const { ide, compiler, project, item } = subject;
  const { network, quirks } = ide;
  if (quirks.addressDiffers) {
    const text = "The controller's address differs from the stored one. Use the controller at 0301.FFFF?";
    if ((await ide.prompt({ text, buttons: ["Yes", "No"], standard: "Yes" })) !== "Yes")
      throw new ScriptError("Login failed...");
    Object.assign(item.controller?.content.device ?? {}, { address: "0301.FFFF" });
  }
  const controller = network.target(item);
  if (!network.logins.delete(item)) await connect(ide, item.controller, controller);
  const how = TRANSFERS[option][network.compare(project, item)];
  if (how === "refuse") throw new ScriptError("Login failed...");
  if (how !== "none") {
    compiler.forget(item);
    if (compiler.build(project, item, true) > 0)
      throw new ScriptError("Login failed: the application has compile errors.");
    const text = `The application has changed. Continue with ${how === "download" ? "a download" : "an online change"}?`;
    if (quirks.loginAsks && (await ide.prompt({ text, buttons: ["Yes", "No"], standard: "Yes" })) !== "Yes")
      throw new ScriptError("Login failed...");
    network.transfer(project, item, how);
  }
  if (deleteOthers) controller.events.push("delete_foreign_apps");
  if (how === "online_change" && quirks.loginRaisesAfterTransfer)
    throw new ScriptError("Timeout: no task gap was found.");
  return network.logIn(item, ide.now);
}

function handleOf(controller: Controller, expression: string): Handle {
  try {
    return controller.variable(expression);
  } catch (error) {
    throw error instanceof Failure ? new ScriptError("Invalid expression") : error;
  }
}

function inHex(handle: Handle): string {
  const { family, bits } = handle.type;
  const text = handle.read();
  const [prefix] = /^\w+#/.exec(text) ?? [];
  if (!prefix || (family !== "integer" && family !== "real")) return text.replace(/^TIME#/, "T#");
  if (family === "real") return text.slice(prefix.length);
  const digits = BigInt.asUintN(bits, BigInt(handle.get())).toString(16).toUpperCase();
  return `${prefix}16#${digits.padStart(bits / 4, "0")}`;
}

/** Sends all that is prepared, whoever prepared it. */
function commit({ controller, prepared }: Login, how: "write" | "force", keepOnFailure: boolean): void {
  const failed: string[] = [];
  const apply = (entry: Prepared): void => {
    const { expression } = entry;
    if ("restore" in entry) {
      if (how === "write") return;
      controller.machine.unforce(expression, entry.restore);
    } else {
      const handle = controller.variable(expression);
      const value = handle.parse(entry.literal);
      if (how === "write") handle.set(value);
      else controller.machine.force(expression, value);
    }
    controller.events.push(`${"restore" in entry ? "unforce" : how} ${expression}`);
  };
  controller.sync();
  for (const entry of prepared.values()) {
    try {
      apply(entry);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failed.push(entry.expression);
    }
  }
  if (failed.length === 0 || !keepOnFailure) prepared.clear();
  if (failed.length > 0)
    throw new ScriptError(`Values failed: ${failed.join(", ")}`, "Exception", { failed_expressions: failed });
}

function valueMembers({ ide }: Subject, current: () => Login, isStale: () => boolean): object {
  const read = (expressions: unknown[]): string[] => {
    if (isStale()) throw new ScriptError("Invalid variable reference");
    const { controller } = current();
    const { now, monitoringMs, quirks } = ide;
    controller.sync();
    return expressions.map(textOf).map((expression) => {
      const key = expression.toLowerCase();
      const known = controller.monitored.get(key);
      if (known && now - known.at < monitoringMs) return known.text;
      const handle = handleOf(controller, expression);
      const text = quirks.hexDisplay ? inHex(handle) : handle.read();
      controller.monitored.set(key, { text, at: now });
      return text;
    });
  };
  // A stale object drops writes without a word.
  const prepare = (given: unknown, value: unknown): void => {
    if (isStale()) return;
    const expression = textOf(given);
    const { prepared } = current();
    if (value === null || value === "") prepared.delete(expression.toLowerCase());
    else if (value instanceof Remote)
      prepared.set(expression.toLowerCase(), { expression, restore: value === UNFORCE_RESTORE });
    else prepared.set(expression.toLowerCase(), { expression, literal: textOf(value) });
  };
  const send = (how: "write" | "force") => () =>
    void (isStale() || commit(current(), how, ide.quirks.valuesStayPrepared));
  return {
    read_value: (expression: unknown) => read([expression])[0],
    read_values: read,
    set_prepared_value: prepare,
    set_unforce_value: keywords("expression restore", (expression: unknown, restore = false) =>
      prepare(expression, restore ? UNFORCE_RESTORE : UNFORCE),
    ),
    get_prepared_value(expression: unknown) {
      const entry = current().prepared.get(textOf(expression).toLowerCase());
      return entry && ("literal" in entry ? entry.literal : entry.restore ? UNFORCE_RESTORE : UNFORCE);
    },
    get_prepared_expressions: () => [...current().prepared.values()].map(({ expression }) => expression),
    get_forced_expressions: () => current().controller.forced,
    write_prepared_values: send("write"),
    force_prepared_values: send("force"),
    unforce_all_values() {
      const { controller } = current();
      for (const expression of controller.forced) {
        controller.machine.unforce(expression);
        controller.events.push(`unforce ${expression}`);
      }
    },
  };
}

function operationState(controller: Controller): number {
  const { program_loaded, force_active, exception, bootproject_valid } = ENUMS.OperatingState;
  return (
    (controller.code ? program_loaded : 0) |
    (controller.forced.length > 0 ? force_active : 0) |
    (controller.state === "exception" ? exception : 0) |
    (controller.bootMatches ? bootproject_valid : 0)
  );
}

function runMembers({ ide, item }: Subject, current: () => Login): object {
  /** The state is refreshed by a timer, so it is unknown just after a login. */
  const monitored = (): Controller | undefined => {
    const login = ide.network.logins.get(item);
    login?.controller.sync();
    return login && ide.now - login.since >= ide.monitoringMs ? login.controller : undefined;
  };
  const change = (verb: "start" | "stop") => (): void => {
    const login = current();
    if ((login.controller.state === "run") === (verb === "start"))
      throw new ScriptError(`Cannot ${verb} the application in its current state.`, "SystemError");
    login.controller[verb]();
    login.controller.events.push(verb);
    login.since = Number.NEGATIVE_INFINITY;
  };
  return {
    get application_state() {
      const state = monitored()?.state ?? "empty";
      return member("ApplicationState", state === "empty" ? "none" : state === "run" ? "run" : "stop");
    },
    get operation_state() {
      const controller = monitored();
      return flags("OperatingState", controller ? operationState(controller) : 0);
    },
    start: change("start"),
    stop: change("stop"),
    reset(option: unknown, _forceKill: unknown) {
      const { controller } = current();
      const kind = memberOf("ResetOption", option);
      if (kind === "Original") {
        controller.erase();
        ide.network.logins.delete(item);
      } else controller.reset(kind === "Warm" ? "warm" : "cold");
      controller.events.push(`reset ${kind === "Original" ? "origin" : kind.toLowerCase()}`);
    },
    async create_boot_application() {
      const controller = ide.network.logins.get(item)?.controller;
      if (!controller) return void (await ide.dialog("Save Boot Application As", ["Cancel"]));
      controller.boot = controller.code;
      controller.events.push("create_boot_application");
    },
  };
}

export function onlineApplication(subject: Subject): Remote {
  const { ide, wrap, item } = subject;
  const { logins } = ide.network;
  let epoch = ide.network.epoch;
  let own: Login | undefined;
  let disposed = false;
  let timeout = 60;
  const current = (): Login => {
    const login = logins.get(item);
    if (!login || disposed) throw new ScriptError("Not logged in.", "SystemError");
    return login;
  };
  const dispose = (): void => {
    if (ide.quirks.disposeLogsOut && own && logins.get(item) === own) logins.delete(item);
    disposed = true;
  };
  const connection = {
    get application() {
      return wrap(item);
    },
    get is_logged_in() {
      return logins.has(item);
    },
    get timeout() {
      return timeout;
    },
    set timeout(seconds: number) {
      timeout = seconds;
    },
    async login(option: unknown, deleteForeignApps: unknown) {
      own = await logIn(subject, memberOf("OnlineChangeOption", option), deleteForeignApps);
      epoch = ide.network.epoch;
    },
    async logout() {
      const controller = logins.get(item)?.controller;
      if (controller?.forced.length) {
        const text = "Values are forced. Release them before logging out?";
        const answer = await ide.dialog(text, ["Yes", "No", "Cancel"]);
        if (answer !== "Yes" && answer !== "No") return;
        if (answer === "Yes") for (const expression of controller.forced) controller.machine.unforce(expression);
      }
      logins.delete(item);
    },
    get_online_device: () => onlineDevice(subject, item.controller as Item),
    Dispose: dispose,
    __enter__: () => remote,
    __exit__: dispose,
  };
  const isStale = () => epoch !== ide.network.epoch;
  const remote: Remote = new Remote("ScriptOnlineApplication", [
    connection,
    runMembers(subject, current),
    valueMembers(subject, current, isStale),
  ]);
  return remote;
}
