// Builds main.go against a release of Argo CD, for upstream.test.ts. That takes minutes, so CI leaves it out.
// Usage: node test/deployers/argocd/upstream/build.mjs FOLDER
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const MODULE = 'github.com/argoproj/argo-cd/v3';
// From 3.3 on, go.mod replaces gitops-engine with a folder that the module does not hold.
const VERSION = 'v3.2.12';

const folder = resolve(process.argv[2]);
const go = (...args) =>
  execFileSync('go', args, { cwd: folder, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
mkdirSync(folder, { recursive: true });
copyFileSync(new URL('main.go', import.meta.url), join(folder, 'main.go'));
writeFileSync(join(folder, 'go.mod'), 'module oracle\n');

// A dependency's replace directives do not apply, and Kubernetes does not resolve without them.
const { GoMod } = JSON.parse(go('mod', 'download', '-json', `${MODULE}@${VERSION}`));
const upstream = readFileSync(GoMod, 'utf8').replace(/^module .*/m, 'module oracle');
writeFileSync(join(folder, 'go.mod'), `${upstream}\nrequire ${MODULE} ${VERSION}\n`);
go('build', '-mod=mod', '-o', 'oracle', '.');
console.log(`KUBEFIT_ARGOCD_ORACLE=${join(folder, 'oracle')}`);
