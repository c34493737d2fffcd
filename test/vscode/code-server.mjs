#!/usr/bin/env node
// Stands in for the VS Code executable, so that @vscode/test-electron runs its suite in code-server.
import { parseArgs } from 'node:util';
import { launchEditor } from '../support/editor-launch.mjs';

const { values: flags, positionals } = parseArgs({ strict: false });

let finish;
const finished = new Promise((resolve) => (finish = resolve));
const { stop } = await launchEditor({
  profile: flags['user-data-dir'],
  workspace: positionals[0],
  payload: ['extensionDevelopmentPath', 'extensionTestsPath'].map((key) => [key, flags[key]]),
  async prepare(page) {
    page.once('crash', () => finish(1));
    await page.exposeFunction('codeAutomationExit', finish);
    await page.exposeFunction('codeAutomationLog', (level, args) => level === 'error' && console.log(...args));
  },
});
process.exitCode = await finished;
await stop();
