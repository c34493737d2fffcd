import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { folderWith, type Tree } from './cli';
import { crdOf, described } from './manifests';
import { program, sharedPath, type Program } from './tools';

/** An environment whose PATH has these programs and no others. */
export function envWith(...programs: Program[]) {
  const folder = folderWith();
  for (const name of programs) symlinkSync(program(name), join(folder, name.replace(/\d$/, '')));
  return { PATH: folder };
}

/** The real program behind a script that records each call. `before` is shell code that runs first. */
export function recorded(name: Program, before = '') {
  const command = name.replace(/\d$/, '');
  const folder = folderWith();
  const log = join(folder, 'calls');
  const bin = folderWith({
    [command]: `#!/bin/sh\necho "$1 KUBECONFIG=$KUBECONFIG SERVER=$HELM_KUBEAPISERVER" >> '${log}'\n${before}\nexec '${program(name)}' "$@"\n`,
  });
  chmodSync(join(bin, command), 0o755);
  const calls = (verb: string) =>
    (existsSync(log) ? readFileSync(log, 'utf8').split('\n') : []).filter((line) => line.startsWith(`${verb} `));
  return { env: { PATH: bin }, calls };
}

/** Bytes that do not compress, the same for the same seed. */
export function noise(bytes: number, seed = '') {
  return createHash('shake256', { outputLength: bytes }).update(seed).digest();
}

export const corpus = (name: string) => readFileSync(sharedPath('corpus', name), 'utf8');

export function chart(files: Tree, extra = '', name = 'demo'): Tree {
  return { 'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${extra}`, ...files };
}

export function under(folder: string, files: Tree): Tree {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
}

export const yamlOf = (value: object) => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });

/** A CRD of a little more than this many bytes. */
export const crdText = (bytes: number, plural = 'ferries') => yamlOf(crdOf(plural, { route: described(bytes) }));

/** The same as a chart would have it: switched by a value, and with a label from the release. */
export function templated(crd: string) {
  const labels =
    'metadata:\n  labels:\n    instance: {{ .Release.Name }}\n    {{- with .Values.labels }}\n    {{- toYaml . | nindent 4 }}\n    {{- end }}\n';
  return `{{- if not .Values.skipCrds }}\n${crd.replace(/^---\n/, '').replace(/^metadata:\n/m, labels)}{{- end }}\n`;
}

export const tagsIn = (text: string) => text.match(/\{\{.*?\}\}/g);

export const errorsOf = (result) => result.diagnostics.filter(({ severity }) => severity === 'error');

/** Its repeats lie further apart than gzip looks back. */
export function repetitiveCrd() {
  const fields = Array.from({ length: 60 }, (_, index) => [
    `field${index}`,
    { type: 'string', description: `${noise(300, `${index}`).toString('hex')}. More.` },
  ]);
  const block = { type: 'object', properties: Object.fromEntries(fields) };
  return yamlOf(crdOf('ferries', { a: block, b: block, c: block }));
}
