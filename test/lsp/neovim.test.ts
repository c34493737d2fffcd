import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { check, folderWith } from '../support/cli';
import { configMap } from '../support/manifests';
import { describeWith, program, projectPath } from '../support/tools';

describeWith(['nvim', 'helm4'], 'Neovim, set up as the docs say', () => {
  it('shows the meter, a release, findings and hints, and fits a generated CRD', () => {
    const [, setUp] = /```lua\n([^]*?)```/.exec(readFileSync(projectPath('docs/editor.md'), 'utf8'));
    const home = folderWith({ 'config/nvim/init.lua': setUp });
    const command = `#!/bin/sh\nexec '${process.execPath}' '${projectPath('dist/kubefit.js')}' "$@"\n`;
    writeFileSync(join(home, 'kubefit'), command, { mode: 0o755 });
    const folder = folderWith({
      '.kubefit.yaml': 'version: 1\n',
      'crd.yaml': `# Generated. Do not edit.\n${readFileSync(projectPath('examples/ferries-crd.yaml'), 'utf8')}`,
      'chart/Chart.yaml': 'apiVersion: v2\nname: pier\nversion: 1.0.0\n',
      'chart/templates/settings.yaml': configMap('settings', 10),
    });
    const env = {
      PATH: [home, dirname(program('helm4')), process.env.PATH].join(delimiter),
      HOME: home,
      XDG_CONFIG_HOME: join(home, 'config'),
    };
    const args = ['-u', join(home, 'config/nvim/init.lua'), '-n', '-l', projectPath('test/lsp/neovim.lua')];
    const { stdout, stderr, status } = spawnSync(program('nvim'), args, { cwd: folder, env, encoding: 'utf8' });
    expect(status, stderr).toBe(0);

    const seen = JSON.parse(stdout);
    expect(seen).toMatchObject({
      release: '≈0% of release limit',
      before: expect.stringMatching(/^12\d% of annotations limit$/),
      code: 'annotation-too-long',
      hint: expect.stringMatching(/\d kB/),
      after: expect.stringMatching(/^9\d% of annotations limit$/),
      message: expect.stringMatching(/^kubefit: Before: .* After: .* Save \.kubefit\.yaml too\.$/),
    });
    expect(seen.actions.length).toBeLessThanOrEqual(7);
    expect(seen.windows.toSorted()).toEqual(['.kubefit.yaml', 'crd.yaml']);
    expect(check(['crd.yaml'], { cwd: folder }).status).toBe(0);
  });
});
