import { listed } from "../../common/wording.ts";
import type { Inexact } from "../cycle/index.ts";

/** An instance of a library's block, at which the code cannot be followed further. */
export interface LibraryBlock {
  instance: string;
  block: string;
  library?: string;
  /** Its inputs and outputs that could be read, as ST spells their values. */
  pins: Record<string, string>;
  /** For a motion block, and for an axis itself. */
  axis?: { name: string; values: Record<string, string> };
}

/** Why a chain ends where it does. Each `at` is a place in the code, such as `FB_Motor:2`. */
export type Reason =
  | { kind: "input"; address?: string; device?: string; channel?: string }
  | { kind: "force"; codeGives?: string }
  | { kind: "timer"; elapsed?: string; limit?: string }
  | ({ kind: "library" } & LibraryBlock)
  | { kind: "unwritten" | "constant" | "set_by_runtime" | "unreadable" | "too_far" }
  | { kind: "only_cleared" | "never_reset" | "seals_itself" | "fixed" | "computed" | "no_transition"; at: string }
  | { kind: "no_way_forward" | "blocked_for_good" | "moving_on" }
  | { kind: "not_reached" | "faulty_code"; at: string }
  | { kind: "overwritten" | "undone"; at: string; otherAt: string }
  | { kind: "contradicted"; at: string; codeGives: string }
  | { kind: "instance_not_called" | "program_not_called"; name: string }
  | { kind: "written_elsewhere"; path: string }
  | { kind: "not_modelled"; what: Inexact; name: string; at: string }
  | { kind: "stopped"; byException: boolean };

/** What there is to say about a variable on the way to a root. */
export type Note =
  | { kind: "sealed_in" | "force_overwritten" | "not_running" }
  | { kind: "latched"; setAt: string[] }
  | { kind: "last_write_wins"; at: string; otherAt: string }
  | { kind: "skipped"; heldAt?: string }
  | { kind: "waits"; for: string }
  | { kind: "held_back" };

const CAUSES = {
  input: "input",
  force: "force",
  timer: "timer",
  library: "library",
  unwritten: "outside",
  only_cleared: "outside",
  constant: "code",
  fixed: "code",
  not_reached: "code",
  overwritten: "code",
  undone: "code",
  never_reset: "latch",
  seals_itself: "latch",
  no_transition: "state",
  no_way_forward: "state",
  blocked_for_good: "state",
  moving_on: "unknown",
  computed: "computed",
  instance_not_called: "not_called",
  program_not_called: "not_called",
  stopped: "stopped",
  set_by_runtime: "unknown",
  unreadable: "unknown",
  too_far: "unknown",
  contradicted: "unknown",
  written_elsewhere: "unknown",
  not_modelled: "unknown",
  faulty_code: "unknown",
} as const satisfies Record<Reason["kind"], string>;

/** The broad kind of a reason. */
export type Cause = (typeof CAUSES)[Reason["kind"]];

export const causeOf = ({ kind }: Reason): Cause => CAUSES[kind];

const NOT_MODELLED: Record<Inexact, (name: string) => string> = {
  unseen_code: (name) => `comes from ${name || "a library"}, whose code cannot be seen`,
  unconfirmed_model: (name) => `comes from ${name}, whose code cannot be seen`,
  sealed: (name) => `comes from ${name}, which is not followed`,
  other_task: () => "is written by another task",
  pointer: () => "is reached through a pointer whose target is not known",
  overlap: (name) => `shares its memory with ${name}`,
  large_array: () => "lies in an array that is too large to follow",
  string: () => "is worked out from a text, which is not followed",
  loop: () => "is written in a loop with too many passes to follow",
  unsupported: (name) => `comes from ${name}, which is not followed`,
};

const listOf = (values: Record<string, string>): string =>
  Object.entries(values)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");

export function reasonText(reason: Reason): string {
  switch (reason.kind) {
    case "input":
      return ["input", reason.device, reason.channel, reason.address && `(${reason.address})`]
        .filter(Boolean)
        .join(" ");
    case "force":
      return `forced${reason.codeGives === undefined ? "" : `; its code gives ${reason.codeGives}`}`;
    case "timer":
      return reason.elapsed ? `still running, ${reason.elapsed} of ${reason.limit ?? "?"}` : "its time has not run out";
    case "library": {
      const { instance, block, pins, axis } = reason;
      const own = Object.keys(pins).length > 0 ? `, with ${listOf(pins)}` : "";
      const ofAxis = axis
        ? `; its axis is ${axis.name}${Object.keys(axis.values).length > 0 ? `, with ${listOf(axis.values)}` : ""}`
        : "";
      return `set by the library block ${instance} (${block})${own}${ofAxis}`;
    }
    case "unwritten":
      return "no code writes it (an initial value, or set by an HMI)";
    case "only_cleared":
      return `the code only clears it, at ${reason.at}, so an HMI or another client must set it`;
    case "constant":
      return "a constant";
    case "fixed":
      return `the code at ${reason.at} gives it no other value`;
    case "not_reached":
      return `${reason.at} could change it, but nothing was found that would make it do so`;
    case "overwritten":
      return `${reason.at} always overwrites what ${reason.otherAt} assigns`;
    case "undone":
      return `${reason.at} keeps it so, and would undo what ${reason.otherAt} assigns`;
    case "never_reset":
      return `set at ${reason.at}, and no code resets it`;
    case "seals_itself":
      return `holds itself at ${reason.at}, and nothing releases it`;
    case "no_transition":
      return `no code leads from this value to the one that is needed; see ${reason.at}`;
    case "no_way_forward":
      return "no transition leads forward from this step to what is needed";
    case "blocked_for_good":
      return "its next transition needs what the code never gives, or what a sequence gives that waits for this one";
    case "moving_on":
      return "nothing was found that holds it, so it may be about to change";
    case "computed":
      return `computed at ${reason.at}; ask about it to go on`;
    case "instance_not_called":
      return `no code calls ${reason.name}`;
    case "program_not_called":
      return `only ${reason.name} writes it, and no task calls that program`;
    case "stopped":
      return reason.byException
        ? "halted by an exception, so no code runs; get_diagnostics tells more"
        : "the controller is stopped, so no code runs";
    case "set_by_runtime":
      return "the runtime sets it, for a device";
    case "unreadable":
      return "cannot be read from the controller";
    case "too_far":
      return "this answer stops here; explain it next";
    case "contradicted":
      return `${reason.at} assigns ${reason.codeGives}, so an HMI, a pointer or another task writes it too, or it changed while it was read`;
    case "written_elsewhere":
      return `written in ${reason.path}, which was not followed: it may run only at start-up, after an exception, or never`;
    case "faulty_code":
      return `rests on code with an error, at ${reason.at}`;
    case "not_modelled":
      return `${NOT_MODELLED[reason.what](reason.name)} (${reason.at})`;
  }
}

export function noteText(note: Note): string {
  switch (note.kind) {
    case "sealed_in":
      return "holds itself (seal-in)";
    case "force_overwritten":
      return "forced, but the code overwrites that within each cycle";
    case "latched":
      return `latched at ${listed(note.setAt, 3, " or ")}, and waits for this reset`;
    case "last_write_wins":
      return `the last write wins: ${note.at} overwrites ${note.otherAt}`;
    case "skipped":
      return note.heldAt ? `held at this value by ${note.heldAt}` : "keeps its value until this assignment runs";
    case "waits":
      return `waits to go to ${note.for}`;
    case "not_running":
      return "this sequence is not being run";
    case "held_back":
      return "held in its step from here";
  }
}
