import { expect, test } from "vitest";
import { allObjects } from "../../server/iec/model.ts";
import { readPlcopen, writePlcopen } from "../../server/iec/plcopen/index.ts";
import { parseDeclaration } from "../../server/iec/syntax/parse.ts";
import { printDeclaration } from "../support/print.ts";
import { sampleProject } from "./sample.ts";

const project = sampleProject();
const xml = writePlcopen(project.objects, { name: project.name });
const paths = (text) => allObjects(readPlcopen(text).objects).map(({ path }) => path);
const named = (name) => allObjects(project.objects).find((object) => object.name === name)!;

test("writing and reading again gives the same project", () => {
  expect(readPlcopen(xml)).toEqual(project);
});

test("the typed declarations alone say what the text says", () => {
  const meanings = (objects) =>
    allObjects(objects).map(({ declaration }) => {
      const { tree, problems } = parseDeclaration(declaration ?? "");
      return [tree && printDeclaration(tree), problems];
    });
  expect(meanings(readPlcopen(writePlcopen(project.objects, { plainText: false })).objects)).toEqual(
    meanings(project.objects),
  );
});

test("CRLF, a byte-order mark and leading blank lines change nothing", () => {
  expect(readPlcopen(`\uFEFF\r\n${xml.replaceAll("\n", "\r\n")}`)).toEqual(project);
});

test("an export can leave out folders and members", () => {
  expect(paths(writePlcopen([named("Types")], { folders: false })).sort()).toEqual([
    "E_Mode",
    "ST_Axis",
    "T_Name",
    "U_Word",
  ]);
  expect(paths(writePlcopen([named("FB_Axis")], { recursive: false }))).toEqual(["FB_Axis"]);
  expect(paths(writePlcopen([named("Application")]))).toContain("Application/Task Configuration/Alarm");
});

test("a body that cannot be interpreted is carried along and named", () => {
  const il = writePlcopen([named("Main")]).replace(
    /<ST>[\s\S]*<\/ST>/,
    '<IL><xhtml xmlns="http://www.w3.org/1999/xhtml">LD a\nST b</xhtml></IL>',
  );
  const { objects } = readPlcopen(il);
  expect(objects[0]).toMatchObject({
    language: "il",
    problem: expect.stringContaining("IL"),
    drawing: expect.stringContaining("LD a\nST b"),
  });
  expect(readPlcopen(writePlcopen(objects)).objects).toEqual(objects);
});

test.each([
  ["a truncated export", xml.slice(0, xml.length / 2), /truncated: it ends at line \d+/],
  ["a binary project", "PK\u0003\u0004\u0014\0\0\0", /binary, like the IDE's own .project file/],
  ["a native export", "<ExportFile><StructuredView /></ExportFile>", /native export/],
  ["an empty file", " \n", /empty/],
  ["a broken tag", "<project>\n<types></typo></project>", /not well-formed at line 2/],
  ["an entity", '<!DOCTYPE p [<!ENTITY e "x">]><project>&e;</project>', /not well-formed/],
  ["endless nesting", "<project>".repeat(100_000), /deeper than the limit of 256/],
])("%s is refused with its cause and how to export", (_, text, cause) => {
  expect(() => readPlcopen(text)).toThrow(
    expect.objectContaining({
      message: expect.stringMatching(cause),
      remedy: expect.stringContaining("Export PLCopenXML"),
    }),
  );
});

test("a character that XML cannot carry is refused, not replaced", () => {
  expect(() => writePlcopen([{ ...named("Main"), implementation: "s := '\u0002';" }])).toThrow(
    /Main holds the character 16#02/,
  );
});
