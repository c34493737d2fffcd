/** Bodies that kubefit once read otherwise than kubectl does, or that sit on the edge of one of its rules. */
const aliased = (entries: number, times: number) =>
  `spec:\n- &m {${Array.from({ length: entries }, (_, index) => `k${index}: 1`).join(', ')}}\n${'- *m\n'.repeat(times)}`;

export const FINDS = [
  aliased(1000, 110),
  aliased(1000, 111),
  aliased(5000, 44),
  aliased(5000, 45),
  `spec:\n  ${'k'.repeat(1024)}: 1\n`,
  `spec:\n  ${'k'.repeat(1025)}: 1\n`,
  'spec:\n|\n text\n',
  'spec: \ufeff{}\n',
  'spec: {a: .inf, b: {~: 1}, a: 1, b: 2}\n',
  'spec: {a: 1, a: .inf}\n',
  "spec: {0: a, '0': b}\n",
  'spec: {? 1000000.0 : a, .inf, &k 2000000.0: b, c: {*k : d}}\n',
  'spec: 1\n---\n  {"apiVersion": "v1", "kind": "List", "items": []} {"a": "\\/"}\n',
];
