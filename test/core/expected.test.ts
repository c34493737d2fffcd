import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { check } from '../support/cli';
import { describeWith, sharedPath } from '../support/tools';

describeWith(['shared'], 'what the real cluster did with the shared manifests', () => {
  it.each(['cases', 'corpus'])('%s', (folder) => {
    const expected = JSON.parse(readFileSync(sharedPath(folder, 'expected.json'), 'utf8'));
    const { objects, diagnostics } = check(Object.keys(expected), { cwd: sharedPath(folder) });
    for (const [file, recorded] of Object.entries(expected)) {
      if (recorded.unreadable)
        expect(
          diagnostics
            .filter((diagnostic) => diagnostic.file === file)
            .map(({ message }) => message)
            .join(),
        ).toMatch(/Helm template/);
      const unmatched = objects.filter((object) => object.file === file);
      for (const { kind, name, annotationBytes, modes = {} } of recorded.objects ?? []) {
        const index = unmatched.findIndex((object) => object.kind === kind && object.name === name);
        expect(index, `${file}: ${kind}/${name}`).not.toBe(-1);
        const sized = Object.entries(modes).filter(([, { outcome }]) => outcome !== 'invalid');
        expect(unmatched.splice(index, 1)[0], `${file}: ${name}`).toMatchObject({
          annotationBytes,
          certainty: 'exact',
          modes: Object.fromEntries(sized),
        });
      }
    }
    expect(objects.length).toBeGreaterThan(Object.keys(expected).length);
  });
});
