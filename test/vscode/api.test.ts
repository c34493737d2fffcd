import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { expect, it, onTestFinished } from 'vitest';
import { describeWith, projectPath } from '../support/tools';

const desktopEditor = process.env.KUBEFIT_VSCODE;

describeWith(desktopEditor ? [] : ['editor'], 'through @vscode/test-electron', () => {
  it('passes the suite that runs inside the extension host', { timeout: 240_000 }, async () => {
    const profile = mkdtempSync(join(tmpdir(), 'kubefit-suite-'));
    onTestFinished(() => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
    const folder = join(profile, 'project');
    cpSync(projectPath('examples'), folder, { recursive: true });
    await runTests({
      vscodeExecutablePath: desktopEditor ?? projectPath('test/vscode/code-server.mjs'),
      extensionDevelopmentPath: resolve(projectPath()),
      extensionTestsPath: projectPath('test/vscode/suite/index.cjs'),
      launchArgs: [folder, `--user-data-dir=${profile}`, `--extensions-dir=${join(profile, 'extensions')}`],
    });
    // An editor that never loaded the suite may exit with 0 too.
    expect(existsSync(join(folder, 'passed'))).toBe(true);
  });
});
