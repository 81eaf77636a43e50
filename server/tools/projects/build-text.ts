import { counted } from "../../common/wording.ts";
import type { BuildReport, Message } from "../../project/build.ts";

export function buildText({ app, verdict, upToDate, errors, warnings, messages, notes }: BuildReport): string {
  const headlines = {
    failed: `The build of ${app} FAILED: ${counted(errors, "error")}, ${counted(warnings, "warning")}.`,
    clean: upToDate
      ? `${app} is up to date: nothing has changed since its last good build. messages has that build's warnings.`
      : `${app} builds: 0 errors, ${counted(warnings, "warning")}.`,
    unknown: `The result is UNKNOWN: the IDE wrote no message, so ${app} may not have been built. Build it once in the IDE.`,
  };
  return [headlines[verdict], ...notes, ...messages.map(messageText)].join("\n");
}

export function messageText({
  object,
  part,
  line,
  column,
  position,
  severity,
  code,
  message,
  source,
}: Message): string {
  const within = line
    ? `${part === "declaration" ? "(declaration)" : ""}:${line}:${column}`
    : position
      ? ` [${position}]`
      : "";
  return (
    [object && object + within, severity, code, message].filter(Boolean).join(" ") + (source ? `\n    ${source}` : "")
  );
}
