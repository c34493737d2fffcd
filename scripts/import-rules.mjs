// Who may import what, as an ESLint rule. docs/architecture.md says why.
import { join, posix, relative, sep } from 'node:path';
import { root } from './project.mjs';

const SERVER = join(root, 'server', 'src');
const CLIENT = '../../client/src';

const CORE = ['core/text', 'core/model', 'core/yaml', 'core/measure', 'core/make', 'core/settings'];
const FEATURES = ['fixes', 'sources', 'deployers', 'cel', 'lengths', 'workspace'];
const BELOW_THE_DOOR = [...CORE, 'host', 'rules', 'report', 'settings', ...FEATURES];
const PLUMBING = [
  'core/text',
  'core/model/capacity',
  'host/errors',
  'host/v8-settings',
  'host/paths',
  'host/worker',
  '../../package.json',
];

/** From `server/src`. The first row that holds a file counts: what it may import, and what else it may take types from. */
const LAYERS = [
  [[CLIENT], ['protocol', 'core/text/format']],
  [['protocol'], []],
  [['cli'], ['index', 'lsp/main', ...PLUMBING]],
  [['lsp'], ['index', 'protocol', ...PLUMBING]],
  [['index', 'features'], BELOW_THE_DOOR],
  [['core/text'], []],
  [['core/model'], ['core/text']],
  ...CORE.slice(2).map((folder) => [[folder], ['core/text', 'core/model']]),
  [['host'], CORE],
  [['rules', 'report'], CORE, BELOW_THE_DOOR],
  [['settings'], [...CORE, 'host', 'rules'], BELOW_THE_DOOR],
  // Any other folder is a feature.
  [[''], [''], ['protocol'], ['index', 'features', 'cli', 'lsp', 'protocol', CLIENT]],
];

const FILE_READERS = /^(read\w+|stat\w*|lstat\w*|realpath\w*|access\w*|existsSync|createReadStream|constants)$/;
const RUNNER = ['host/program', 'host/watchdog', 'host/worker'];
const WRITERS = ['host/writer', 'host/scratch'];

/** Who alone may import a package. `unless` lets others take some of its names. */
const PACKAGES = [
  { name: /^vscode$/, only: [CLIENT] },
  { name: /^vscode-/, only: [CLIENT, 'lsp'] },
  {
    name: /^(node:)?(fs|os|child_process|worker_threads|cluster|module|process|net|tls|dgram|dns|https?|http2)(\/|$)/,
    only: ['host'],
  },
  { name: /^(node:)?(child_process|worker_threads|cluster)$/, only: RUNNER },
  { name: /^(node:)?fs(\/|$)/, only: WRITERS, unless: FILE_READERS },
  { name: /^(node:)?(net|tls|dgram|dns|https?|http2)(\/|$)/, only: [] },
];

const isIn = (path, folders) =>
  folders.some((folder) => folder === '' || path === folder || path.startsWith(`${folder}/`));

/** Why `file` may not import that, if it may not. `names` are the values that it takes; absent, the whole module. */
export function objectionTo(file, specifier, names) {
  const takesOnlyTypes = names?.length === 0;
  if (!specifier.startsWith('.')) {
    const isExcepted = (unless) => takesOnlyTypes || (unless && names?.every((name) => unless.test(name)));
    const kept = PACKAGES.find(
      ({ name, only, unless }) => name.test(specifier) && !isIn(file, only) && !isExcepted(unless),
    );
    return kept && `${specifier} is for ${kept.only.join(', ') || 'nobody'} alone.`;
  }
  const target = posix.relative('/server/src', posix.join('/server/src', file, '..', specifier));
  const [own, allowed, types = [], banned = []] = LAYERS.find(([folders]) => isIn(file, folders));
  if (takesOnlyTypes && isIn(target, types)) return undefined;
  return isIn(target, [...own, ...allowed]) && !isIn(target, banned) ? undefined : `${file} may not import ${target}.`;
}

function valuesTakenBy({ type, importKind, exportKind, specifiers }) {
  if (importKind === 'type' || exportKind === 'type') return [];
  if (type === 'ImportExpression' || !specifiers?.length) return undefined;
  const values = specifiers.filter((each) => (each.importKind ?? each.exportKind) !== 'type');
  return values.map(({ imported, local, type: form }) => (form === 'ExportSpecifier' ? local : imported)?.name ?? '*');
}

const layers = {
  create(context) {
    const file = relative(SERVER, context.filename).split(sep).join('/').replace(/\.ts$/, '');
    const check = (node) => {
      if (!node.source) return;
      const { value } = node.source;
      const message =
        typeof value === 'string' ? objectionTo(file, value, valuesTakenBy(node)) : 'Name the module in plain text.';
      if (message) context.report({ node: node.source, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export const importRules = [
  {
    files: ['client/src/**', 'server/src/**'],
    plugins: { kubefit: { rules: { layers } } },
    rules: { 'kubefit/layers': 'error' },
  },
];
