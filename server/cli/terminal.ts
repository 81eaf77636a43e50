import { createInterface } from "node:readline/promises";
import type { RunOptions } from "../tools/session.ts";

const COLOURS = { red: 31, green: 32, yellow: 33, dim: 2, bold: 1 };

export function paint(stream: NodeJS.WriteStream, colour: keyof typeof COLOURS, text: string): string {
  return stream.isTTY && stream.hasColors() ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
}

/** Project text must not be able to steer the terminal. */
function printable(text: string): string {
  return text.replace(/(?![\n\t]|\r\n)\p{Cc}/gu, "\uFFFD");
}

export function print(stream: NodeJS.WriteStream, text: string): void {
  stream.write(`${stream.isTTY ? printable(text) : text}\n`);
}

/** The line that names the error is red on a terminal. */
export function printError(text: string): void {
  const { stderr } = process;
  const shown = stderr.isTTY ? printable(text) : text;
  stderr.write(`${shown.replace(/^Error \(.*/m, (line) => paint(stderr, "red", line))}\n`);
}

/** Runs long work, which Ctrl+C cancels. Progress goes to stderr: on a terminal as one line that rewrites itself. */
export function withProgress<T>(work: (options: RunOptions) => Promise<T>): Promise<T> {
  const { stderr } = process;
  let shown = false;
  const clear = (): void => {
    if (shown) stderr.write("\r\x1b[K");
    shown = false;
  };
  const onProgress = (message: string): void => {
    clear();
    shown = stderr.isTTY;
    const line = printable(message).replace(/\s+/g, " ");
    stderr.write(shown ? paint(stderr, "dim", line.slice(0, stderr.columns - 1)) : `${line}\n`);
  };
  const cancel = new AbortController();
  process.once("SIGINT", () => cancel.abort());
  return work({ signal: cancel.signal, onProgress }).finally(clear);
}

export async function confirm(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await lines.question(`${printable(question)} [y/N] `)).trim());
  } finally {
    lines.close();
  }
}
