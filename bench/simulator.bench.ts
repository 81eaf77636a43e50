import { deepStrictEqual } from "node:assert";
import { loadSource } from "../server/iec/load.ts";
import { compileMachine } from "../server/iec/sim/index.ts";
import { type Figure, race } from "./measure.ts";
import { WORKLOADS } from "./simulator-workloads.ts";

const CYCLES = 20_000;

export default async function (): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { name, source, result, byHand } of WORKLOADS) {
    const machine = compileMachine(loadSource({ name, files: { "Main.st": source } }).project);
    const twin = byHand();
    let now = 0;
    const times = await race(
      {
        simulator: () => machine.advance(10 * CYCLES),
        byHand() {
          for (let cycle = 0; cycle < CYCLES; cycle++) {
            now += 10;
            twin.scan(now);
          }
        },
      },
      { rounds: 15, warmUp: 5 },
    );
    deepStrictEqual([machine.fault, machine.variable(result).get()], [undefined, twin.result()], `${name} differs`);
    const perScan = (ms: number) => (ms * 1e6) / CYCLES;
    figures.push({
      name: `Scan cycle, ${name}`,
      unit: "ns",
      ours: perScan(times.simulator),
      other: { name: "hand-written JavaScript", value: perScan(times.byHand) },
      target: { within: 2 },
    });
  }
  return figures;
}
