import { readFileSync } from 'node:fs';
import { afterEach, it } from 'vitest';
import { eventually, useEditor } from '../support/editor';
import { describeWith, sharedPath } from '../support/tools';

describeWith(['editor', 'shared'], 'fixes, through the light bulb', () => {
  const original = readFileSync(sharedPath('corpus/kubebuilder-cronjob-too-long.yaml'), 'utf8');
  const editor = useEditor({ prepare: (started) => started.write('crd.yaml', original) });
  const NAME = 'name: cronjobs.b';
  afterEach(() => editor.reset());

  async function openAt(place: string) {
    await editor.open('crd.yaml', place);
    await eventually(() => editor.codes('crd.yaml')).toContain('annotation-too-long');
    await eventually(() => editor.meterBytes()).toBe(304_363);
  }

  it('compactifies a field by the promised bytes, and undoes that in one step', async () => {
    await openAt('              jobTem');
    const titles = await editor.evaluate(async (vscode) => {
      const { document, selection } = vscode.window.activeTextEditor;
      return (await vscode.commands.executeCommand('vscode.executeCodeActionProvider', document.uri, selection)).map(
        ({ title }) => title,
      );
    });
    const promised = Number(
      /^Compactify spec.jobTemplate \(saves ([\d,]+)/m.exec(titles.join('\n'))[1].replaceAll(',', ''),
    );
    await editor.quickFix(/Compactify spec.jobTemplate \(saves/);
    await eventually(() => editor.meterBytes()).toBe(304_363 - promised);
    await editor.command('undo');
    await eventually(async () => (await editor.text()) === original).toBe(true);
  });

  it('extracts anchors, which shrinks the file and not the object', async () => {
    await openAt(NAME);
    await editor.quickFix(/Extract shared definitions as YAML anchors \(/);
    await eventually(async () => (await editor.text()).length).toBeLessThan(original.length * 0.6);
    await eventually(() => editor.meterBytes()).toBe(304_363);
  });

  it('fits, and records that in a new .kubefit.yaml', async () => {
    await openAt(NAME);
    await editor.quickFix(/Fit under the annotation limit and record it/);
    await eventually(() =>
      editor.evaluate(
        (vscode) =>
          vscode.workspace.textDocuments.find(({ fileName }) => fileName.endsWith('.kubefit.yaml'))?.getText() ?? '',
      ),
    ).toContain('fit: true');
    await editor.open('crd.yaml', NAME);
    await eventually(() => editor.meterBytes()).toBeLessThanOrEqual(258_048);
    await eventually(async () =>
      (await editor.codes('crd.yaml')).filter((code) => code === 'annotation-too-long' || code === 'near-limit'),
    ).toEqual([]);
  });
});
