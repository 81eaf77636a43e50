import { expect, test } from "vitest";
import { allObjects } from "../../server/iec/model.ts";
import type { VirtualIde } from "../../server/virtual/index.ts";
import { startScripted } from "./scripted.ts";

const files = {
  "PRG_Rungs.st": `PROGRAM PRG_Rungs
VAR
  a, b, c, d : BOOL;
  t : TON;
END_VAR
NETWORK First
  a -> d
NETWORK Second
  (a | b t(PT := T#1S)) -> c
END_PROGRAM`,
};

const ROUND_TRIP = `
rungs = [each for each in project.find("PRG_Rungs", True) if each.has_textual_declaration][0]
app.import_xml(ConflictResolve.Replace, project.export_xml([rungs], None, True, False, True), False)
rungs.export_native("rungs.export")
return open("rungs.export", "rb").read().count(b'"OutCommented" Type="bool">True')`;

const textOf = (ide: VirtualIde) =>
  allObjects(ide.project().objects).find(({ language }) => language === "ld")!.implementation;

test("ladder survives export and import, unless the import puts parallel boxes in series", async () => {
  const { ide, run } = await startScripted({ files });
  await run(ROUND_TRIP);
  expect(textOf(ide)).toMatch(/\(a \| b t\(/);
  ide.quirks.importSerialisesBoxes = true;
  await run(ROUND_TRIP);
  expect(textOf(ide)).not.toMatch(/\(a \| b t\(/);
});

test("only the native export has a disabled network, and an import deletes it", async () => {
  const { ide, run } = await startScripted({ files });
  ide.engineer.disableNetwork("PRG_Rungs", 1);
  expect(textOf(ide)).not.toContain("First");
  expect(await run(ROUND_TRIP.replace(/^app\.import_xml.*$/m, ""))).toBe(1);
  expect(await run(ROUND_TRIP)).toBe(0);
});

test("the engineer's change to a rung shows in the export", async () => {
  const { ide, run } = await startScripted({ files });
  ide.engineer.edit("PRG_Rungs", { implementation: "NETWORK Third\n  /a -> d\n" });
  expect(await run("return project.export_xml([app], None, True)")).toMatch(/Third.*negated="true"/s);
});
