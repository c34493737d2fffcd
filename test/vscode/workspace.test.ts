import { cpSync, rmSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { eventually, useEditor } from '../support/editor';
import { describeWith, program, projectPath } from '../support/tools';

const configMap = (name: string, bytes: number) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  text: ${'x'.repeat(bytes)}\n`;

describeWith(['editor', 'helm4'], 'a workspace with two root folders', () => {
  const editor = useEditor({
    workspaceFile: 'both.code-workspace',
    restricted: true,
    env: () => ({ PATH: dirname(program('helm4')) + delimiter + process.env.PATH }),
    prepare(editor) {
      editor.write('both.code-workspace', JSON.stringify({ folders: [{ path: 'fleet' }, { path: 'harbour' }] }));
      cpSync(projectPath('examples/ferries-crd.yaml'), editor.path('fleet/ferries-crd.yaml'));
      editor.write(
        'fleet/dist/install.yaml',
        `${editor.read('fleet/ferries-crd.yaml')}---\n${configMap('fleet', 3000)}`,
      );
      editor.write('harbour/half.yaml', `# Half of the annotation limit.\n\n${configMap('half', 131_100)}`);
      editor.write('harbour/.gitignore', 'built/\n');
      editor.write('harbour/built/ignored.yaml', configMap('ignored', 10));
      editor.write('harbour/chart/Chart.yaml', 'apiVersion: v2\nname: pier\nversion: 1.0.0\n');
      editor.write('harbour/chart/templates/settings.yaml', configMap('{{ .Chart.Name }}-settings', 10));
    },
  });
  beforeEach(() => editor.command('kubefit.showWorkspace'));
  afterEach(() => editor.reset());

  const rows = () => editor.page.getByRole('tree', { name: /Kubernetes Sizes/ }).locator('.monaco-list-row');
  const labels = () =>
    rows().evaluateAll((found) =>
      found
        .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
        .map((row) => row.querySelector('.label-name')!.textContent),
    );

  it('renders a chart only once the workspace is trusted', async () => {
    await editor.open('harbour/chart/Chart.yaml');
    await eventually(() => editor.meter()).toBe('Size unknown');
    expect(await editor.diagnostics('harbour/chart/Chart.yaml')).toMatchObject([
      { message: expect.stringMatching(/trust/) },
    ]);
    await editor.command('workbench.trust.manage');
    await editor.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await eventually(() => editor.evaluate((vscode) => vscode.workspace.isTrusted)).toBe(true);
    await editor.reset();
    await editor.open('harbour/chart/Chart.yaml');
    await eventually(() => editor.meter()).toMatch(/^≈[\d,]+ B · 0% of release limit$/);
  });

  it('lists the objects of both, fullest first, without what git ignores', async () => {
    await eventually(labels).toEqual([
      expect.stringMatching(/^12\d% CRDs with copies/),
      expect.stringMatching(/^12\d% ferries/),
      '50% Files',
      '50% half',
      '1% fleet',
      '≈0% chart',
      '≈0% Helm release',
      expect.stringMatching(/0% pier-settings$/),
    ]);
    expect(await rows().filter({ hasText: '50% Files' }).innerText()).toContain('client-side, from the default');
    expect(await rows().filter({ hasText: '50% half' }).innerText()).toContain('half.yaml');
    expect(await editor.tooltip(rows().filter({ hasText: '50% half' }))).toContain('harbour/half.yaml');
    expect(await editor.tooltip(rows().filter({ hasText: 'Helm release' }))).toMatch(
      /Helm\srelease\sof\sharbour\/chart/,
    );
  });

  it('gives a CRD one row, with its copies under it', async () => {
    await rows().filter({ hasText: '2 copies' }).locator('.monaco-tl-twistie').click();
    await eventually(async () => (await labels()).slice(2, 4).sort()).toEqual([
      expect.stringMatching(/% ferries-crd.yaml$/),
      expect.stringMatching(/% install.yaml$/),
    ]);
    expect(await rows().filter({ hasText: 'the source' }).innerText()).toContain('ferries-crd.yaml');
    await editor.screenshot('workspace');
  });

  it('follows unsaved text, and Revert File', async () => {
    await editor.open('harbour/half.yaml', 'name: half');
    await editor.type('way');
    await eventually(labels).toContain('50% halfway');
    await editor.command('workbench.action.files.revert');
    await eventually(labels).toContain('50% half');
  });

  it("opens a diagnostic's page rendered", async () => {
    await editor.open('fleet/ferries-crd.yaml', 'name: ferries.e');
    await eventually(() => editor.codes('fleet/ferries-crd.yaml')).toContain('annotation-too-long');
    // The page may get the diagnostic later than the extension host, and an open hover does not follow.
    const link = editor.page.locator('.monaco-hover .code-link', { hasText: 'annotation-too-long' });
    await eventually(async () => {
      await editor.command('editor.action.hideHover');
      await editor.command('editor.action.showHover');
      return link.waitFor({ timeout: 5000 }).then(() => true);
    }).toBe(true);
    await link.click();
    await editor.webview.getByRole('heading', { name: 'annotation-too-long' }).waitFor();
    expect(await editor.webview.getByRole('table').count()).toBeGreaterThan(0);
    await editor.screenshot('rule-page');
  });

  it('opens an object from its row', async () => {
    await rows().filter({ hasText: '50% half' }).click();
    await eventually(() => editor.meter()).toContain('50%');
    expect((await editor.cursor()).line).toBeGreaterThan(2);
  });

  it('follows files that come, break and go', async () => {
    editor.write('fleet/new.yaml', configMap('newcomer', 200_000));
    await eventually(labels).toContain('76% newcomer');
    editor.write('fleet/new.yaml', configMap('"open', 10));
    await eventually(async () => (await labels())[0]).toBe('Not measured (1)');
    rmSync(editor.path('fleet/new.yaml'));
    await eventually(async () => (await labels())[0]).toMatch(/CRDs/);
  });

  it('cancels a scan, and scans again when asked', async () => {
    await eventually(labels).toContain('50% half');
    editor.write('fleet/late.yaml', configMap('late', 100_000));
    // In one turn of the extension host, so that the scan cannot finish first.
    await editor.evaluate((vscode) =>
      Promise.all(['kubefit.scanWorkspace', 'kubefit.cancelScan'].map((id) => vscode.commands.executeCommand(id))),
    );
    await editor.page.getByText('The scan was cancelled.').waitFor();
    await editor.command('kubefit.scanWorkspace');
    await eventually(labels).toContain('38% late');
  });

  it("shows a treemap in the editor's theme, which reveals the source and follows edits", async () => {
    await editor.open('fleet/ferries-crd.yaml');
    await editor.meterBytes();
    await editor.command('kubefit.showTreemap');
    await editor.webview
      .locator('.label', { hasText: /^vessel/ })
      .first()
      .click();
    await eventually(() =>
      editor.evaluate((vscode) =>
        vscode.window.visibleTextEditors.map(({ document, selection }) => document.lineAt(selection.start).text.trim()),
      ),
    ).toEqual(['vessel: &vessel']);
    expect(await editor.evaluate((vscode) => vscode.window.activeTextEditor === undefined)).toBe(true);
    expect(await editor.meter()).toMatch(/12\d% of annotation limit/);
    await editor.screenshot('treemap');

    const paper = await editor.page
      .locator('.editor-instance .monaco-editor')
      .first()
      .evaluate((pane) => getComputedStyle(pane).backgroundColor);
    expect(await editor.webview.locator('body').evaluate((body) => getComputedStyle(body).backgroundColor)).toBe(paper);

    await editor.open('fleet/ferries-crd.yaml', 'portEngine');
    await editor.type('Two');
    await editor.webview.getByRole('button', { name: /^portEngineTwo:/ }).waitFor();
    expect(await editor.webview.locator('#trail [aria-current]').innerText()).toBe('vessel');
  });
});
