import { fileURLToPath } from "node:url";
import manifest from "../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** A file that ships with the package. This module sits one folder below the root, in `server/` and in `dist/` alike. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}
