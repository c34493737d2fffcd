// Writes the field names of Kubernetes' API types, from the Go modules k8s.io/api and k8s.io/apimachinery, to
// server/src/core/model/api-fields.ts. It takes names only, and no description. Needs Go.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from './project.mjs';

const [OLDEST, NEWEST] = [17, 37];
/** The beta versions that CRDs have embedded. Of all other groups, only the stable ones count. */
const BETAS = ['autoscaling/v2beta2', 'batch/v1beta1', 'networking/v1beta1', 'policy/v1beta1'];
const META = 'meta/v1';

function download(module) {
  return JSON.parse(execFileSync('go', ['mod', 'download', '-json', module], { cwd: tmpdir(), encoding: 'utf8' })).Dir;
}

/** `[id, fields]` for each struct. A field has its JSON name, none if it is inlined, and the id of its type. */
function structsIn(folder, name) {
  const files = readdirSync(folder).filter((file) => /^types.*\.go$/.test(file) && !/swagger|_test/.test(file));
  return files.flatMap((file) => {
    const text = readFileSync(join(folder, file), 'utf8');
    const imports = [...text.matchAll(/^(?:import)?\s+(\w+ )?"k8s\.io\/[\w/]*?(\w+\/(v\w+))"/gm)];
    const packages = new Map(imports.map(([, alias, path, last]) => [alias?.trim() ?? last, path]));
    return [...text.matchAll(/^type (\w+) struct \{\n([^]*?)^\}/gm)].map(([, type, body]) => {
      const fields = [
        ...body.matchAll(/^\t(?:\w+ +)?(?:map\[[\w.]+\]|\[\]|\*)*(?:(\w+)\.)?(\w+) +`[^`]*?json:"(\w*)[,"]/gm),
      ];
      return [
        `${name}.${type}`,
        fields.map(([, from, of, json]) => ({ json, type: `${from ? packages.get(from) : name}.${of}` })),
      ];
    });
  });
}

/** By the id of a type, the ids of its fields' types by their names. */
function typesOf(minor) {
  const api = download(`k8s.io/api@v0.${minor}.0`);
  const groups = readdirSync(api, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const packages = [...groups.flatMap(({ name }) => [`${name}/v1`, `${name}/v2`]), ...BETAS];
  const structs = new Map([
    ...packages.filter((name) => existsSync(join(api, name))).flatMap((name) => structsIn(join(api, name), name)),
    ...structsIn(join(download(`k8s.io/apimachinery@v0.${minor}.0`), 'pkg/apis', META), META),
  ]);
  const fieldsOf = (id) =>
    (structs.get(id) ?? []).flatMap(({ json, type }) => (json ? [[json, type]] : fieldsOf(type)));
  return new Map([...structs.keys()].map((id) => [id, new Map(fieldsOf(id))]));
}

/** Each type with all the fields that it has had, and the names of those that it has always had. */
function history() {
  const types = new Map();
  for (let minor = OLDEST; minor <= NEWEST; minor++)
    for (const [id, fields] of typesOf(minor)) {
      const { all = new Map(), always = [...fields.keys()] } = types.get(id) ?? {};
      if (fields.size > 0)
        types.set(id, { all: new Map([...all, ...fields]), always: always.filter((name) => fields.has(name)) });
    }
  return types;
}

/** The types that a kind leads to, each with its shortest path as `kubectl explain` spells it. */
function pathsOf(types, newest) {
  const resourceOf = (id) => id.split('.')[1].toLowerCase();
  const isKind = (id) => types.get(id).all.get('metadata') === `${META}.ObjectMeta` && types.get(id).all.has('kind');
  const current = new Set([...newest.keys()].map(resourceOf));
  const kinds = [...types.keys()].filter((id) => isKind(id) && current.has(resourceOf(id)));
  const paths = new Map([...kinds.filter((id) => id.startsWith('core/')), ...kinds].map((id) => [id, resourceOf(id)]));
  for (const [id, path] of paths)
    for (const [name, type] of types.get(id).all)
      if (types.has(type) && !paths.has(type)) paths.set(type, `${path}.${name}`);
  return paths;
}

const types = history();
const paths = pathsOf(types, typesOf(NEWEST));
const names = new Map();
for (const id of paths.keys()) {
  const name = id.split('.')[1];
  const namesakes = [...names.keys()].filter((other) => other.endsWith(`.${name}`)).length;
  names.set(id, namesakes > 0 ? `${name}#${namesakes + 1}` : name);
}
const rows = [...paths].map(([id, path]) => {
  const { all, always } = types.get(id);
  const fields = [...all].map(
    ([name, type]) => name + (always.includes(name) ? '' : '?') + (names.has(type) ? `:${names.get(type)}` : ''),
  );
  return [names.get(id), path, ...fields]
    .join(' ')
    .match(/\S.{0,115}(?= |$)|\S+/g)
    .join('\n  ');
});
writeFileSync(
  join(root, 'server/src/core/model/api-fields.ts'),
  `/**
 * Written by scripts/api-types.mjs, for Kubernetes 1.${OLDEST} to 1.${NEWEST}. A row has a type's name, its path for \`kubectl explain\`,
 * and its fields: with \`?\` where some release lacks one, and with \`:\` and its type where that has a row.
 */
export const API_FIELDS = \`
${rows.sort().join('\n')}\`;
`,
);
