/** The real API server judges the estimate and the fix. */
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { useCluster } from '../support/cluster';
import { yamlOf } from '../support/repository';
import { describeWith, sharedPath } from '../support/tools';
import { checked } from '../support/workspace';
import { bounded, costing, ferries, text, withRules } from './support';

describeWith(['cluster', 'shared'], 'the cost of rules, on a real cluster', () => {
  const cluster = useCluster();
  const create = (crd: string) => cluster.kubectl(['create', '--dry-run=server', '-f', '-'], crd);

  /** Whether the server takes it. Each of kubefit's errors must quote one of the server's. */
  async function isTaken(crd: string) {
    const { findings } = await checked({ 'crd.yaml': crd });
    const quotes = findings
      .filter(({ severity }) => severity === 'error')
      .map(({ message }) => /"(.*?)"/.exec(message)[1]);
    const { status, stderr } = create(crd);
    expect(quotes.length, stderr).toBe(stderr.match(/exceeds budget/g)?.length ?? 0);
    for (const quote of quotes) expect(stderr).toContain(quote);
    return status === 0;
  }

  it('takes a rule at its limit, and refuses one more', async () => {
    expect(await isTaken(yamlOf(costing(10_000_000)))).toBe(true);
    expect(await isTaken(yamlOf(costing(10_000_001)))).toBe(false);
  });

  it('takes a messageExpression at its limit, and refuses one more', async () => {
    const crd = (maxLength: number) =>
      yamlOf(ferries({ name: withRules(text(maxLength), { rule: 'true', messageExpression: 'self.trim()' }) }));
    expect(await isTaken(crd(24_999_997))).toBe(true);
    expect(await isTaken(crd(24_999_998))).toBe(false);
  });

  it('takes a total at its limit, and refuses one more', async () => {
    expect(await isTaken(yamlOf(costing(...Array(20).fill(5_000_000))))).toBe(true);
    expect(await isTaken(yamlOf(costing(...Array(19).fill(5_000_000), 5_000_001)))).toBe(false);
  });

  it('takes the refused GCENodeClass after the fix', async () => {
    const crd = readFileSync(sharedPath('cel', 'gcenodeclass-too-costly.yaml'), 'utf8');
    expect(await isTaken(crd)).toBe(false);
    expect(await isTaken((await bounded({ 'crd.yaml': crd })).read('crd.yaml'))).toBe(true);
  });
});
