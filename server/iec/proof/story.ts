import { shown } from "../cycle/readings.ts";
import type { Value } from "../semantics/bound.ts";
import { LTIME, TIME, type Type } from "../semantics/types.ts";
import type { Harness } from "./harness.ts";
import { type Bench, cyclesIn, type Lever, replay, type Schedule, withInputsKept } from "./schedule.ts";
import type { Resources } from "./solver.ts";

const MOST_COLUMNS = 14;
/** The column at which a longer diagram leaves some out. */
const CUT_AT = 5;
const MOST_ROWS = 16;

/** A run from a cold start, as it went on the simulator. */
export interface Story {
  cycles: number;
  cycleMs: number;
  /** That all the cycles take. */
  time: string;
  /** What happens before the cycle with that number, from 1. Every other input keeps its initial value. */
  events: { cycle: number; time: string; set: Record<string, string>; restart?: true; onlineChange?: true }[];
  /** The values after the last cycle. */
  values: Record<string, string>;
  /** A timing diagram, line by line. */
  diagram: string[];
}

export interface StoryVariable {
  name: string;
  type: Type;
  read(): Value | undefined;
}

export const timeText = (ms: number): string =>
  Number.isInteger(ms) && ms < 2 ** 32 ? shown(BigInt(ms), TIME) : shown(BigInt(Math.round(ms * 1e6)), LTIME);

export function storyOf(bench: Bench, schedule: Schedule, signals: StoryVariable[], resources: Resources): Story {
  const events: Story["events"] = [];
  const given = new Map<string, Value>();
  let cycle = 1;
  for (const { changes, restart, onlineChange, cycles } of schedule) {
    const set = Object.fromEntries([...changes].map(([{ name, type }, value]) => [name, shown(value, type)]));
    const flags = { ...(restart && { restart }), ...(onlineChange && cycle > 1 && { onlineChange }) };
    if (changes.size > 0 || Object.keys(flags).length > 0)
      events.push({ cycle, time: timeText((cycle - 1) * bench.tickMs), set, ...flags });
    for (const [{ name }, value] of changes) given.set(`${cycle} ${name}`, value);
    cycle += cycles;
  }
  const rows = signals.slice(-MOST_ROWS);
  const starts = new Set([1, cycle - 1, ...events.map((event) => event.cycle)]);
  const columns: { cycle: number; values: (Value | undefined)[] }[] = [];
  let [count, isCut] = [0, false];
  const afterCycle = () => {
    const last = columns.at(-1)?.values;
    count++;
    // A command that the code clears at once would never show.
    const shownOf = ({ name, read }: StoryVariable) => given.get(`${count} ${name}`) ?? read();
    // A number that counts would open a column in every cycle.
    const isNew =
      starts.has(count) ||
      rows.some(({ type, read }, row) => (type.kind === "bool" || type.kind === "enum") && read() !== last?.[row]);
    if (isNew) columns.push({ cycle: count, values: rows.map(shownOf) });
    if (columns.length <= MOST_COLUMNS) return;
    columns.splice(CUT_AT, 1);
    isCut = true;
  };
  replay(bench, schedule, { ...resources, deadline: Number.POSITIVE_INFINITY }, { afterCycle });
  const text = (value: Value | undefined, type: Type) => (value === undefined ? "?" : shown(value, type));
  const cells = [
    ["cycle", ...columns.map((column) => String(column.cycle))],
    ...rows.map(({ name, type }, row) => [
      name,
      ...columns.map(({ values }) =>
        type.kind === "bool" ? values[row] : text(values[row], type).replace(/^\w+\.(?=\D)/, ""),
      ),
    ]),
  ];
  if (isCut) for (const row of cells) row.splice(1 + CUT_AT, 0, "…");
  const values = Object.fromEntries(signals.map(({ name, type, read }) => [name, text(read(), type)]));
  return {
    cycles: cyclesIn(schedule),
    cycleMs: bench.tickMs,
    time: timeText(count * bench.tickMs),
    events,
    values,
    diagram: rows.length > 0 ? drawn(cells) : [],
  };
}

/** A BOOL is a line that is high or low, and any other value is written where it changes. */
function drawn(cells: (Value | undefined)[][]): string[] {
  const widths = (cells[0] ?? []).map(
    (_, column) => Math.max(3, ...cells.map((row) => (typeof row[column] === "string" ? row[column].length : 0))) + 1,
  );
  const cell = (value: Value | undefined, before: Value | undefined, width: number): string => {
    if (typeof value !== "boolean") return (value === before ? "" : String(value ?? "?")).padEnd(width);
    const edge = before === !value ? (value ? "/" : "\\") : "";
    return edge.padEnd(width, value ? "‾" : "_");
  };
  return cells.map((row) =>
    row
      .map((value, column) => cell(value, column > 1 ? row[column - 1] : undefined, widths[column] as number))
      .join("")
      .trimEnd(),
  );
}

const quoted = (text: string): string => `'${text.replace(/[$']/g, "$$$&").replace(/\s+/g, " ")}'`;

export interface TestPlan {
  name: string;
  harness: Harness;
  schedule: Schedule;
  tickMs: number;
  /** False for a block alone that reads no clock: the tasks need not run. */
  advances: boolean;
  assertions: string[];
}

/** A TEST that runs the schedule. */
export function testFor({ name, harness, schedule, tickMs, advances, assertions }: TestPlan): string {
  const { declarations, setup, step } = harness.text;
  const assignment = ([lever, value]: [Lever, Value]) => `${lever.name} := ${shown(value, lever.type)};`;
  const cycle = [...(advances ? [`ADVANCE(${timeText(tickMs)});`] : []), ...step];
  const loops = step.length > 0 && schedule.some(({ cycles }) => cycles > 1);
  const steps = [...withInputsKept(schedule)].flatMap(({ changes, restart, cycles }) => {
    const events = [...(restart ? ["RESTART();", ...setup] : []), ...[...changes].map(assignment)];
    if (step.length === 0) return [...events, `ADVANCE(${timeText(tickMs * cycles)});`];
    return [
      ...events,
      ...(cycles === 1
        ? cycle
        : [`FOR cycle_number := 1 TO ${cycles} DO`, ...cycle.map((line) => `    ${line}`), "END_FOR"]),
    ];
  });
  // A restart sets only lasting variables back.
  const variables = schedule.some(({ restart }) => restart)
    ? declarations.replace(/^\s*VAR\b(?! +CONSTANT)/gim, "VAR_STAT")
    : declarations;
  return [
    `TEST ${quoted(name)}`,
    variables,
    loops && "VAR cycle_number : DINT; END_VAR",
    ...setup,
    ...steps,
    ...assertions,
    "END_TEST",
  ]
    .filter(Boolean)
    .join("\n");
}
