import { type Figure, race, time } from "./measure.ts";
import { startWorkplace } from "./workplace.ts";

const CHANNELS_PER_CARD = 200;

/** A line with this many digital inputs, and a variable for each. */
async function startLine(channels: number) {
  const names = Array.from({ length: channels }, (_, at) => `x${at}`);
  const files = { "GVL.st": `VAR_GLOBAL\n${names.map((name) => `${name} : BOOL;`).join("\n")}\nEND_VAR` };
  const { virtual, session, stop } = await startWorkplace(files);
  const calls = async (work: () => unknown) => {
    await virtual.counters();
    await work();
    return (await virtual.counters()).calls;
  };
  let shift = 0;
  return {
    calls,
    search: () => session.run("search_catalog", { query: "servo 12" }),
    async addCards() {
      const add = (name: string, device: string, parent?: string) =>
        session.run("edit_device", { action: "add", name, device, parent });
      await add("Bus", "EtherCAT Master");
      for (let card = 0; card < channels / CHANNELS_PER_CARD; card++) await add(`Card${card}`, "DI200", "Bus");
    },
    Listing: () => session.run("get_config", { section: "io" }),
    /** Each time, every channel gets another variable. */
    Mapping() {
      shift++;
      const channel = (at: number) => `Card${Math.floor(at / CHANNELS_PER_CARD)}/${(at % CHANNELS_PER_CARD) + 1}`;
      return session.run("map_io", {
        map: Object.fromEntries(names.map((name, at) => [channel((at + shift) % channels), name])),
      });
    },
    stop,
  };
}

export default async function measure(): Promise<Figure[]> {
  const [small, large] = [await startLine(200), await startLine(2000)];
  try {
    const first = await time(small.search);
    const figures: Figure[] = [
      {
        name: "Second catalogue search",
        unit: "ms",
        ours: await time(small.search),
        other: { name: "the first", value: first },
      },
      {
        name: "Second catalogue search",
        unit: "scripting calls",
        ours: await small.calls(small.search),
        target: { atMost: 10 },
      },
    ];
    await Promise.all([small.addCards(), large.addCards()]);
    for (const job of ["Listing", "Mapping"] as const) {
      const figure = (unit: string, ours: number, value: number): Figure => ({
        name: `${job} 2,000 channels`,
        unit,
        ours,
        other: { name: "200 channels", value },
        target: { within: 12 },
      });
      figures.push(figure("scripting calls", await large.calls(large[job]), await small.calls(small[job])));
      const times = await race({ small: small[job], large: large[job] }, { rounds: 3, warmUp: 0 });
      figures.push(figure("ms", times.large, times.small));
    }
    return figures;
  } finally {
    await Promise.all([small.stop(), large.stop()]);
  }
}
