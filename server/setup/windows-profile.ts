import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Failure, messageOf } from "../common/failure.ts";
import type { Environment } from "../common/home.ts";
import { DEFAULT_PORT } from "../tunnel/pairing.ts";

// PowerShell's default output garbles names that are not ASCII.
const PRINT_PROFILE = "[Console]::OutputEncoding = [Text.Encoding]::UTF8; $env:USERPROFILE";
const REMEDY = "Name a folder with --windows-dir DIR. If Windows cannot see it, copy it there afterwards.";

const isWsl = (env: Environment): boolean => Boolean(env.WSL_DISTRO_NAME || env.WSL_INTEROP);

async function output(env: Environment, command: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(command, args, { env, timeout: 60_000 });
  return stdout.trim();
}

/** A folder in the Windows profile, where only its user can read the key. */
export async function defaultWindowsDir(port: number, env: Environment): Promise<string> {
  const name = port === DEFAULT_PORT ? "ctrlx-mcp" : `ctrlx-mcp-${port}`;
  if (process.platform === "win32" && env.USERPROFILE) return join(env.USERPROFILE, name);
  if (!isWsl(env))
    throw new Failure("invalid_arguments", "This is not WSL, so there is no Windows profile here.", REMEDY);
  try {
    const profile = await output(env, "powershell.exe", "-NoProfile", "-NonInteractive", "-Command", PRINT_PROFILE);
    if (!profile) throw new Error("it gave no answer");
    return join(await output(env, "wslpath", "-u", profile), name);
  } catch (error) {
    throw new Failure("no_windows_profile", `Cannot ask Windows for your profile: ${messageOf(error)}`, REMEDY);
  }
}

/** Takes a folder as Windows writes it, too. */
export async function fromWindowsPath(folder: string, env: Environment): Promise<string> {
  if (process.platform === "win32" || !/^([a-z]:[\\/]|\\\\)/i.test(folder)) return folder;
  if (isWsl(env)) return output(env, "wslpath", "-u", folder);
  throw new Failure("invalid_arguments", `This machine cannot write to the Windows path ${folder}.`, REMEDY);
}

/** The folder as Windows knows it, or undefined if it is on no Windows drive and has to be copied. */
export async function toWindowsPath(folder: string, env: Environment): Promise<string | undefined> {
  if (process.platform === "win32") return folder;
  const path = isWsl(env) ? await output(env, "wslpath", "-w", folder).catch(() => "") : "";
  return /^[a-z]:\\/i.test(path) ? path : undefined;
}
