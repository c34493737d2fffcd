import picomatch from 'picomatch';
import { expect, it } from 'vitest';
import { Globs } from '../../server/src/settings/globs';
import { Random } from '../support/random';

const NAMES = ['a', 'b', '.a', 'a.b', '..', 'é'];
const STEPS = [...NAMES, ...NAMES, '*', '**', 'a*', '?', '[ab]', '{a,b}', '{a/b,b}', '!(a)', '+(a)', 'a|b', '!a', '.'];

it('finds, in their order, the globs that picomatch would if it tried them all', () => {
  const random = new Random(1);
  const pathOf = (steps) => random.some(1, 3, () => random.pick(steps)).join('/');
  const globs = random.some(300, 300, () => pathOf(STEPS)).filter((glob) => !glob.startsWith('./'));
  const matchers = globs.map((glob) => picomatch([glob, `${glob}/**`], { dot: true }));
  const indexed = new Globs(globs, (glob) => glob);
  for (const path of random.some(200, 200, () => pathOf(NAMES)))
    expect(indexed.matching(path), path).toEqual(globs.filter((_, index) => matchers[index](path)));
});

it.each(['crds', 'crds/', '/crds', './crds', './', 'cr*'])('takes %s for all that is in that folder', (glob) => {
  expect(new Globs([glob, 'crd', 'deep'], (same) => same).matching('crds/deep/a.yaml')).toEqual([glob]);
});
