// Runs the built command once, with these arguments, and keeps the bytecode of all that ran. launcher.cjs loads it.
const { renameSync, writeFileSync } = require('node:fs');

// Bytecode is only taken under the flags that it was made with, and a process starts with none.
require('node:v8').setFlagsFromString = () => {};
const { script, cache } = require('../dist/kubefit.js');
process.on('exit', () => {
  writeFileSync(`${cache}.new`, script.createCachedData());
  renameSync(`${cache}.new`, cache);
});
