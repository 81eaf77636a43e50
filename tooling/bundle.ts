import { copyFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { build } from "esbuild";
import { bundleListing } from "./bundle-listing.ts";
import { bundlePage } from "./bundle-page.ts";

const ASSETS = ["@resvg/resvg-wasm/index_bg.wasm", "dejavu-fonts-ttf/ttf/DejaVuSans.ttf"];

// The CommonJS packages in the bundle expect these.
const SHIMS = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url), __dirname = ".", __filename = import.meta.url;`;

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: { main: "server/main.ts", "trace-worker": "server/tools/review/trace-worker.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true, // Each dynamic import becomes a chunk that loads on first use.
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["cpu-features", "*.node"],
  banner: { js: SHIMS },
  logLevel: "warning",
});
await Promise.all([bundlePage(), bundleListing()]);
const { resolve } = createRequire(import.meta.url);
await Promise.all(ASSETS.map((asset) => copyFile(resolve(asset), `dist/${basename(asset)}`)));
