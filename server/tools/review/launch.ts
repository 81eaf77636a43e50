import { fork } from "node:child_process";
import { Failure } from "../../common/failure.ts";
import { packagePath } from "../../package.ts";
import type { Context } from "../context.ts";

const running = (): { address?: Promise<string> } => ({});

/**
 * The panel is a process of its own: it can outlast one command, a large trace in it holds up no tool, and the
 * reviewer's key never exists in a process that talks to a model. The address lets its holder look, and pause.
 */
export function panelAddress(context: Context): Promise<string> {
  const state = context.state(running);
  state.address ??= start(context, () => {
    state.address = undefined;
  });
  return state.address;
}

async function start(context: Context, onEnd: () => void): Promise<string> {
  const env = await context.settings().catch((error) => {
    onEnd();
    throw error;
  });
  const child = fork(packagePath("dist/main.js"), ["panel-process", context.oneShot ? "until-idle" : "with-parent"], {
    env,
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    detached: context.oneShot,
  });
  const address = await new Promise<string>((resolve, reject) => {
    const fail = () => {
      onEnd();
      reject(new Failure("panel_failed", "The panel did not start.", "`ctrlx-mcp panel` in a terminal says why."));
    };
    child.once("message", resolve).once("exit", fail).once("error", fail);
  });
  child.unref();
  child.channel?.unref();
  return address;
}
