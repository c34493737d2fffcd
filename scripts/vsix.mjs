/** Arguments for Node that pack what is built. The bundles hold their dependencies, and links stay relative: nothing is published. */
export const VSCE_PACKAGE = [
  'node_modules/@vscode/vsce/vsce',
  'package',
  '--no-dependencies',
  '--allow-missing-repository',
  '--no-rewrite-relative-links',
];
