/** An expected failure: a stable snake_case code, the cause, and what the user can do about it. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly remedy: string = "",
    readonly data?: unknown,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const isFullDisk = (error: unknown): boolean => hasCode(error, "ENOSPC", "EDQUOT");

/** The system's error for a full disk does not say which file, and so which disk, it means. */
export function fullDiskAt(file: string, error: unknown): unknown {
  if (!isFullDisk(error)) return error;
  return new Failure("disk_full", `There is no room to write ${file}.`, "Free some disk space and call again.");
}
