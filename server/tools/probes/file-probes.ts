import { type Answer, NOT_USED, type Probe } from "./probe.ts";
import type { Scratch } from "./scratch.ts";

const withRecord =
  (then: (scratch: Scratch) => Promise<Answer>) =>
  async (scratch: Scratch): Promise<Answer> =>
    (await scratch.ask("make_record")) ? then(scratch) : { untried: "No download record could be made." };

/** A boot application made offline also writes the download record. Reopening is last: it may leave no project. */
export const FILE_PROBES: Probe<Scratch>[] = [
  {
    id: "record",
    claim: "The download record lies beside the project, under the name that the bridge looks for",
    otherwise: "doctor --online tells whether a real download leaves one.",
    run: async ({ ask }) => (await ask("make_record")) || "Creating a boot application left none.",
  },
  {
    id: "link_always",
    claim: "Building uncalled code leaves the project equal to its last transfer",
    needs: ["record"],
    otherwise: "After build with uncalled, login no longer attaches. Use check_code instead.",
    run: withRecord(async ({ ide, ask }) => {
      if (!(await ask("up_to_date"))) return { untried: "The IDE does not count it as equal to begin with." };
      return !(await ide.call("build.thorough", { uncalled: true, clean: false })).outdated || "It differs afterwards.";
    }),
  },
  {
    id: "rebuild",
    claim: "rebuild keeps the download record",
    needs: ["record"],
    otherwise: NOT_USED,
    run: withRecord(async ({ ask }) => (await ask("rebuild")) || "It is gone."),
  },
  {
    id: "save_as",
    claim: "save_as takes the download record along",
    needs: ["record"],
    otherwise: NOT_USED,
    run: withRecord(async ({ ask }) => (await ask("save_as")) || "It stays behind."),
  },
  {
    id: "reopen",
    claim: "A saved project can be closed and opened again, with no question asked",
    async run({ ide, path }) {
      await ide.call("project.save", {});
      await ide.call("project.close", { discard: false });
      await ide.call("project.open", { path, discard: false });
      return true;
    },
  },
];
