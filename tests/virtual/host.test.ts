import { expect, test } from "vitest";
import { startVirtualIde } from "../../server/virtual/index.ts";
import { resolveQuirks, UNSURE } from "../../server/virtual/quirks.ts";
import { startScripted } from "./scripted.ts";

test("scripting objects refuse every thread but the UI thread", async () => {
  const { run } = await startScripted();
  const error = await run(`
    errors = []
    thread = threading.Thread(target=lambda: errors.append(fails(app.build)))
    thread.start(); thread.join()
    return errors[0]`);
  expect(error).toMatch(/UI thread/);
});

test("online calls raise Stack empty after the script has returned, and both ways round that work", async () => {
  const { run, later } = await startScripted();
  await run(`
    import sys
    sys.entry = online.GetType().GetField("_executionStack", PRIVATE).GetValue(online).Peek()`);
  expect(await later("return fails(online.create_online_application, app)")).toMatch(/Stack empty/);
  const nested = await later(`
    import sys
    executor = online.GetType().GetField("_executor", PRIVATE).GetValue(online)
    executor.ExecuteSource("import sys; sys.seen = online.create_online_application(None).is_logged_in")
    return [sys.seen, fails(online.create_online_application, app)]`);
  expect(nested).toEqual([false, "Stack empty."]);
  const restored = await later(`
    import sys
    online.GetType().GetField("_executionStack", PRIVATE).GetValue(online).Push(sys.entry)
    return fails(online.create_online_application, app)`);
  expect(restored).toBeNull();
});

test("values behave as .NET's do: GUIDs and enums are no JSON, and dir() hides members", async () => {
  const { run } = await startScripted();
  const seen = await run(`
    both = VersionUpdateFlags.NoUpdates | VersionUpdateFlags.SilentMode
    return {
      "json": [fails(json.dumps, value) is not None for value in (app.guid, Severity.Error)],
      "type": str(app.type), "flags": [str(both), int(both)], "equal": app == one("Application"),
      "listed": "build" in dir(app), "absent": hasattr(app, "is_pou"), "number": fails(app.create_pou, "P", 1),
    }`);
  expect(seen).toEqual({
    json: [true, true],
    type: "639b491f-5557-464c-af91-1471bac9f549",
    flags: ["NoUpdates, SilentMode", 3],
    equal: true,
    listed: false,
    absent: false,
    number: "expected PouType",
  });
});

test("umlauts, Chinese and emoji survive both ways, and line ends become LF", async () => {
  const { ide, run } = await startScripted();
  const text = await run(`
    document = one("PRG_Main").textual_implementation
    document.replace("// Größe Ã¼ 速度 😀\\r\\n;")
    return document.text`);
  expect(text).toBe("// Größe Ã¼ 速度 😀\n;");
  expect(JSON.stringify(ide.project())).toContain("Größe Ã¼ 速度 😀");
});

test("scripting calls are counted, in all and for the longest hold of the UI thread", async () => {
  const { ide, run } = await startScripted();
  await ide.counters();
  await run("pass");
  const { calls: overhead } = await ide.counters();
  await run("for _ in range(50): app.get_name(); app.guid");
  expect(await ide.counters()).toMatchObject({ calls: overhead + 100, longestHoldCalls: overhead + 100 });
});

test("an intercepted call raises and changes nothing", async () => {
  const { ide, run } = await startScripted();
  ide.intercept("remove", () => Promise.reject(new Error("disk full")));
  expect(await run('return [fails(one("FB_Spare").remove), names([one("FB_Spare")])]')).toEqual([
    "disk full",
    ["FB_Spare"],
  ]);
});

test("scripts go on under a modal dialog, and can see it", async () => {
  const { ide, run } = await startScripted();
  const dialog = await ide.engineer.openDialog("Options");
  const modal = "return [form.Text for form in System.Windows.Forms.Application.OpenForms if form.Modal]";
  expect(await run(modal)).toEqual(["Options"]);
  await dialog.close();
  expect(await run(modal)).toEqual([]);
});

test("a missing interpreter is named, with the remedy", async () => {
  await expect(startVirtualIde({ project: null, python: "no-such-python" })).rejects.toMatchObject({
    message: expect.stringContaining("no-such-python"),
    remedy: expect.stringContaining("CTRLX_MCP_PYTHON"),
  });
});

test("the unhelpful preset sets all that is unsure, a choice wins over it, and a misspelt quirk is refused", () => {
  const quirks = resolveQuirks({ hexDisplay: false }, "unhelpful, german");
  const on = Object.keys(quirks).filter((name) => quirks[name as keyof typeof quirks]);
  expect(on).toEqual([...Object.keys(UNSURE).filter((name) => name !== "hexDisplay"), "german"]);
  expect(() => resolveQuirks({}, "germn")).toThrow(/unknown quirk: germn/);
});
