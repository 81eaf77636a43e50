import type { Dice } from "./dice.ts";
import type { Ledger } from "./ledger.ts";
import { CLIENTS_PLACE, CONSTANTS, constantValue, PROGRAMS, REVERTED, withMark } from "./plant.ts";
import type { Answer, CallOptions } from "./server.ts";

/** One of a client's two trains of thought, which overlap on one connection. */
export interface Lane {
  number: number;
  dice: Dice;
  ledger: Ledger;
  /** All calls of a job go to one run of the server, since that remembers what the job has read. */
  call(name: string, args?: object, options?: CallOptions): Promise<Answer>;
}

type Job = (lane: Lane) => Promise<unknown>;

/** A client's lanes share its memory of revisions, so each takes half of the programs. */
const programsOf = ({ number }: Lane) => PROGRAMS.filter((_, index) => index % 2 === number % 2);
const insertion = (path: string, mark: string) => ({
  path,
  replace: [{ old: CLIENTS_PLACE, new: withMark(CLIENTS_PLACE, CLIENTS_PLACE, mark) }],
});

/** Calls a tool whose answer has to contain `expected`. */
export async function ask(lane: Lane, name: string, args: object, expected: string | RegExp, options?: CallOptions) {
  const answer = await lane.call(name, args, options);
  const fits = typeof expected === "string" ? answer.text.includes(expected) : expected.test(answer.text);
  if (!answer.code && !fits) lane.ledger.fail("wrong reply", `${name} ${JSON.stringify(args)} got: ${answer.text}`);
  return answer;
}

export async function readBody(lane: Lane, path = lane.dice.pick(programsOf(lane))): Promise<string | undefined> {
  const due = lane.ledger.due(path);
  const { text, code } = await ask(lane, "get_pou", { path }, `// body of ${path}`);
  if (code) return undefined;
  lane.ledger.checkFresh(text, due);
  return text.slice(text.indexOf("// body of"), text.indexOf(CLIENTS_PLACE) + CLIENTS_PLACE.length);
}

export async function readConstant(lane: Lane): Promise<void> {
  const index = lane.dice.pick(CONSTANTS);
  await ask(lane, "read_var", { names: [`GVL.nConstant${index}`] }, `GVL.nConstant${index} = ${constantValue(index)}`);
}

/** If it ran twice, its mark would be there twice. */
export async function insert(lane: Lane, path = lane.dice.pick(programsOf(lane))): Promise<void> {
  if (!(await readBody(lane, path))) return;
  const mark = lane.ledger.newMark("ours", path);
  lane.ledger.told(mark, (await ask(lane, "set_pou", insertion(path, mark), `/${path} (revision`)).told);
}

/** Writes whole bodies from memory, so only the revision check saves what others have written meanwhile. */
async function overwrite(lane: Lane): Promise<void> {
  const path = lane.dice.pick(programsOf(lane));
  let body = await readBody(lane, path);
  for (let round = 0; body && round < 2; round++) {
    const mark = lane.ledger.newMark("ours", path);
    body = withMark(body, CLIENTS_PLACE, mark);
    const { told } = await ask(lane, "set_pou", { path, implementation: body }, `/${path} (revision`);
    lane.ledger.told(mark, told);
    if (told !== "done") return;
  }
}

async function editTwo(lane: Lane): Promise<void> {
  const paths = lane.dice.shuffled(programsOf(lane)).slice(0, 2);
  for (const path of paths) await readBody(lane, path);
  const marks = paths.map((path) => lane.ledger.newMark("ours", path));
  lane.ledger.together(marks);
  const calls = paths.map((path, index) => ({ tool: "set_pou", args: insertion(path, marks[index]!) }));
  const { told } = await ask(lane, "batch", { calls }, `/${paths[1]} (revision`);
  for (const mark of marks) lane.ledger.told(mark, told);
}

async function createAndDelete(lane: Lane): Promise<void> {
  const name = `FB_Scratch${lane.number}`;
  await ask(lane, "create_pou", { name, kind: "FunctionBlock" }, name, { mayFail: ["name_taken"] });
  await ask(lane, "delete_object", { path: name }, name, { mayFail: ["not_found"] });
}

async function insertAndRevert(lane: Lane): Promise<void> {
  await insert(lane, REVERTED);
  await lane.call("revert", { path: REVERTED }, { mayFail: ["no_checkpoint"] });
}

export async function write(lane: Lane, pulseMs?: number): Promise<void> {
  const variable = `GVL.${pulseMs ? "nPulsed" : "nWritten"}${lane.number}`;
  const { value, event } = lane.ledger.newWrite(variable);
  const args = { values: { [variable]: value }, pulse_ms: pulseMs };
  lane.ledger.told(event, (await ask(lane, "write_var", args, new RegExp(`${variable}\\b.* ${value}\\b`))).told);
}

/** Logging in needs a project that equals its last transfer, so that comes straight after one. */
async function transferAndLogIn(lane: Lane): Promise<void> {
  lane.ledger.transfers++;
  const change = () => lane.call("online_change", {}, { mayFail: ["online_change_impossible"] });
  if (!(await change()).code || !(await change()).code) {
    await lane.call("logout");
    await lane.call("login");
  }
  lane.ledger.transfers--;
}

const unlessTransferring =
  (job: Job): Job =>
  (lane) =>
    lane.ledger.transfers > 0 ? readBody(lane) : job(lane);

function search(lane: Lane): Promise<Answer> {
  const path = lane.dice.pick(PROGRAMS);
  return ask(lane, "search_code", { pattern: `body of ${path}` }, `/${path}:1:`);
}

const WEIGHTS: [number, Job][] = [
  [200, readConstant],
  [50, (lane) => readBody(lane)],
  [60, (lane) => ask(lane, "ping", {}, /Connected|busy|dialog/i)],
  [15, (lane) => ask(lane, "run_state", {}, /RUN|STOP|not logged in/i)],
  [8, search],
  [4, (lane) => ask(lane, "get_tree", { depth: 5 }, REVERTED)],
  [2, (lane) => ask(lane, "get_changes", {}, /checkpoint/i, { mayFail: ["no_checkpoint"] })],
  [1, (lane) => ask(lane, "checkpoint", { name: `lane ${lane.number}` }, `lane ${lane.number}`)],
  [1, (lane) => ask(lane, "build", {}, /builds|up to date/)],
  [12, unlessTransferring(insert)],
  [12, unlessTransferring(overwrite)],
  [6, unlessTransferring(editTwo)],
  [3, unlessTransferring(createAndDelete)],
  [4, unlessTransferring(insertAndRevert)],
  [20, (lane) => write(lane)],
  [2, (lane) => write(lane, 20)],
  [2, (lane) => ask(lane, "plc_stop", {}, "STOP")],
  [3, (lane) => ask(lane, "plc_start", {}, "RUN")],
  [2, transferAndLogIn],
  [4, (lane) => ask(lane, "login", {}, /logged in|login/i)],
  [1, (lane) => ask(lane, "logout", {}, /logged (out|in)/i)],
];

export const JOBS = WEIGHTS.flatMap(([weight, job]) => Array<Job>(weight).fill(job));
