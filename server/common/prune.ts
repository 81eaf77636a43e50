import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";

/** Deletes all but the newest `kept` files of a folder that only we write to. */
export async function prune(folder: string, kept: number): Promise<void> {
  const names = await readdir(folder);
  if (names.length <= kept) return;
  const files = await Promise.all(
    names.map(async (name) => {
      const file = join(folder, name);
      // Another server may be pruning too.
      const info = await stat(file).catch(() => undefined);
      return info?.isFile() ? { file, time: info.mtimeMs } : [];
    }),
  );
  const newestFirst = files.flat().sort((a, b) => b.time - a.time || (a.file < b.file ? 1 : -1));
  await Promise.all(newestFirst.slice(kept).map(({ file }) => rm(file, { force: true })));
}
