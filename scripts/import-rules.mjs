// Who may import what, as ESLint settings. docs/architecture.md says why.
const ban = (regex, message) => ({ regex, message });
const upward = (...names) => `^(\\.\\./)+(${names.join('|')})(/|$)`;

/** `no-restricted-imports` does not see `import()`, so each ban is also given as a selector. */
function restrict(files, ...patterns) {
  const selectors = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression > Literal[value=/${regex.replaceAll('/', '\\x2f')}/]`,
    message,
  }));
  return {
    files,
    rules: { 'no-restricted-imports': ['error', { patterns }], 'no-restricted-syntax': ['error', ...selectors] },
  };
}

const noEditor = ban('^vscode', 'Only client/ and server/src/lsp know VS Code or LSP.');
const noSystem = ban(
  '^(node:)?(fs|child_process|net|http|https|os|process|worker_threads)(/|$)',
  'Only host/ does I/O.',
);
const noCallers = ban(upward('lsp', 'cli', 'client'), 'What is below the front door knows nothing of its callers.');

const coreLayers = [['text'], ['model'], ['yaml', 'measure', 'settings']];
const aboveCore = ['host', 'settings', 'rules', 'fixes', 'sources', 'deployers', 'report', 'workspace', 'protocol'];
const coreRules = coreLayers.flatMap((row, index) =>
  row.map((name) => {
    const later = coreLayers
      .slice(index)
      .flat()
      .filter((other) => other !== name);
    const direction = ban(upward(...later, ...aboveCore), `core/${name} may import only the layers below it.`);
    return restrict([`server/src/core/${name}/**`], noEditor, noSystem, noCallers, direction);
  }),
);

export const importRules = [
  restrict(['server/src/**'], noEditor, noCallers),
  ...coreRules,
  restrict(['server/src/cli/**'], noEditor, ban(upward('client'), 'The command line does not import the extension.')),
  restrict(
    ['server/src/lsp/**'],
    ban('^vscode$', 'The server runs in any editor.'),
    ban(upward('cli', 'client'), 'The server imports neither cli nor client.'),
  ),
  restrict(
    ['client/src/**'],
    ban(
      'server/src/(?!(protocol|core/text/format)$)',
      'The extension shares only protocol.ts and number formats with the server.',
    ),
  ),
];
