import { describe, expect, test } from "vitest";
import { readSource } from "../../server/common/source.ts";
import { readFolder } from "../../server/iec/folder/read.ts";
import { writeFolder } from "../../server/iec/folder/write.ts";
import { loadSource } from "../../server/iec/load.ts";
import { allObjects } from "../../server/iec/model.ts";
import { parseDeclaration, parseImplementation } from "../../server/iec/syntax/parse.ts";
import { contentOf } from "../folder/content.ts";
import { corpus, corpusPath, exportNames, recordedCases } from "../support/corpus.ts";

describe.skipIf(!corpus)("other people's code", () => {
  test.each(exportNames())("%s parses, and survives the source folder in plain IEC form", async (name) => {
    const { project } = loadSource(await readSource(corpusPath("plcopen", name)));
    for (const { path, declaration = "", implementation = "", language } of allObjects(project.objects)) {
      expect(parseDeclaration(declaration).problems, path).toEqual([]);
      if (language === "st") expect(parseImplementation(implementation).problems, path).toEqual([]);
    }
    const files = writeFolder(project);
    const again = readFolder(files).project;
    expect(contentOf(again)).toEqual(contentOf(project));
    expect(writeFolder(again)).toEqual(files);
    expect(Object.values(files).filter((text) => text.includes("//@ verbatim pou"))).toEqual([]);
  });

  test("the recorded cases have a syntax error exactly where CODESYS found one", () => {
    for (const { name, vars, body, compileError = "" } of recordedCases()) {
      const problems = [...parseDeclaration(`VAR ${vars} END_VAR`).problems, ...parseImplementation(body).problems];
      const expected = compileError.startsWith("Unexpected token") ? [expect.stringContaining(compileError)] : [];
      expect(
        problems.map(({ message }) => message),
        name,
      ).toEqual(expected);
    }
  });
});
