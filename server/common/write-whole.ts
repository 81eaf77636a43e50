import { writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";
import { fullDiskAt } from "./failure.ts";

interface Options {
  mode?: number;
  /** Whether it must outlast a power cut. Default: true. */
  fsync?: boolean;
}

/**
 * Replaces a file, or leaves it as it was. We fill the library's temporary file ourselves, since it takes a short
 * write for a whole one, and on a disk that fills up would put the stump in the file's place.
 */
export async function writeWhole(file: string, data: string | Uint8Array, options: Options = {}): Promise<void> {
  await writeFileAtomic(file, "", { ...options, tmpfileCreated: (draft) => writeFile(draft, data) }).catch((error) => {
    throw fullDiskAt(file, error);
  });
}

export function writeWholeSync(file: string, data: string, options: Options = {}): void {
  writeFileAtomic.sync(file, "", { ...options, tmpfileCreated: (draft) => writeFileSync(draft, data) });
}
