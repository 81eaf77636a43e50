import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { vi } from "vitest";

/** Runs `work` while there is room below `folder` for so many more files. The next is cut off, as the system does it. */
export async function withRoomFor<T>(files: number, folder: string, work: () => Promise<T>): Promise<T> {
  const [write, copy, writeLater] = [fs.writeFileSync, fs.promises.copyFile, fs.promises.writeFile];
  const take = (file: unknown, data?: any, options?: any) => {
    if (!String(file).startsWith(folder) || files-- > 0) return;
    if (data) write(String(file), data.slice(0, data.length / 2), options);
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC", syscall: "write" });
  };
  const spies = [
    vi.spyOn(fs, "writeFileSync").mockImplementation((...args) => take(...args) ?? write(...args)),
    vi.spyOn(fs.promises, "writeFile").mockImplementation(async (...args) => take(...args) ?? writeLater(...args)),
    vi.spyOn(fs.promises, "copyFile").mockImplementation(async (...args) => take(args[1]) ?? copy(...args)),
  ];
  syncBuiltinESMExports();
  try {
    return await work();
  } finally {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  }
}

/** The text of each file below a folder, by its path from there. */
export function contentOf(folder: string): Record<string, string> {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = names.filter((name) => fs.statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(join(folder, name), "utf8")]));
}
