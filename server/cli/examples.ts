import type { Tool } from "../tools/tool.ts";

function quote(word: string): string {
  return /^[\w./:=@%+,-][\w./:=@%+,#-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function words(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string")) return value;
  return [JSON.stringify(value)];
}

/** A tool's examples as shell commands. */
export function exampleCommands(tool: Tool): string[] {
  return tool.examples.map((example) => {
    const line = ["ctrlx-mcp", tool.name];
    for (const [name, value] of Object.entries(example)) {
      if (name === tool.positional) line.splice(2, 0, ...words(value));
      else line.push(`--${name}`, ...(value === true ? [] : words(value)));
    }
    return line.map(quote).join(" ");
  });
}
