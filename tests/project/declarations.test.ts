import { describe, expect, test } from "vitest";
import { checkHeader } from "../../server/project/code/header.ts";
import { addVariables, removeVariable } from "../../server/project/code/variables.ts";

describe("a declaration", () => {
  const block = { name: "FB_A", kind: "pou", declaration: "FUNCTION_BLOCK FB_A" } as const;

  test.each([
    ["VAR\nEND_VAR", "lacks its header"],
    ["// FUNCTION_BLOCK FB_A\nVAR\nEND_VAR", "lacks its header"],
    ["FUNCTION_BLOCK FB_B", "names FB_B"],
    [`{${"'a' ".repeat(60)}`, "lacks its header"],
    [`'${"$a".repeat(60)}`, "lacks its header"],
    ["METHOD FB_A", "starts with METHOD"],
    ["FUNCTION_BLOCK FB_A\nVAR\nEND_VAR\nx := 1;\nEND_FUNCTION_BLOCK", "contains END_FUNCTION_BLOCK"],
  ])("%j is refused", (declaration, reason) => {
    expect(() => checkHeader(block, declaration)).toThrow(reason);
  });

  test.each([
    "(* a (* nested *) PROGRAM X *) {attribute 'a' := '}'} function_block public final fb_a EXTENDS FB_B",
    "FUNCTION_BLOCK FB_A\nVAR\n\ts : STRING := 'END_FUNCTION_BLOCK';\nEND_VAR",
  ])("%j is taken", (declaration) => {
    expect(() => checkHeader(block, declaration)).not.toThrow();
  });
});

describe("single variables", () => {
  const pou = { name: "P", kind: "pou" } as const;

  test.each([
    [
      "PROGRAM P\nVAR\n  a : INT;\nEND_VAR",
      "b : BOOL // why",
      undefined,
      "PROGRAM P\nVAR\n  a : INT;\n  b : BOOL; // why\nEND_VAR",
    ],
    ["PROGRAM P\nVAR a : INT; END_VAR", "b : BOOL;", undefined, "PROGRAM P\nVAR a : INT;\n\tb : BOOL;\nEND_VAR"],
    [
      "PROGRAM P\nVAR CONSTANT\nEND_VAR",
      "b : BOOL;",
      undefined,
      "PROGRAM P\nVAR CONSTANT\nEND_VAR\nVAR\n\tb : BOOL;\nEND_VAR\n",
    ],
    ["PROGRAM P\nVAR_INPUT\nEND_VAR", "b : BOOL;", "var_input", "PROGRAM P\nVAR_INPUT\n\tb : BOOL;\nEND_VAR"],
    [
      "PROGRAM P\nVAR\nEND_VAR",
      "s : STRING := 'a;//b'",
      undefined,
      "PROGRAM P\nVAR\n\ts : STRING := 'a;//b';\nEND_VAR",
    ],
  ])("%j takes %j", (text, added, section, expected) => {
    expect(addVariables(pou, text, added, section)).toBe(expected);
  });

  test("a struct takes a field, and a name is never declared twice", () => {
    const struct = "TYPE P :\nSTRUCT\n\ta : INT;\nEND_STRUCT\nEND_TYPE";
    expect(addVariables({ name: "P", kind: "dut" }, struct, "b : INT;")).toBe(
      struct.replace("INT;", "INT;\n\tb : INT;"),
    );
    expect(() => addVariables({ name: "P", kind: "dut" }, struct, "A : INT;")).toThrow("declares A already");
    expect(() => addVariables(pou, "PROGRAM P", "just words")).toThrow("syntax error");
  });

  test.each([
    ["\ta : INT; // gone\n\tb : INT; // stays\n", "A", "\tb : INT; // stays\n"],
    ["\t{attribute 'hide'}\n\ta : ARRAY[1..2] OF INT := [1,\n2]; (* gone *)\n\tb : INT;\n", "a", "\tb : INT;\n"],
    ["\ta, b, c : INT;\n", "b", "\ta, c : INT;\n"],
    ["\ta, b : INT;\n", "b", "\ta : INT;\n"],
    ["\ta : INT; b : INT;\n", "a", "\t b : INT;\n"],
  ])("%j loses %s and nothing else", (variables, name, expected) => {
    expect(removeVariable(pou, `PROGRAM P\nVAR\n${variables}END_VAR`, name)).toBe(`PROGRAM P\nVAR\n${expected}END_VAR`);
  });
});
