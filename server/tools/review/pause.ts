import { Failure, messageOf } from "../../common/failure.ts";
import type { Ide } from "../../ide/ide.ts";
import type { Context } from "../context.ts";

/** The bridge's pause makes no exceptions. So this ends it for as short a time as the edit needs, and pauses again. */
export async function liftingPause<Result>(
  context: Context,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  // Not the caller's signal: the pause has to come back even if the page is closed.
  const { signal } = new AbortController();
  let isLifted = false;
  const ide: Ide = {
    async call(operation, args, options) {
      if (operation === "edit.apply" && !isLifted) {
        isLifted = true;
        await context.ide.call("bridge.pause", { paused: false }, { signal });
      }
      return context.ide.call(operation, args, options);
    },
  };
  const notPaused = (error: unknown) => {
    throw new Failure("connection_lost", `The pause may not be back on. ${messageOf(error)}`, "Click Pause.");
  };
  try {
    return await work({ ...context, ide });
  } finally {
    if (isLifted) await context.ide.call("bridge.pause", { paused: true }, { signal }).catch(notPaused);
  }
}
