import { setTimeout as sleep } from "node:timers/promises";
import type { ShownWindow } from "../../../server/virtual/index.ts";
import type { Dice } from "./dice.ts";
import { ENGINEERS_PLACE, marksIn, PROGRAMS, REVERTED, withMark } from "./plant.ts";
import type { World } from "./world.ts";

const KEPT_MARKS = 6;

/** One thing that the engineer does in the IDE. */
export function engineersTurn(world: World, dice: Dice): Promise<void> {
  const { ledger } = world;
  const [choice, path] = [dice.below(100), dice.pick([...PROGRAMS, REVERTED, REVERTED])];
  return world.asEngineer(({ engineer }, bodies) => {
    const deed = choice < 3 ? "logout" : choice < 30 ? "login" : choice < 33 ? "download" : "edit";
    ledger.count(`engineer ${deed}`);
    if (deed === "download") return engineer.transfer(deed);
    if (deed !== "edit") return engineer[deed]();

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
  });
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

export function allow({ ledger }: World, window: ShownWindow): Promise<void> {
  ledger.approve(window.text);
  return window.click(/^Allow( once)?$/);
}

export async function answerAtRandom(world: World, dice: Dice, window: ShownWindow): Promise<void> {
  const choice = dice.below(20);
  if (dice.below(10) === 0) await sleep(dice.below(200));
  if (choice < 14) return allow(world, window);
  if (choice === 14) return window.close();
  // A key that was meant for another window approves nothing.
  if (choice === 15) await window.attempt(/^Allow( once)?$/, "keyboard");
  return window.click("Deny");
}
