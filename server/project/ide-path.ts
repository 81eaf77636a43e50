import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { posix, resolve, win32 } from "node:path";
import { Failure } from "../common/failure.ts";
import type { Ide } from "../ide/ide.ts";

export interface Machines {
  /** The IDE runs on Windows. */
  windows: boolean;
  cwd: string;
  /** Our WSL distribution, if we run in one. */
  distribution?: string;
}

const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)/i;

/** Explorer's "Copy as path" adds quotes, and no shell stands between an MCP client and us to expand `~`. */
function asMeant(typed: string): string {
  const bare = typed.trim().replace(/^"(.*)"$/, "$1");
  return bare.replace(/^~(?=\/|$)/, () => homedir());
}

/** A path as the user typed it, spelt for the IDE. `extension` is added where the name lacks it. */
export async function idePath(ide: Ide, cwd: string, path: string, extension: string): Promise<string> {
  const { windows } = await ide.call("project.system", {});
  return translatePath(path, extension, { windows, cwd, distribution: process.env.WSL_DISTRO_NAME });
}

export function translatePath(typed: string, extension: string, { windows, cwd, distribution }: Machines): string {
  const bare = asMeant(typed);
  const path = /\.(project|library|projectarchive|xml)$/i.test(bare) ? bare : bare + extension;
  if (WINDOWS_PATH.test(path) || WINDOWS_PATH.test(cwd)) return win32.resolve(WINDOWS_PATH.test(cwd) ? cwd : "", path);
  const absolute = posix.resolve(cwd, path);
  if (!windows) return absolute;
  const [, drive, rest] = /^\/mnt\/([a-z])\/(.*)$/i.exec(absolute) ?? [];
  if (drive) return win32.normalize(`${drive.toUpperCase()}:/${rest}`);
  if (distribution) return win32.join("\\\\wsl.localhost", distribution, absolute);
  throw new Failure(
    "bad_path",
    `The IDE's PC cannot reach ${absolute}.`,
    "Give a Windows path, like C:\\PLC\\Line.project.",
  );
}

/** A path to a file that we read or write ourselves. On WSL, `C:\x` is `/mnt/c/x`. */
export function localPath(cwd: string, typed: string): string {
  const path = asMeant(typed);
  const [, drive, rest = ""] = (process.platform !== "win32" && /^([a-z]):[\\/](.*)$/i.exec(path)) || [];
  if (!drive) return resolve(cwd, path);
  const mount = `/mnt/${drive.toLowerCase()}`;
  if (existsSync(mount)) return `${mount}/${rest.replaceAll("\\", "/")}`;
  const message = `${path} is a Windows path, and ctrlx-mcp runs on a machine without ${mount}.`;
  throw new Failure("bad_path", message, "Give a path on that machine.");
}
