#!/usr/bin/env node
// This is dist/main.js. It runs the bundle from V8's code cache, which Node 20 has no switch for.
import fs = require("node:fs");
import vm = require("node:vm");

const filename = `${__dirname}/bundle.js`;
const cacheFile = `${__dirname}/bundle.cache`;

// V8 ignores a cache that another version of it has made, and compiles the source instead.
const script = new vm.Script(fs.readFileSync(filename, "latin1"), {
  filename,
  cachedData: fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined,
});
script.runInThisContext()(require, __dirname, filename);

export = { script, cacheFile };
