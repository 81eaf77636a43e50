import { setTimeout as sleep } from "node:timers/promises";
import type { ShownWindow, VirtualIde } from "../../../server/virtual/index.ts";
import { grantIn } from "./actuations.ts";
import type { Dice } from "./dice.ts";
import { ENGINEERS_PLACE, ENGINEERS_VARIABLE, LADDERS, marksIn, PROGRAMS, REVERTED, withMark } from "./plant.ts";
import type { World } from "./world.ts";

const KEPT_MARKS = 6;

type Deed = (world: World, dice: Dice, bodies: Map<string, string>) => void;

/** Each of these ends the login that there was. */
const session =
  (act: (ide: VirtualIde) => void): Deed =>
  (world) => {
    const { ide, ledger } = world;
    world.loginWanted = false;
    ledger.controller.loginEnded();
    (ide.controller as any).machine.unforce(ENGINEERS_VARIABLE);
    act(ide);
  };

const DEEDS: Record<string, [weight: number, Deed]> = {
  edit: [70, edit],
  logout: [2, session(({ engineer }) => engineer.logout())],
  login: [8, session(({ engineer }) => engineer.login())],
  download: [2, session(({ engineer }) => engineer.transfer("download"))],
  force: [3, ({ ide }) => ide.engineer.force(ENGINEERS_VARIABLE, "1")],
  prepare: [
    1,
    session(({ engineer }) => {
      engineer.login();
      engineer.prepare(ENGINEERS_VARIABLE, "2");
    }),
  ],
  "colleague's trace": [4, (world, dice) => world.leaveTrace(`Trace${dice.below(4)}`)],
};
const TURNS = Object.entries(DEEDS).flatMap(([name, [weight]]) => Array<string>(weight).fill(name));

/** One thing that the engineer does in the IDE. */
export function engineersTurn(world: World, dice: Dice, deed = dice.pick(TURNS)): Promise<void> {
  return world.asEngineer((_, bodies) => {
    world.ledger.count(`engineer ${deed}`);
    DEEDS[deed]![1](world, dice, bodies);
  });
}

function edit({ ledger, ide: { engineer } }: World, dice: Dice, bodies: Map<string, string>): void {
  const path = dice.pick([...PROGRAMS, ...LADDERS, REVERTED, REVERTED]);
  const mark = ledger.newMark("theirs", path);
  let body = withMark(bodies.get(path)!, ENGINEERS_PLACE, mark);
  // Old marks go, or the project itself would grow.
  for (const author of path === REVERTED ? ["theirs"] : ["theirs", "ours"]) {
    const marks = marksIn(body).filter((name) => name.startsWith(author));
    for (const old of marks.slice(0, -KEPT_MARKS)) {
      body = body.replace(`// ${old}\n`, "");
      ledger.told(old, "removed");
    }
  }
  engineer.edit(path, { implementation: body });
  ledger.told(mark, "done");
}

/** Answers the windows of the IDE that runs now, until that ends. */
export async function operate(world: World, answer: (window: ShownWindow) => Promise<void>): Promise<void> {
  const { operator, exited } = world.ide;
  for (;;) {
    const window = await Promise.race([operator.nextWindow(), exited]);
    if (!window) return;
    world.ledger.checkSecrets("a window", window.text);
    if (window.modal) world.ledger.fail("unexpected error", `a script has opened a dialog: ${window.text}`);
    await world.unlessKilled(window.modal ? window.close() : answer(window));
  }
}

/** `shownAt` is a number of the ledger from the time when the window opened. */
export function allow({ ledger }: World, window: ShownWindow, tuning = false, shownAt = ledger.newNumber()) {
  ledger.controller.approve(window.text, shownAt, tuning);
  return window.click(tuning ? "Allow tuning" : /^Allow( once)?$/);
}

export async function revoke({ ledger }: World, window: ShownWindow): Promise<void> {
  await window.click("Revoke");
  ledger.controller.endGrant(grantIn(window.text));
  ledger.count("grant revoked");
}

export async function answerAtRandom(world: World, dice: Dice, window: ShownWindow): Promise<void> {
  if (window.buttons.includes("Revoke")) return dice.below(4) === 0 ? revoke(world, window) : undefined;
  const [choice, shownAt] = [dice.below(20), world.ledger.newNumber()];
  if (dice.below(10) === 0) await sleep(dice.below(200));
  // What was shown no longer holds, and the click must not transfer this edit.
  if (/^(Online change|Full download)/.test(window.text) && choice < 3) await engineersTurn(world, dice, "edit");
  if (choice < 14) return allow(world, window, choice < 11 && proposesRange(window), shownAt);
  if (choice === 14) return window.close();
  // A key that was meant for another window approves nothing.
  if (choice === 15) await window.attempt(/^Allow( once)?$/, "keyboard");
  return window.click("Deny");
}

/** Every write offers a grant. A range that the caller has proposed starts at the value written. */
const proposesRange = ({ text }: ShownWindow) => text.includes(`→ ${grantIn(text)?.low}\n`);
