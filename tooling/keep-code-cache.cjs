// Preloaded into dist/main.js: adds what that run has compiled to the code cache.
const { writeFileSync } = require("node:fs");

process.on("exit", () => {
  const { script, cacheFile } = require(process.argv[1]);
  writeFileSync(cacheFile, script.createCachedData());
});
