import { readFile } from "node:fs/promises";
import { hasCode } from "../common/failure.ts";

export async function readIfPresent(file: string): Promise<Buffer | undefined> {
  try {
    return await readFile(file);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

/** The `set NAME=value` lines of a batch file, by upper-case name. */
export async function readBatchSettings(file: string): Promise<Record<string, string | undefined>> {
  const text = new TextDecoder().decode(await readIfPresent(file));
  const lines = text.matchAll(/^[ \t@]*set[ \t]+"?(\w+)=([^"\r\n]*)/gim);
  return Object.fromEntries([...lines].map(([, name = "", value = ""]) => [name.toUpperCase(), value.trim()]));
}
