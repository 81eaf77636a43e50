import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { Failure, hasCode } from "./failure.ts";
import { writeWhole } from "./write-whole.ts";

/** Writes a report to a path that the user has named. It replaces an earlier one of that `kind`, and no other file. */
export async function writeReport(
  path: string,
  text: string,
  kind: string,
  isOfKind: (existing: string) => boolean,
): Promise<void> {
  const existing = await readFile(path, "utf8").catch((error) =>
    hasCode(error, "ENOENT") ? "" : Promise.reject(error),
  );
  if (existing.trim() && !isOfKind(existing))
    throw new Failure("file_exists", `${path} exists and is no ${kind}.`, "Name another file.");
  await mkdir(dirname(path), { recursive: true });
  await writeWhole(path, text);
}
