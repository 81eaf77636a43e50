import { z } from "zod";
import { listed } from "../common/wording.ts";
import type { RunState } from "../ide/operations/online.ts";
import { defineTool } from "./tool.ts";

export const appArgument = z.string().optional().describe("Default: the only application");

const target = z.strictObject({ app: appArgument });

/** Every online reply ends with this. */
export function forcedLines(forced: readonly string[] = []): string[] {
  if (forced.length === 0) return [];
  return [`Forced: ${listed(forced, 50)}`];
}

function matchLines({ project_matches, boot_matches, state }: RunState): string[] {
  const project =
    project_matches === null
      ? "Whether the project matches its last transfer is unknown."
      : `The project ${project_matches ? "matches" : "differs from"} its last transfer.`;
  if (boot_matches === undefined || state === "none") return [project];
  const stale = "differs: a power cycle would bring back older code, or none. save_boot_app settles that.";
  return [project, `The boot application ${boot_matches ? "matches." : stale}`];
}

export function stateText(state: RunState): string {
  const known = state.state === "none" ? "no application, or no answer yet" : state.state?.toUpperCase();
  const running = state.exception ? "halted by an EXCEPTION" : known;
  return [
    `${state.app} (${state.address}): ${state.logged_in ? running : "not logged in, so its state is unknown"}`,
    state.exception && "The controller's log in the IDE says where. It runs again only after plc_reset and plc_start.",
    state.transferring && "A transfer is under way.",
    ...(state.address === "simulation" ? [] : matchLines(state)),
    ...forcedLines(state.forced),
  ]
    .filter(Boolean)
    .join("\n");
}

export const login = defineTool({
  name: "login",
  effect: "edit",
  mayActuate: true,
  description:
    "Log in to the controller, never changing a running program. Adopts the engineer's login; otherwise attaches, with approval, if the project matches its last transfer.",
  input: z.strictObject(
    { app: appArgument },
    {
      error: (issue) =>
        issue.code === "unrecognized_keys" && issue.keys.some((key) => key === "change" || key === "download")
          ? "login never transfers code, so it has no `change` or `download`. Use the tool online_change, which keeps the machine running, or download, which stops it."
          : undefined,
    },
  ),
  positional: "app",
  examples: [{}],
  async run(args, context) {
    const state = await context.ide.call("online.login", args);
    if (state.project_matches) await (await import("../project/transfers.ts")).rememberSource(context, state.app);
    return state;
  },
  render: (state) => `${state.how === "adopted" ? "Using the IDE's login." : "Logged in."} ${stateText(state)}`,
});

export const logout = defineTool({
  name: "logout",
  effect: "edit",
  description: "Log the IDE out of the controller, which keeps running. Saves retained values first.",
  input: target,
  positional: "app",
  examples: [{}],
  async run({ app }, context) {
    const saved = await (await import("./transfer-run.ts")).saveBeforeLogout(context, app);
    return { ...(await context.ide.call("online.logout", { app })), saved };
  },
  render: ({ app, changed, saved = "" }) =>
    changed
      ? `Logged out of ${app}. The controller is left as it was. ${saved}`.trimEnd()
      : `The IDE was not logged in to ${app}.`,
});

export const runState = defineTool({
  name: "run_state",
  effect: "read",
  description:
    "Show whether the application runs, its exceptions and forces, and whether the project and the boot application match it.",
  input: target,
  positional: "app",
  examples: [{}],
  run: (args, { ide }) => ide.call("online.state", args),
  render: stateText,
});

export const plcStart = defineTool({
  name: "plc_start",
  effect: "actuate",
  description: "Start the application on the controller. The machine may move.",
  input: target,
  positional: "app",
  examples: [{}],
  run: (args, { ide }) => ide.call("online.start", args),
  render: (state) => `${state.changed ? "Started." : "Already running."} ${stateText(state)}`,
  failed: (state) => state.exception === true,
});

export const plcStop = defineTool({
  name: "plc_stop",
  effect: "actuate",
  description: "Stop the application on the controller. This is no emergency stop.",
  input: target,
  positional: "app",
  examples: [{}],
  run: (args, { ide }) => ide.call("online.stop", args),
  render: (state) => `${state.changed ? "Stopped." : "Already stopped."} ${stateText(state)}`,
});
