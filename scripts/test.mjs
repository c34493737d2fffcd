// npm test [-- VITEST ARGUMENTS]
import { installDependencies, run } from './project.mjs';
import { installTools } from './tools.mjs';

installDependencies();
// A suite that lacks a program says so itself.
installTools();
process.exitCode = run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)]);
