// Loaded into each measured command: leaves its cost, or the id of a panel that outlasts it, for the benchmark.
const { writeFileSync } = require("node:fs");

if (process.argv.includes("panel-process")) writeFileSync("panel.pid", String(process.pid));
else process.on("exit", () => writeFileSync("usage.json", JSON.stringify(process.resourceUsage())));
