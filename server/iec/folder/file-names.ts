// What Windows, a path or our own reader would take for something else.
const UNSAFE =
  /[\p{Cc}<>:"/\\|?*%~]|^[. ]|[. ]$|\.(?=test$)|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|node_modules$)./giu;
const LONGEST = 80;

const escapeCharacter = (character: string) =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

/** Hands out the names within one directory: each stays inside it and differs from the rest without case. */
export class FileNames {
  private readonly taken = new Set<string>();

  constructor(...reserved: string[]) {
    for (const name of reserved) this.taken.add(name.toUpperCase());
  }

  claim(objectName: string, extension = ""): string {
    const stem = [...objectName]
      .slice(0, LONGEST)
      .join("")
      .replace(UNSAFE, escapeCharacter)
      .replace(/\p{Cs}/gu, "_");
    for (let count = 1; ; count++) {
      const name = `${stem}${count > 1 || !stem ? `~${count}` : ""}${extension}`;
      const key = name.normalize().toUpperCase();
      if (this.taken.has(key)) continue;
      this.taken.add(key);
      return name;
    }
  }
}

/** The object's name in a directory's name, or in a file's name without its extension. */
export function objectNameOf(stem: string): string {
  return stem
    .replace(/~\d+$/, "")
    .replace(/%([\dA-F]{2})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
