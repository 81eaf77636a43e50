import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { defineCommands } from "../../server/cli/commands.ts";
import { defineToolFlags } from "../../server/cli/tool-options.ts";
import { packagePath } from "../../server/package.ts";
import { parseArguments } from "../../server/tools/arguments.ts";
import { tools } from "../../server/tools/index.ts";
import { fences, inlineCode, PAGES, read } from "./support.ts";

/** The command line's parser for one command, with nothing behind it. */
function parserOf(name: string): Command {
  const program = new Command().exitOverride().configureOutput({ writeErr() {}, writeOut() {} });
  defineCommands(program, undefined);
  const tool = tools.find((each) => each.name === name);
  if (!tool) {
    const command = program.commands.find((each) => each.name() === name);
    expect(command, `There is no command ${name}.`).toBeDefined();
    return command.action(() => {});
  }
  const command = program.command(name).option("--json");
  const readArguments = defineToolFlags(command, tool);
  return command.action(() => void parseArguments(tool, readArguments()));
}

function checkFlags(line: string): void {
  const [, name = ""] = line.split(" ");
  if (!/^[a-z]/.test(name) || name === "help") return;
  const flags = ["--help", ...parserOf(name).options.map(({ long }) => long)];
  expect(flags, line).toEqual(expect.arrayContaining(line.match(/(?<=[ [])--[\w-]+/g) ?? []));
}

function wordsOf(line: string): string[] {
  return execFileSync("sh", ["-fc", `printf '%s\\0' ${line}`], { encoding: "utf8" })
    .split("\0")
    .slice(1, -1);
}

/** Up to a pipe, a redirection, a substitution or a comment, so that the shell above only splits words. */
const COMMAND = /(?<=^|^\$ |&& |-- )ctrlx-mcp (?:'[^']*'|"[^"$`]*"|\\\n|(?!\s#)[^\n'"|&;<>$`()])+/gm;

// The tool reference is generated, and another test types its examples.
test.each(PAGES.filter((path) => path !== "docs/tools.md"))("the command line accepts the commands in %s", (path) => {
  const text = read(path);
  for (const line of inlineCode(text).filter((code) => code.startsWith("ctrlx-mcp "))) checkFlags(line);
  for (const line of ["sh", "bash", ""].flatMap((kind) => fences(text, kind)).flatMap((b) => b.match(COMMAND) ?? [])) {
    if (/ \[[-A-Z]| --(help|version)|^\S+ ([A-Z]|help)/.test(line)) checkFlags(line);
    else {
      const [name, ...words] = wordsOf(line);
      expect(() => parserOf(name).parse(words, { from: "user" }), line).not.toThrow();
    }
  }
});

test.each(PAGES)("the links in %s lead somewhere", (path) => {
  const anchorsOf = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const [link, target, anchor] of read(path).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)]*))?\)/g)) {
    const file = target ? join(dirname(path), decodeURI(target)) : path;
    expect(existsSync(packagePath(file)), link).toBe(true);
    if (anchor) expect(anchorsOf(file), link).toContain(anchor);
  }
});
