import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { packagePath, VERSION } from "../../server/package.ts";
import { tools } from "../../server/tools/index.ts";
import { startRig } from "../support/rig.ts";
import { fences, read } from "./support.ts";

const page = read("docs/clients.md");
const plugin = JSON.parse(read(".claude-plugin/plugin.json"));
const checkout = JSON.parse(read(".mcp.json"));

function commandOf({ mcpServers, servers }): string[] {
  const { command, args } = (mcpServers ?? servers).ctrlx;
  return [command, ...args];
}

const STARTS = [
  ...fences(page, "json").map((json) => commandOf(JSON.parse(json))),
  /^claude mcp add .* -- (.*)$/m.exec(page)[1].split(" "),
  commandOf(plugin),
  commandOf(checkout),
];

test.each([...new Map(STARTS.map((words) => [words.join(" "), words]))])(
  "`%s` serves the tools",
  async (_line, words) => {
    const rig = await startRig();
    const main = packagePath(JSON.parse(read("package.json")).bin["ctrlx-mcp"]);
    writeFileSync(join(rig.cwd, "ctrlx-mcp"), `#!/bin/sh\nexec "${process.execPath}" "${main}" "$@"\n`, {
      mode: 0o755,
    });
    const PATH = [rig.cwd, dirname(process.execPath), process.env.PATH].join(delimiter);
    // A login shell takes its PATH from the profile.
    writeFileSync(join(rig.cwd, ".profile"), `PATH="${PATH}"\n`);

    const [command, ...args] = /^(wsl\.exe --exec|cmd \/c) /.test(words.join(" ")) ? words.slice(2) : words;
    const cwd = command === "node" ? packagePath(".") : rig.cwd;
    const client = new Client({ name: "snippet", version: "1" });
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport({ command, args, cwd, env: { ...rig.env, PATH, HOME: rig.cwd } }));
    expect((await client.listTools()).tools).toHaveLength(tools.length);
    const { content } = await client.callTool({ name: "get_pou", arguments: { path: "FB_Motor" } });
    expect(content[0].text).toContain("FUNCTION_BLOCK FB_Motor");
  },
);

test("the plugin has the package's version, and replaces each server of the checkout with the installed command", () => {
  const marketplace = JSON.parse(read(".claude-plugin/marketplace.json"));
  expect([plugin.version, commandOf(plugin)]).toEqual([VERSION, ["ctrlx-mcp", "serve"]]);
  expect(Object.keys(plugin.mcpServers)).toEqual(Object.keys(checkout.mcpServers));
  expect(marketplace.plugins).toEqual([{ name: plugin.name, source: "./" }]);
  expect(page).toContain(`claude plugin install ${plugin.name}@${marketplace.name}`);
});

test("no schema has a list of types or an empty part, which some model providers reject", () => {
  expect(read("dist/tools.json")).not.toMatch(/"type":\[|"(additionalProperties|items)":\{\}/);
});
