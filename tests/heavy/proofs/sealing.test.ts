import { expect, test } from "vitest";
import { codeFrom, comparisonOf, SEAL_ALL, sealedIn } from "../../proof/support.ts";
import { smallPlant } from "./small-plants.ts";

const RUNS = Number(process.env.CTRLX_MCP_RUNS ?? 30);
const FIRST = Number(process.env.CTRLX_MCP_FUZZ_SEED ?? 0);

test("sealing blocks changes no verdict", { timeout: RUNS * 60_000 }, async () => {
  const counts = { sealed: 0, same: 0, differs: 0 };
  for (let seed = FIRST; seed < FIRST + RUNS; seed++) {
    const { old, fresh } = smallPlant(seed);
    expect(codeFrom(fresh).analysis.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    if (sealedIn(old, fresh).length === 0) continue;
    const options = { isOnline: seed % 2 === 1, ms: 1500 };
    const whole = (await comparisonOf(old, fresh, options)).lists;
    const { same, differs } = (await comparisonOf(old, fresh, { ...options, limits: SEAL_ALL })).lists;
    // Where a sealed block stops the application, an example that ran without it does not happen.
    const canStop = Object.values(old).some((text) => text.includes("2 / "));
    expect(
      [
        same.filter((name) => whole.differs.includes(name)),
        differs.filter((name) => !canStop && whole.same.includes(name)),
      ],
      `seed ${seed}`,
    ).toEqual([[], []]);
    counts.sealed++;
    counts.same += same.length;
    counts.differs += differs.length;
  }
  console.log(
    `${counts.sealed} plants had sealed blocks; ${counts.same} outputs were the same, ${counts.differs} differed`,
  );
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(RUNS / 10);
});
