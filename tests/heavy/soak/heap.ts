import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { VirtualIde } from "../../../server/virtual/index.ts";

/**
 * The blocks of memory that Python holds in the IDE's process, or 0 on IronPython. Unlike the size of the process, this
 * leaves out garbage: a replaced bridge is a cycle of about 1 MB, which waits for one of the rare full collections.
 */
export async function liveBlocks(ide: VirtualIde, folder: string): Promise<number> {
  const [script, result] = [join(folder, "heap.py"), join(folder, "heap.txt")];
  const lines = [
    "import gc, sys",
    "getattr(sys, '_clear_type_cache', int)()",
    "gc.collect()",
    `with open(${JSON.stringify(result)}, "w") as file:`,
    "    file.write(str(getattr(sys, 'getallocatedblocks', int)()))",
  ];
  await writeFile(script, `${lines.join("\n")}\n`);
  await ide.runScript(script);
  return Number(await readFile(result, "utf8"));
}
