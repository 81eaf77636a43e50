import { capped, counted, listed } from "../../common/wording.ts";
import { APPLICATION } from "../../iec/proof/application.ts";
import type { Comparison } from "../../iec/proof/compare.ts";
import type { Difference } from "../../iec/proof/difference.ts";
import type { Story } from "../../iec/proof/story.ts";
import type { ProofReport } from "./jobs.ts";

const SHOWN_EVENTS = 20;
const SHOWN_EXAMPLES = 3;
const SHOWN_OUTPUTS = 30;
const LONGEST_TEST = 8000;

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export const endOf = ({ cycles, time }: Story): string => `after cycle ${cycles} (${time})`;

export function eventLines({ events }: Story): readonly string[] {
  const lines = events.map(({ cycle, time, set, restart, onlineChange }) => {
    const parts = [
      onlineChange && "the online change",
      restart && "a warm restart",
      ...Object.entries(set).map(([name, value]) => `${name} := ${value}`),
    ];
    return `Before cycle ${cycle}${cycle > 1 ? ` (${time})` : ""}: ${listed(
      parts.filter((part) => typeof part === "string"),
      20,
    )}`;
  });
  return lines.length > 0
    ? capped(lines, SHOWN_EVENTS, (count) => `${count} more; --json has all.`)
    : ["No input changes."];
}

const storyLines = (story: Story): string[] => [...indented(eventLines(story)), "", ...indented(story.diagram)];
const assumptionLines = (assumptions: string[]): string[] =>
  assumptions.length > 0 ? ["Assumed:", ...indented(assumptions)] : [];

export function proofText({ verdict, always, assumptions, reason, example, test = "", error }: ProofReport): string {
  const claim = always
    ? `${always} holds at the end of every cycle`
    : "no cycle divides by zero, leaves an array or follows a null pointer";
  if (verdict === "proved") return [`Proved: ${claim}.`, ...assumptionLines(assumptions)].join("\n");
  if (!example) return [`Undecided: it is open whether ${claim}.`, reason, ...assumptionLines(assumptions)].join("\n");
  return [
    error ? `Violated in cycle ${example.cycles}: ${error}` : `Violated: ${always} is FALSE ${endOf(example)}.`,
    "This run from a cold start shows it on the simulator. All other inputs keep their initial values.",
    ...storyLines(example),
    "",
    test.length > LONGEST_TEST
      ? "The test that fails in the same way is long; --json has it."
      : `This test fails in the same way:\n${test}`,
    "",
    ...assumptionLines(assumptions),
  ].join("\n");
}

/** What a change does, in a few sentences. It names at most `most` outputs of each kind. */
export function statementOf({ same, differs, undecided, sameUnlessWritten, assumed }: Comparison, most = 2): string {
  const change = ({ name, summary, example }: Difference) =>
    `Changes ${name}: ${example ? "for example " : ""}${summary}.`;
  const names = (outputs: { name: string }[]) =>
    listed(
      outputs.map(({ name }) => name),
      most,
    );
  const others = differs.length + undecided.length > 0 ? "The other" : "All";
  const condition = assumed.length > 0 ? `, as long as ${assumed.join(" and ")} holds in the new version` : "";
  const unchanged = `${same.length === 1 ? `${same[0]?.name} behaves` : `${others} ${same.length} outputs behave`} as before${condition}.`;
  const [first, ...rest] = differs;
  // Where nothing is decided, the reason is all that there is to tell. The application's name alone says nothing.
  const reason = (
    differs.length + same.length === 0 ? undecided[0] : undecided.find(({ name }) => name === APPLICATION)
  )?.reason;
  const sentences = [
    first && change(first),
    rest.length > 0 && `Also changes ${names(rest)}.`,
    undecided.length > 0 && `Not decided: ${names(undecided)}.`,
    reason,
    same.length > 0 && unchanged,
    sameUnlessWritten.length > 0 && `That is sure only if no HMI writes ${listed(sameUnlessWritten, most)}.`,
  ];
  return sentences.filter(Boolean).join(" ") || "The code has no outputs to compare.";
}

export function comparisonText(comparison: Comparison): string {
  const { same, differs, undecided, renamed, assumptions } = comparison;
  const more = (count: number) => `${count} more; --json has all.`;
  const differences = differs.map(({ name, summary, example }, index) =>
    example && index < SHOWN_EXAMPLES
      ? [`${name}: ${summary}. From a cold start:`, ...storyLines(example), ""].join("\n")
      : `${name}: ${summary}.`,
  );
  const reasons = new Map<string, string[]>();
  for (const { name, reason } of undecided) reasons.set(reason, [...(reasons.get(reason) ?? []), name]);
  const open = [...reasons].map(([reason, names]) => `${listed(names, 10)}: ${reason}`);
  return [
    statementOf(comparison),
    ...(differs.length > 0 ? [`Differs (${differs.length}):`, ...capped(differences, SHOWN_OUTPUTS, more)] : []),
    ...(open.length > 0 ? [`Undecided (${undecided.length}):`, ...indented(capped(open, 10, more))] : []),
    ...(same.length > 0
      ? [
          `Same for all ${comparison.assumed.length > 0 ? "assumed " : ""}inputs and all time (${counted(same.length, "output")}): ${listed(
            same.map(({ name }) => name),
            SHOWN_OUTPUTS,
          )}`,
        ]
      : []),
    ...(renamed.length > 0
      ? [
          `Taken as renamed: ${listed(
            renamed.map(({ from, to }) => `${from} → ${to}`),
            20,
          )}`,
        ]
      : []),
    ...assumptionLines(assumptions),
  ].join("\n");
}
