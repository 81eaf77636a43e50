import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readSource } from "../../server/common/source.ts";
import { readFolder } from "../../server/iec/folder/read.ts";
import { writeFolder } from "../../server/iec/folder/write.ts";
import { allObjects } from "../../server/iec/model.ts";
import { packagePath } from "../../server/package.ts";
import { contentOf } from "./content.ts";

const object = (name, kind, fields = {}, children: any[] = []) => ({ name, kind, path: "", children, ...fields });

function projectOf(objects, prefix = "") {
  for (const item of objects) {
    item.path = prefix + item.name;
    projectOf(item.children, `${item.path}/`);
  }
  return { name: "P", objects };
}

function expectRoundTrip(project) {
  const files = writeFolder(project);
  const loaded = readFolder(files);
  expect(contentOf(loaded.project)).toEqual(contentOf(project));
  expect(writeFolder(loaded.project)).toEqual(files);
  return { files, loaded };
}

test("a block is written in ordinary IEC form", () => {
  const project = projectOf([
    object("FB", "pou", { declaration: "FUNCTION_BLOCK FB\nVAR\nEND_VAR\n", implementation: "a;", language: "st" }, [
      object("Inner", "folder", {}, [
        object("M", "method", { declaration: "// Does b.\nMETHOD M\n", implementation: "b;", language: "st" }),
      ]),
      object("Act", "action", {
        implementation: "NETWORK It's a PROGRAM\n  a -> b",
        language: "ld",
        drawing: "<body/>",
      }),
      object("P", "property", { declaration: "PROPERTY P : INT" }, [
        object("Get", "accessor", { declaration: "", implementation: "P := 1;", language: "st" }),
      ]),
    ]),
  ]);
  const { files } = expectRoundTrip(project);
  expect(Object.keys(files)).toEqual(["ctrlx.json", "FB.st"]);
  expect(files["FB.st"]).toBe(`FUNCTION_BLOCK FB
VAR
END_VAR

a;

//@ folder "Inner"
// Does b.
METHOD M

b;
END_METHOD

ACTION Act
NETWORK It's a PROGRAM
  a -> b
END_ACTION

PROPERTY P : INT

GET
P := 1;
END_GET
END_PROPERTY
END_FUNCTION_BLOCK
`);
});

test("the demo line is exactly what a pull would write", async () => {
  const { files } = await readSource(packagePath("examples/demo-line"));
  const written = Object.entries(files).filter(([file]) => !file.endsWith(".test.st"));
  expect(writeFolder(readFolder(files).project)).toEqual(Object.fromEntries(written));
});

test("no name leads out of the folder, upsets Windows or collides without case", () => {
  const names = ["..", ".", "", "../../x", "a/b", "a\\b", "C:", "CON", "nul.x", "x.", " x", "Same", "SAME", "Same~2"];
  names.push(
    "a.test",
    ".git",
    "node_modules",
    "ctrlx.json",
    "%41",
    "__proto__",
    "x".repeat(300),
    "語".repeat(300),
    "a\nb",
  );
  const list = (name) => object(name, "gvl", { declaration: "VAR_GLOBAL\nEND_VAR" });
  const folders = names.map((name, index) => object(name, "folder", {}, [list(`G${index}`)]));
  const { files } = expectRoundTrip(projectOf([...folders, ...names.map(list)]));
  const paths = Object.keys(files);
  expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(2 * names.length + 1);
  for (const path of paths) {
    expect(posix.normalize(path)).toBe(path);
    for (const part of path.split("/")) {
      expect(part).not.toMatch(/^[. ]|[. ]$|[\\:\n]|^(con|nul)(\.|$)|^node_modules$|\.test\.st$/i);
      expect(Buffer.byteLength(part)).toBeLessThanOrEqual(255);
    }
  }
});

const SPLINTERS = [
  ...[
    "\n",
    "\n",
    "\n",
    "\n\n",
    " ",
    "\t",
    "x := 1;",
    "// note",
    "(* note *)",
    "{pragma}",
    "VAR",
    "END_VAR",
    "\nVAR\nEND_VAR",
  ],
  ...[
    "(*",
    "*)",
    "{",
    "'",
    "\ufeff",
    "\u2028",
    "END_METHOD",
    "END_FUNCTION_BLOCK",
    "END_TYPE",
    "METHOD Q",
    "PROGRAM Q",
    "GET",
    "SET",
  ],
  ...[
    "NETWORK x",
    "TEST 'x'",
    "\n//@ end",
    "\n//@ implementation",
    "\n//@ declaration",
    '\n//@ folder "F"',
    "\n//@@",
    "\n//@ persistent",
  ],
];
const noise = fc
  .oneof(
    fc.array(fc.constantFrom(...SPLINTERS.slice(0, 13)), { maxLength: 5 }),
    fc.array(fc.constantFrom(...SPLINTERS), { maxLength: 4 }),
  )
  .map((parts) => parts.join(""));
const around = (header) =>
  fc.tuple(fc.oneof(fc.constant(""), noise), noise).map(([before, after]) => before + header + after);
const body = {
  implementation: noise,
  language: fc.constantFrom("st", "st", "st", "ld", "sfc"),
};
const unit = (name, kind, fields, children: any = fc.constant([])) =>
  fc.tuple(fc.record(fields), children).map(([values, inner]: any) => object(name, kind, values, inner));
const some = (...items) =>
  fc.tuple(...items.map((item) => fc.option(item, { freq: 3 }))).map((found) => found.filter(Boolean));
const accessors = some(...["Get", "Set"].map((name) => unit(name, "accessor", { declaration: noise, ...body })));
const members = some(
  unit("M", "method", { declaration: around("METHOD M : INT"), ...body }),
  unit("P", "property", { declaration: around("PROPERTY P : INT") }, accessors),
  unit('a "b"', "folder", {}, some(unit("A", "action", body), unit("Empty", "folder", {}))),
  unit("T", "transition", { ...body, language: fc.constant("cfc"), drawing: noise, problem: fc.constant("a\nb") }),
);
const code = some(
  unit("FB", "pou", { declaration: around("FUNCTION_BLOCK FB"), ...body }, members),
  unit(
    "I",
    "interface",
    { declaration: around("INTERFACE I") },
    some(unit("M", "method", { declaration: around("METHOD M") })),
  ),
  unit("D", "dut", { declaration: around("TYPE D : INT; END_TYPE") }),
  unit("G", "gvl", { declaration: around("VAR_GLOBAL END_VAR") }),
  unit("R", "persistent_gvl", { declaration: around("VAR_GLOBAL PERSISTENT END_VAR") }),
  unit("Locked", "pou", { problem: fc.constant("It is protected.") }),
);

test("any text comes back exactly, however broken, and each line is found in its file", () => {
  const tree = some(
    unit("App1", "application", {}, code),
    unit("App2", "application", {}, some(unit("F", "folder", {}, code))),
  );
  const holds = (objects) => {
    const { files, loaded } = expectRoundTrip(projectOf(structuredClone(objects)));
    for (const item of allObjects(loaded.project.objects)) {
      for (const part of ["declaration", "implementation"] as const) {
        item[part]?.split("\n").forEach((text, index) => {
          const { file, line } = loaded.locate(item.path, part, index + 1)!;
          if (text && !text.startsWith("//@")) expect(files[file]!.split("\n")[line - 1]).toContain(text);
        });
      }
    }
  };
  fc.assert(fc.property(tree, holds), { seed: 3, numRuns: Number(process.env.CTRLX_MCP_RUNS ?? 300) });
});
