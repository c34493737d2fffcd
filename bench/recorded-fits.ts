/** `kubefit fix --write` on a repository with a recorded fit for each CRD, against one with a tenth as many. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { crdOf } from '../test/support/manifests';
import { KUBEFIT, printTable, rounded, timeProcess, verdict } from './measuring';

const GOAL = 12;
const BUDGET = 4000;

function crdText(name: string) {
  const field = (index: number) => ({
    type: 'string',
    description: `Field ${index} of ${name}. ${'It has more to say. '.repeat(20)}`,
  });
  const fields = Object.fromEntries(Array.from({ length: 16 }, (_, index) => [`field${index}`, field(index)]));
  return `# Code generated. DO NOT EDIT.\n${stringify(crdOf(name, fields))}`;
}

function timeOf(count: number, folders: string[]) {
  const top = mkdtempSync(join(tmpdir(), 'kubefit-bench-'));
  const names = Array.from({ length: count }, (_, index) => `ferry${index}s`);
  const objects = names.map((name) => ({
    match: `CustomResourceDefinition/${name}.example.com`,
    budget: BUDGET,
    fix: { fit: true },
  }));
  try {
    for (const folder of ['.git', ...folders]) mkdirSync(join(top, folder));
    writeFileSync(join(top, '.kubefit.yaml'), stringify({ objects }));
    for (const folder of folders)
      for (const name of names) writeFileSync(join(top, folder, `${name}.yaml`), crdText(name));
    return timeProcess(process.execPath, [KUBEFIT, 'fix', '--write', top], [0]).milliseconds;
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}

const rows = Object.entries({ 'one file each': ['crds'], 'with a copy each': ['crds', 'deploy'] }).map(
  ([name, folders]) => {
    const [tenth, whole] = [100, 1000].map((count) => timeOf(count, folders));
    return [name, `${rounded(whole)} ms`, `${rounded(whole / tenth)}×`, verdict(whole / tenth <= GOAL)];
  },
);
printTable([['1,000 RECORDED FITS', 'TIME', 'AGAINST 100', `GOAL ${GOAL}×`], ...rows]);
