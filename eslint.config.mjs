import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const ban = (regex, message) => ({ regex, message });
const folders = (...names) => `(^|/)(${names.join('|')})(/|$)`;
const upward = (...names) => `^(\\.\\./)+(${names.join('|')})(/|$)`;
const restrict = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

const noEditor = ban('^vscode', 'Only client/ and server/src/lsp know VS Code or LSP.');
const noYaml = ban('^yaml$', 'Only engine/yaml reads YAML, so that everything reads it as kubectl does.');
const pureEngine = [
  noEditor,
  ban('^(node:)?(fs|child_process|net|http|https|os|process|worker_threads)(/|$)', 'The engine does no I/O.'),
  ban(upward('host', 'lsp', 'cli', 'client', 'protocol'), 'The engine knows nothing of its callers.'),
];

// Each engine folder may import only those on earlier rows. docs/architecture.md says why.
const engineLayers = [
  ['text'],
  ['model'],
  ['yaml', 'measure'],
  ['config'],
  ['rules'],
  ['fix'],
  ['go', 'helm', 'kustomize', 'argocd', 'report'],
];
const engineRules = engineLayers.flatMap((row, index) =>
  row.map((name) => {
    const later = engineLayers
      .slice(index)
      .flat()
      .filter((other) => other !== name);
    const direction = ban(upward(...later, 'index'), `engine/${name} may import only the layers below it.`);
    return restrict([`server/src/engine/${name}/**`], ...pureEngine, direction, ...(name === 'yaml' ? [] : [noYaml]));
  }),
);

export default tseslint.config(
  { ignores: ['dist', '.tools', '.vscode-test'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['client/src/**', 'server/src/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': 'error',
    },
  },
  restrict(['server/src/engine/**'], ...pureEngine, noYaml),
  ...engineRules,
  restrict(
    ['server/src/host/**'],
    noEditor,
    noYaml,
    ban(upward('lsp', 'cli', 'client'), 'The host serves lsp and cli, and imports neither.'),
  ),
  restrict(
    ['server/src/cli/**'],
    noEditor,
    noYaml,
    ban(folders('client'), 'The command line does not import the extension.'),
  ),
  restrict(
    ['server/src/lsp/**'],
    noYaml,
    ban('^vscode$', 'The server runs in any editor.'),
    ban(upward('cli', 'client'), 'The server imports neither cli nor client.'),
  ),
  restrict(
    ['client/src/**'],
    ban(
      'server/src/(?!(protocol|engine/text/format)$)',
      'The extension shares only protocol.ts and number formats with the server.',
    ),
  ),
);
