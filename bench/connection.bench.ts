import { deepStrictEqual, doesNotMatch } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { startComparison } from "./baseline/index.ts";
import { type Figure, median, time } from "./measure.ts";

type Sides = Record<"ours" | "baseline" | "stallFree", () => Promise<unknown>>;

const BURST = 50;
/** Longer than Linux's delayed acknowledgement can be, so that no call feels the one before it. */
const APART_MS = 260;

/** Milliseconds per call in the median round. The sides take turns, with `calls` in a row after a pause. */
async function perCall(sides: Sides, rounds: number, calls: number, pauseMs: number) {
  const times = { ours: [] as number[], baseline: [] as number[], stallFree: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    for (const side of ["ours", "baseline", "stallFree"] as const) {
      await sleep(pauseMs);
      const taken = await time(async () => {
        for (let call = 0; call < calls; call++) await sides[side]();
      });
      times[side].push(taken / calls);
    }
  }
  return { ours: median(times.ours), baseline: median(times.baseline), stallFree: median(times.stallFree) };
}

// A call here is the IDE's work plus one trip through the tunnel, and in the old design the same work plus two
// trips. So, stall aside, the ratio nears 2 only as far as the trips outweigh the work.
export default async function measure(): Promise<Figure[]> {
  const { ide, baseline, stallFree, stop } = await startComparison({ loggedIn: true, clock: "manual" });
  try {
    const { version } = await ide.call("ping", {});
    const interpreter = `${/\[(GCC|Clang)/.test(version) ? "CPython" : "IronPython"} ${version.split(" ")[0]}`;
    const figures: Figure[] = [];
    // Both go to the UI thread. `ping` would flatter us, since only our bridge answers it off that thread.
    for (const [label, op, args] of [
      ["smallest call", "status.project", {}],
      ["read of one variable", "online.read", { names: ["GVL.rSetpoint"] }],
    ] as const) {
      const sides: Sides = {
        ours: () => ide.call(op, args as never),
        baseline: () => baseline.call(op, args),
        stallFree: () => stallFree.call(op, args),
      };
      deepStrictEqual(await sides.ours(), await sides.baseline());
      doesNotMatch(JSON.stringify(await sides.ours()), /null/);
      for (let call = 0; call < 300; call++) await sides.ours().then(sides.stallFree);
      const burst = await perCall(sides, 7, BURST, 20);
      const isolated = await perCall(sides, 25, 1, APART_MS);
      const figure = (kind: string, ours: number, name: string, value: number, faster: number): Figure => ({
        name: `${label}, ${kind} (${interpreter})`,
        unit: "ms",
        ours,
        other: { name, value },
        target: { faster },
      });
      figures.push(
        figure("back to back", burst.ours, "connection per call, ssh -N", burst.baseline, 20),
        figure("back to back", burst.ours, "the same without the stall", burst.stallFree, 2),
        figure("isolated", isolated.ours, "connection per call, ssh -N", isolated.baseline, 2),
      );
    }
    return figures;
  } finally {
    await stop();
  }
}
