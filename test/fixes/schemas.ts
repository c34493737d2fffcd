/** Small CRDs to fix. Types that kubefit knows are imitated by their field names, with text of our own. */
import { stringify } from 'yaml';
import { applyFixes } from '../../server/src/fixes/apply';
import { fromPlain, toPlain } from '../../server/src/core/model/plain';
import { crdOf } from '../support/manifests';

export const text = (description: string) => ({ type: 'string', description });
export const struct = (properties: object, rest: object = {}) => ({ type: 'object', properties, ...rest });
export const list = (items: object, rest: object = {}) => ({ type: 'array', items, ...rest });
export const prose = (subject: string) =>
  `This is about ${subject}. ${`And here is more about ${subject}, at some length. `.repeat(6).trim()}`;

const fields = (names: string) => Object.fromEntries(names.split(' ').map((name) => [name, text(prose(name))]));

export const container = (extra: object = {}) =>
  struct({
    ...fields('image terminationMessagePath stdinOnce volumeMounts workingDir'),
    name: text('Name of the container, in an imitation. It has a second sentence.'),
    env: list(struct(fields('key content')), { description: prose('env') }),
    ...extra,
  });

export const ferries = (...versions: object[]) => crdOf('ferries', ...versions);
export const withContainers = (own: object = {}) =>
  ferries({
    route: text(prose('the route')),
    crew: list(container(), { description: 'Who runs it. All of them.' }),
    ...own,
  });
export const specOf = (crd, version = 0) =>
  crd.spec.versions[version].schema.openAPIV3Schema.properties.spec.properties;
export const yamlOf = (plain) => stringify(plain, { aliasDuplicateObjects: false });

export function fixed(plain, settings, aim: object = {}) {
  const before = fromPlain(plain);
  const result = applyFixes(before, { settings, aim: { apply: ['client-side'], ...aim } });
  return {
    ...result,
    plain: toPlain(result.value),
    saved: before.bytes - result.value.bytes,
    reasons: result.declined.map(({ message }) => message).join('\n'),
  };
}
