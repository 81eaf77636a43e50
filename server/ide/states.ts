import { Failure } from "../common/failure.ts";

const RESTART = "then close the IDE and the launcher's window and run start_bridge.bat again";

/** Every way in which the bridge can be out of reach: the cause, then the remedy. */
const STATES = {
  not_set_up: [
    "This machine is not paired with an IDE.",
    "Run `ctrlx-mcp setup`, then start_bridge.bat on Windows. To try things without an IDE, use `ctrlx-mcp serve --virtual`.",
  ],
  no_tunnel: [
    "No tunnel from Windows has arrived.",
    "Run start_bridge.bat on Windows and leave its window open. `ctrlx-mcp doctor` checks each link.",
  ],
  key_refused: [
    "A tunnel keeps arriving, but its keys are not the paired ones.",
    `Run \`ctrlx-mcp setup\` to refresh the Windows folder, ${RESTART}.`,
  ],
  tunnel_frozen: [
    "The connection to Windows is open, but nothing answers.",
    "Wake the Windows machine or check its network; the tunnel then comes back by itself. Otherwise close the launcher's window and run start_bridge.bat again.",
  ],
  no_bridge: [
    "No bridge is listening in the IDE.",
    "Run start_bridge.bat and wait for the IDE, which can take minutes. In an IDE that is already open, run attach.py from the same folder (Tools > Scripting > Execute Script File). The bridge logs to %TEMP%\\ctrlx_bridge.log.",
  ],
  wrong_token: [
    "The bridge and this machine hold different tokens.",
    `Unset CTRLX_MCP_TOKEN if it is stale. Otherwise run \`ctrlx-mcp setup\` to refresh the Windows folder, ${RESTART}.`,
  ],
  version_mismatch: [
    "The bridge belongs to another version of ctrlx-mcp.",
    `Run \`ctrlx-mcp setup\` again, ${RESTART}.`,
  ],
  not_a_bridge: [
    "Another program answers on the bridge's port.",
    "Close it, or pair on another port with `ctrlx-mcp setup --port PORT`.",
  ],
} as const;

export type LinkState = keyof typeof STATES;

export function isLinkState(code: string): code is LinkState {
  return Object.hasOwn(STATES, code);
}

export function linkFailure(state: LinkState, detail?: string): Failure {
  const [message, remedy] = STATES[state];
  return new Failure(state, detail ? `${message} ${detail}` : message, remedy);
}
