import fc from "fast-check";
import { expect, test } from "vitest";
import {
  formatReadBack,
  formatValue,
  jsonValue,
  parseReadBack,
  parseValue,
  rangeOf,
  valueType,
} from "../../server/iec/values.ts";

test.each([
  ["bool", "true", "TRUE"],
  ["INT", " 16#7f_ff ", "32767"],
  ["DINT", "INT#-5", "-5"],
  ["ULINT", "18446744073709551615", "18446744073709551615"],
  ["REAL", 40, "40.0"],
  ["REAL", "0.1", "0.1"],
  ["LREAL", "1e-7", "1.0E-7"],
  ["TIME", "t#1.5S", "T#1s500ms"],
  ["TIME", "90m", "T#1h30m"],
  ["TOD", "TOD#7:05", "TOD#7:5:0"],
  ["DT", "DT#2024-02-29-23:59:59", "DT#2024-2-29-23:59:59"],
  ["STRING", "it's 5 €", "'it$'s 5 €'"],
  ["STRING(3)", "'a$Tb'", "'a$Tb'"],
  ["WSTRING", '"$03A9"', '"Ω"'],
])("%s takes %s", (name, input, literal) => {
  const type = valueType(name)!;
  expect(formatValue(parseValue(input, type), type)).toBe(literal);
});

test.each([
  ["INT", "32768"],
  ["UINT", -1],
  ["INT", 1.5],
  ["INT", ""],
  ["INT", "T#5s"],
  ["LINT", 2 ** 53 + 2],
  ["REAL", "1,5"],
  ["REAL", "1e39"],
  ["BOOL", "2"],
  ["TIME", 500],
  ["TIME", "T#-1s"],
  ["TIME", "T#1us"],
  ["DATE", "D#2023-02-29"],
  ["STRING(3)", "abcd"],
  ["STRING", "Ω"],
  ["STRING", "'a'b'"],
])("%s refuses %s rather than change it", (name, input) => {
  expect(() => parseValue(input, valueType(name)!)).toThrow(expect.objectContaining({ code: "bad_value" }));
});

test("the IDE's text is understood in any base, and an enum member is left alone", () => {
  expect(parseReadBack("INT#16#FFFE")?.value).toBe(-2);
  expect(parseReadBack("REAL#0.333333343")?.value).toBe(Math.fround(1 / 3));
  expect(parseReadBack("E_State.Idle")).toBeUndefined();
});

test("JSON keeps every digit of a 64-bit integer", () => {
  expect(jsonValue(2n ** 63n - 1n, valueType("LINT")!)).toBe("9223372036854775807");
});

test.each(["SINT", "LWORD", "TIME", "LTIME", "DT", "LDT"])("every %s reads back as itself", (name) => {
  const type = valueType(name)!;
  const [min, max] = rangeOf(type);
  const survives = (value: bigint) => BigInt(parseReadBack(formatReadBack(value, type))!.value) === value;
  fc.assert(fc.property(fc.bigInt({ min, max }), survives), { seed: 3 });
});
