import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, expect } from 'vitest';
import { parseCrdOptions } from '../../server/src/engine/go/generator/options';
import { DEFAULT_RELEASE, TESTED_RELEASES } from '../../server/src/engine/go/generator/release';
import { GoWorkspace, type GoCrd } from '../../server/src/engine/go/workspace';
import { getString } from '../../server/src/engine/model/access';
import { toJson, toPlain } from '../../server/src/engine/model/plain';
import type { Mapping } from '../../server/src/engine/model/value';
import { goEnvironment } from '../../server/src/host/go/environment';
import { program, projectPath } from '../support/tools';

/** The fixtures. Its go.mod and go.sum also pin the default release of controller-gen. */
export const MODULE = projectPath('test', 'go', 'module');

/** Building a release takes about a minute, so the others are compared only when asked for. */
export const RELEASES = process.env.KUBEFIT_CONTROLLER_GEN === 'all' ? TESTED_RELEASES : [process.env.KUBEFIT_CONTROLLER_GEN || DEFAULT_RELEASE];

const GENERATOR = 'sigs.k8s.io/controller-tools/cmd/controller-gen';
const TOOLS = resolve(process.env.KUBEFIT_TOOLS || projectPath('.tools'));

export function go(folder: string, args: string[], variables = {}) {
  return execFileSync(program('go'), args, { cwd: folder, env: { ...process.env, ...variables }, encoding: 'utf8', stdio: 'pipe' });
}

export const downloadKubernetes = () => go(MODULE, ['mod', 'download', 'k8s.io/api', 'k8s.io/apimachinery', 'k8s.io/apiextensions-apiserver']);

export function controllerGen(release = DEFAULT_RELEASE) {
  const path = join(TOOLS, `controller-gen-${release}`, 'controller-gen');
  if (existsSync(path)) return path;
  mkdirSync(dirname(path), { recursive: true });
  // Two test files may both get here, so each builds apart and then renames.
  const GOBIN = mkdtempSync(join(dirname(path), 'build-'));
  go(MODULE, ['install', release === DEFAULT_RELEASE ? GENERATOR : `${GENERATOR}@${release}`], { GOBIN });
  renameSync(join(GOBIN, 'controller-gen'), path);
  rmSync(GOBIN, { recursive: true });
  return path;
}

const temporary: string[] = [];
afterAll(() => temporary.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export function folderWith(files: Record<string, string> = {}) {
  temporary.push(realpathSync(mkdtempSync(join(tmpdir(), 'kubefit-go-'))));
  return writeFiles(temporary.at(-1)!, files);
}

/** The fixtures' go.mod, without the line that tells the generator's version. */
export function moduleFiles(withGenerator = true) {
  const modFile = readFileSync(join(MODULE, 'go.mod'), 'utf8');
  return { 'go.mod': withGenerator ? modFile : modFile.replace(/^.*controller-tools.*\n/gm, ''), 'go.sum': readFileSync(join(MODULE, 'go.sum'), 'utf8') };
}

/** A module named example.com/harbour that requires Kubernetes' types. */
export const moduleWith = (files: Record<string, string>) => folderWith({ ...moduleFiles(), ...files });

export function copyOfFixtures() {
  const folder = folderWith();
  cpSync(MODULE, folder, { recursive: true });
  return folder;
}

export const nameOf = (crd: Mapping) => getString(crd, 'metadata', 'name')!;

export function generate(folder: string, options = '', { release = DEFAULT_RELEASE, paths = './api/...', output = folderWith() } = {}) {
  const args = [options ? `crd:${options}` : 'crd', `paths=${paths}`, `output:dir=${output}`];
  const { status, stderr } = spawnSync(controllerGen(release), args, { cwd: folder, encoding: 'utf8', maxBuffer: 1 << 28 });
  const environment = goEnvironment();
  const crds = (existsSync(output) ? readdirSync(output) : []).map((name) => environment.readObject(join(output, name))!);
  return { status, stderr, crds: new Map(crds.map((crd) => [nameOf(crd), crd])) };
}

export function packagesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.go'));
  return [...new Set(files.map((name) => dirname(join(folder, name))))];
}

export function model(folder: string, options?: string, version?: string, workspace = new GoWorkspace(goEnvironment())) {
  const settings = { version, options: options === undefined ? undefined : parseCrdOptions(options) };
  return new Map<string, GoCrd>(packagesIn(join(folder, 'api')).flatMap((each) => workspace.crdsIn(each, settings)).map((crd) => [nameOf(crd.value), crd]));
}

export function expectSameCrds(modelled: Map<string, GoCrd>, real: Map<string, Mapping>) {
  expect([...modelled.keys()].sort()).toEqual([...real.keys()].sort());
  expect(real.size).toBeGreaterThan(0);
  for (const [name, crd] of real) {
    if (modelled.get(name)!.value === crd) continue;
    expect(toPlain(modelled.get(name)!.value), name).toEqual(toPlain(crd));
    expect(toJson(modelled.get(name)!.value), name).toBe(toJson(crd));
  }
}

/** A file of an API package with one kind, whose own fields are `fields`. */
export function apiFile(fields: string, { kind = 'Ferry', group = 'example.com', version = 'v1', imports = [] as string[], above = '', below = '' } = {}) {
  const importLines = [...imports, 'metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"'].map((line) => `\t${line}\n`).join('');
  return `// +groupName=${group}
package ${version}

import (
${importLines})

${above}type ${kind} struct {
\tmetav1.TypeMeta   \`json:",inline"\`
\tmetav1.ObjectMeta \`json:"metadata,omitempty"\`

${fields}
}
${below}`;
}

export const CORE = 'corev1 "k8s.io/api/core/v1"';
