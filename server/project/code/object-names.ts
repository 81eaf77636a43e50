import { Failure } from "../../common/failure.ts";

export async function checkName(name: string): Promise<void> {
  const [{ keywords }, { valueType }] = await Promise.all([
    import("../../iec/syntax/tokens.ts"),
    import("../../iec/values.ts"),
  ]);
  if (!/^[a-z_]\w{0,254}$/i.test(name) || name.includes("__")) {
    const remedy = "Use letters, digits and single underscores, and start with a letter.";
    throw new Failure("bad_name", `"${name}" is not an IEC name.`, remedy);
  }
  if (keywords.has(name.toUpperCase()) || valueType(name)) {
    throw new Failure("bad_name", `${name} is a keyword.`, "Choose another name.");
  }
}

export function checkFolderName(name: string): void {
  if (!/^[^/\\\p{Cc}]{1,255}$/u.test(name) || name !== name.trim() || /^\.+$/.test(name)) {
    const remedy = "Give one level, with no slash and no space at either end.";
    throw new Failure("bad_name", `"${name}" cannot be a folder's name.`, remedy);
  }
}
