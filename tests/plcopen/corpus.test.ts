import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { allObjects } from "../../server/iec/model.ts";
import { readPlcopen, writePlcopen } from "../../server/iec/plcopen/index.ts";
import { parseDeclaration } from "../../server/iec/syntax/parse.ts";
import { corpus, corpusPath, exportNames } from "../support/corpus.ts";

const TAGS = {
  pou: /<pou /g,
  dut: /<(dataType|union) /g,
  method: /<Method /g,
  property: /<Property /g,
  action: /<action name=/g,
  interface: /<Interface /g,
  task: /<task /g,
  device: /<configuration /g,
  application: /<resource /g,
  folder: /<Folder /g,
};

/** A declaration's tree without positions. */
const meaning = (text) =>
  JSON.stringify(parseDeclaration(text).tree, (key, value) =>
    key === "start" || key === "end" || key === "comment" ? undefined : typeof value === "bigint" ? `${value}` : value,
  );

describe.skipIf(!corpus).each(exportNames())("the export %s", (file) => {
  const xml = () => readFileSync(corpusPath("plcopen", file), "utf8");

  test("loads with every object, and each declaration parses", () => {
    const text = xml();
    const objects = allObjects(readPlcopen(text).objects);
    for (const [kind, tag] of Object.entries(TAGS)) {
      expect(objects.filter((object) => object.kind === kind).length, kind).toBe(text.match(tag)?.length ?? 0);
    }
    expect(new Set(objects.map((object) => object.path)).size).toBe(objects.length);
    const errors = objects.flatMap(({ path, declaration }) =>
      (declaration ? parseDeclaration(declaration).problems : [])
        .filter((problem) => problem.severity === "error")
        .map((problem) => `${path}: ${problem.message}`),
    );
    expect(errors).toEqual([]);
  });

  test("is the same after writing and reading again", () => {
    const project = readPlcopen(xml());
    expect(readPlcopen(writePlcopen(project.objects, { name: project.name }))).toEqual(project);
  });

  test("is written with typed declarations that say the same as the text", () => {
    const { objects } = readPlcopen(xml());
    const typed = readPlcopen(writePlcopen(objects, { plainText: false })).objects;
    const declarations = (roots) =>
      allObjects(roots).map(({ path, declaration }) => [path, meaning(declaration ?? "")]);
    const empty = /\{"section":"\w+","constant":false,"retain":false,"persistent":false,"variables":\[\]\},?/g;
    const tidy = (roots) => declarations(roots).map(([path, tree]) => [path, tree?.replace(empty, "").toLowerCase()]);
    expect(tidy(typed)).toEqual(tidy(objects));
  });
});
