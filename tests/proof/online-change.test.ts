import { expect, test } from "vitest";
import { comparisonOf } from "./support.ts";

const PINS = "VAR_INPUT bInitRetains, bInCopyCode : BOOL; END_VAR";
const plant = ({ added = "", inner = "", methods = "", variables = "", body = "" }) => ({
  "IO.st": "VAR_GLOBAL a AT %IX0.0 : BOOL; motor AT %QX0.0 : BOOL; count : INT; END_VAR",
  "Latch.st": `FUNCTION_BLOCK Latch VAR_INPUT x : BOOL; END_VAR VAR ${added} ${inner} held : BOOL; END_VAR
    held := held OR x;\n${methods}\nEND_FUNCTION_BLOCK`,
  "Main.st": `PROGRAM Main VAR one : Latch; ${variables} END_VAR\n${body} one(x := a); motor := one.held;\nEND_PROGRAM`,
});
const reasonsFor = async (old, fresh, isOnline = true) =>
  (await comparisonOf(plant(old), plant(fresh), { isOnline })).undecided.map(({ reason }) => reason).join();
const GROWN = { added: "spare : INT;" };
const POINTER = {
  variables: "p : POINTER TO Latch; once : BOOL;",
  body: "IF NOT once THEN p := ADR(one); once := TRUE; END_IF p^(x := a);",
};

test.each([
  [{ methods: "METHOD FB_reinit : BOOL\nheld := FALSE; END_METHOD" }, "calls Latch.FB_reinit for Main.one"],
  [
    { methods: "METHOD FB_exit : BOOL VAR_INPUT bInCopyCode : BOOL; END_VAR held := FALSE; END_METHOD" },
    "Latch.FB_exit",
  ],
  [{ methods: `METHOD FB_init : BOOL ${PINS} count := count + 1; END_METHOD` }, "calls Latch.FB_init"],
  [{ methods: "{attribute 'call_after_init'}\nMETHOD Sign\ncount := 1; END_METHOD" }, "calls Latch.Sign"],
  [{ inner: "{attribute 'no_copy'}" }, "moves Main.one without the value of Latch.held"],
  [POINTER, "Main.p may keep its old address"],
])("a block that gets another variable is copied: %j", async (parts, reason) => {
  expect(await reasonsFor(parts, { ...parts, ...GROWN })).toContain(reason);
  expect(await reasonsFor(parts, { ...parts, ...GROWN }, false)).toBe("");
  expect(await reasonsFor(parts, { ...parts, variables: `${parts.variables ?? ""} spare : INT;` })).toBe("");
});

test.each([
  { methods: `METHOD FB_init : BOOL ${PINS} held := FALSE; END_METHOD` },
  { ...POINTER, body: "p := ADR(one); p^(x := a);" },
])("that is harmless with %j", async (parts) => {
  expect(await reasonsFor(parts, { ...parts, ...GROWN })).toBe("");
});

test("a new instance runs its FB_init while the machine runs", async () => {
  const methods = `METHOD FB_init : BOOL ${PINS} count := 0; END_METHOD`;
  expect(await reasonsFor({ methods }, { methods, variables: "two : Latch;" })).toContain("Latch.FB_init for Main.two");
});

test.each([
  [{ variables: "{attribute 'init_on_onlchange'} seen : BOOL;", body: "seen S= a;" }, "Main.seen its initial value"],
  [
    { methods: "{attribute 'call_after_online_change_slot' := '100'}\nMETHOD After\nheld := FALSE; END_METHOD" },
    "calls Latch.After",
  ],
])("any online change may act on %j", async (parts, reason) => {
  expect(await reasonsFor(parts, { ...parts, body: `${parts.body ?? ""};` })).toContain(reason);
});

test("an output that is no longer driven stays as it was", async () => {
  const driving = (body) => ({ ...plant({}), "Main.st": `PROGRAM Main VAR END_VAR\n${body}\nEND_PROGRAM` });
  const { differs } = await comparisonOf(driving("motor := a;"), driving("count := BOOL_TO_INT(motor);"));
  expect(differs[0]).toMatchObject({ name: "IO.motor", summary: "off while IO.a" });
});

const block = (declared, value) => ({
  ...plant({}),
  "Mode.st": `TYPE Mode : (${declared.modes ?? "Slow, Fast"}); END_TYPE`,
  "Latch.st": `FUNCTION_BLOCK Latch VAR_INPUT x : BOOL; END_VAR VAR ${declared.variables} END_VAR VAR_OUTPUT held : BOOL; END_VAR
    held := x AND ${value};\nEND_FUNCTION_BLOCK`,
});

test.each([
  [block({ variables: "n : INT := 2;" }, "n * 1000 = 2000"), block({ variables: "n : INT := 2000;" }, "n = 2000")],
  [
    block({ variables: "m : Mode := Mode.Fast;" }, "m = Mode.Fast"),
    block({ variables: "m : Mode := Mode.Fast;", modes: "Slow, Medium, Fast" }, "m = Mode.Fast"),
  ],
])("a setting that only a start gives its value keeps the old one (%#)", async (old, fresh) => {
  expect((await comparisonOf(old, fresh)).lists.same).toEqual(["IO.motor"]);
  expect((await comparisonOf(old, fresh, { isOnline: true })).lists.differs).toEqual(["IO.motor"]);
});

test("a constant gets its new value", async () => {
  const [old, fresh] = [2, 3].map((n) =>
    block({ variables: `END_VAR VAR CONSTANT n : ARRAY[0..0] OF INT := [${n}];` }, `n[0] = ${n}`),
  );
  expect((await comparisonOf(old, fresh, { isOnline: true })).lists.same).toEqual(["IO.motor"]);
});

test("a pointer does not follow a renamed variable, and may be cleared", async () => {
  const pointing = (name, attribute = "") => ({
    variables: `${name} : BOOL; ${attribute} p : POINTER TO BOOL; once : BOOL;`,
    body: `IF NOT once THEN p := ADR(${name}); once := TRUE; END_IF IF p <> 0 THEN p^ := a; END_IF`,
  });
  expect(await reasonsFor(pointing("v"), pointing("w"))).toContain("removes Main.v, while Main.p may keep");
  const cleared = pointing("v", "{attribute 'init_on_onlchange'}");
  expect(await reasonsFor(cleared, cleared)).toContain("Main.p its initial value");
});
