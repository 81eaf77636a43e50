import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

/** One file that needs no other, because an MCP App may load nothing. */
export async function bundlePage(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: ["server/panel/page/main.tsx"],
    outdir: "dist",
    write: false,
    bundle: true,
    minify: true,
    target: "es2022",
    logLevel: "warning",
  });
  const output = (extension: string) => outputFiles.find(({ path }) => path.endsWith(extension))?.text;
  const page = (await readFile("server/panel/page/index.html", "utf8"))
    .replace("</head>", () => `<style>${output(".css")}</style></head>`)
    .replace("</body>", () => `<script>${output(".js")}</script></body>`);
  await writeFile("dist/panel.html", page);
}
