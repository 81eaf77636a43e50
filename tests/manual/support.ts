import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../../server/package.ts";

export const read = (path: string) => readFileSync(packagePath(path), "utf8");

export function filesIn(folder: string, pattern: RegExp): string[] {
  const names = readdirSync(packagePath(folder), { recursive: true, encoding: "utf8" });
  return names.filter((name) => pattern.test(name)).map((name) => `${folder}/${name}`);
}

export const SKILLS = filesIn("skills", /SKILL\.md$/);
export const PAGES = ["README.md", ...filesIn("docs", /\.md$/), ...filesIn("examples", /\.md$/), ...SKILLS];

const FENCE = /^(`{3,})(\w*)\n(.*?)^\1$/gms;

export function fences(text: string, language: string): string[] {
  return [...text.matchAll(FENCE)].filter((match) => match[2] === language).map((match) => match[3]);
}

export function inlineCode(text: string): string[] {
  return [...text.replace(FENCE, "").matchAll(/`([^`\n]+)`/g)].map((match) => match[1]);
}

/** The codes that troubleshooting.md explains, in the first column of its tables. */
export function documentedCodes(): string[] {
  return [...read("docs/troubleshooting.md").matchAll(/^\| (`.*?) \|/gm)].flatMap((row) => inlineCode(row[1]));
}
