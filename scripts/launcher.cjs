#!/usr/bin/env node
// Copied to dist/kubefit.js. It runs the command's bundle, with the bytecode that the build made of it if this is the
// same Node: compiling takes a fifth of a short run. Nothing is written at run time.
const { existsSync, readFileSync, statSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

function runCommand() {
  const bundle = join(__dirname, 'command.js');
  // V8 checks its version and flags, but not that it is the same build.
  const cache = join(__dirname, `command.${process.version}-${process.arch}-${statSync(process.execPath).size}.cache`);
  const script = new Script(
    `(function (exports, require, module, __filename, __dirname) {${readFileSync(bundle, 'utf8')}\n})`,
    {
      filename: bundle,
      cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
    },
  );
  module.exports = { script, cache };
  script.runInThisContext()({}, require, {}, bundle, __dirname);
}

// The server has a bundle of its own, and would carry this one in memory for as long as it runs.
if (process.argv.slice(2).join(' ') === 'lsp --stdio') require('./server.js');
else runCommand();
