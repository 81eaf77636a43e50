// A global install from a git URL runs `prepare` without the development dependencies, so this is plain JavaScript.
process.exit(require("node:fs").existsSync("node_modules/esbuild") ? 0 : 1);
