import { expect, it } from 'vitest';
import { YamlFile } from '../../server/src/core/yaml/file';
import { manifestOf } from '../../server/src/core/yaml/objects';
import { repeatsOf } from '../../server/src/core/measure/repeats';
import { rehearsedText } from '../../server/src/workspace/editor/rehearsal';

it('rehearses on a CRD that reads, has repeats, and is new in each round', () => {
  const values = [0, 1, 3].map((round) => {
    const { objects, problems } = manifestOf('file', YamlFile.read(rehearsedText(round)));
    expect(problems).toEqual([]);
    expect(repeatsOf(objects[0].value)).not.toEqual([]);
    return objects[0].value;
  });
  expect(new Set(values).size).toBe(3);
});
