import { expect, test } from "vitest";
import { mutantsOf } from "../../../bench/mutants.ts";
import { readSource } from "../../../server/common/source.ts";
import { Cycle } from "../../../server/iec/cycle/index.ts";
import { loadSource } from "../../../server/iec/load.ts";
import type { Project } from "../../../server/iec/model.ts";
import { compileMachine } from "../../../server/iec/sim/index.ts";
import { randomValue } from "../../cycle/agreement.ts";
import { codeFrom, comparisonOf } from "../../proof/support.ts";
import { Dice } from "../soak/dice.ts";

const RUNS = Number(process.env.CTRLX_MCP_RUNS ?? 4);

/** The outputs in which two machines differ on random inputs. Nothing of the prover is used for this. */
function toldApart(old: Project, fresh: Project, outputs: string[]): string[] {
  const cycle = Cycle.of(codeFrom(old).application);
  const inputs = cycle.cells.filter(
    (cell) =>
      cell.variable?.owner.kind === "list" &&
      !cell.variable.constant &&
      cycle.writersOf(cell).length === 0 &&
      /bool|int|real/.test(cell.type.kind),
  );
  const machines = [old, fresh].map(compileMachine);
  const differing = new Set<string>();
  for (let run = 0; run < 12; run++) {
    const dice = new Dice(`${run}`);
    for (const machine of machines) machine.reset("cold");
    for (let step = 0; step < 60 && machines.every(({ fault }) => !fault); step++) {
      for (const { name, type } of inputs.filter(
        (cell) => dice.below(step === 0 && cell.type.kind === "bool" ? 1 : 15) === 0,
      )) {
        const value = type.kind === "bool" && /ok|closed/i.test(name) ? dice.below(8) > 0 : randomValue(dice, type);
        for (const machine of machines) machine.variable(name).set(value);
      }
      const ms = dice.pick([10, 20, 100, 3000]);
      for (const machine of machines) machine.advance(ms);
      const values = machines.map((machine) => outputs.map((name) => machine.variable(name).get()));
      if (!machines[0]?.fault)
        for (const [index, name] of outputs.entries())
          if (machines[1]?.fault || !Object.is(values[0]?.[index], values[1]?.[index])) differing.add(name);
    }
  }
  return [...differing];
}

test.each(["examples/demo-line", "examples/heat-pump/plc"])(
  "no mutant of %s that the simulator tells apart is called the same",
  { timeout: RUNS * 60_000 },
  async (folder) => {
    const { project } = loadSource(await readSource(folder));
    let [caught, same] = [0, 0];
    for (const mutant of mutantsOf(project, RUNS, 7)) {
      const { lists } = await comparisonOf(project, mutant.project, { ms: 2000 });
      const differing = toldApart(
        project,
        mutant.project,
        Object.values(lists)
          .flat()
          .filter((name) => !/^the application|\.(fb[A-Z]\w*|stAxis)$/.test(name)),
      );
      expect(
        lists.same.filter((name) => differing.includes(name)),
        mutant.description,
      ).toEqual([]);
      caught += Number(differing.length > 0);
      same += lists.same.length;
    }
    console.log(
      `${folder}: the simulator told ${caught} of ${RUNS} mutants apart; ${same} outputs were called the same`,
    );
    expect([caught > 0, same > 0]).toEqual([true, true]);
  },
);
