// npm start [-- PATH…]: opens VS Code with the extension, or checks in the terminal where there is no editor.
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, findOnPath, installDependencies, root, run } from './project.mjs';

// npm runs scripts in the project's folder, but paths are typed relative to where the user is.
const cwd = process.env.INIT_CWD ?? process.cwd();
const typed = process.argv.slice(2);
const examples = join(root, 'examples');

function findEditor() {
  const hasScreen = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  return hasScreen ? findOnPath('code', 'code-insiders', 'codium') : undefined;
}

function openEditor(editor) {
  const paths =
    typed.length > 0 ? typed.map((path) => resolve(cwd, path)) : [examples, join(examples, 'ferries-crd.yaml')];
  const absent = paths.find((path) => !statSync(path, { throwIfNoEntry: false }));
  if (absent) {
    console.error(`${absent}: no such file or folder.`);
    return 2;
  }
  const args = ['--new-window', `--extensionDevelopmentPath=${resolve(root)}`, ...paths];
  // On Windows the editor's command is a batch file, which only a shell can run.
  if (process.platform === 'win32')
    return run([editor, ...args].map((word) => `"${word}"`).join(' '), [], { shell: true });
  return run(editor, args);
}

function checkInTerminal() {
  const paths = typed.length > 0 ? typed : ['examples'];
  console.error(`No VS Code to open here, so this is \`kubefit check ${paths.join(' ')}\`:\n`);
  const status = run(process.execPath, [join(root, 'dist/kubefit.js'), 'check', ...paths], {
    cwd: typed.length > 0 ? cwd : root,
  });
  console.error('\nFor live sizes in VS Code: run `npm run package`, then `code --install-extension kubefit.vsix`.');
  // Some examples are too large on purpose.
  return typed.length === 0 && status === 1 ? 0 : status;
}

installDependencies();
build();
const editor = findEditor();
process.exitCode = editor ? openEditor(editor) : checkInTerminal();
