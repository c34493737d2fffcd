import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { applyEdits } from '../../core/text/edit';
import { escapeTerminal } from '../../core/text/escape';
import { InputError } from '../../host/errors';
import { statOf } from '../../host/files';
import { editOnDisk } from '../../host/stored-text';
import { FEATURES } from '../../features';
import { Project } from '../../workspace/project';
import { EXIT, type Command } from '../command';
import { findingText } from '../findings';
import { COMMON_FLAGS, analyse, projectOptionsOf } from '../inputs';
import { displayPath, paint, paragraph, print, printError, printJson } from '../terminal';
import { previewOf } from './preview';
import { propose } from './proposal';

async function agrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

export const command: Command = {
  usage: 'init [FOLDER] [flags]',
  description:
    'Looks at the repository, and proposes .kubefit.yaml and the Makefile step that keeps generated CRDs fitted.\nOn a terminal it asks before it writes; elsewhere it writes only with --write.',
  flags: { write: { help: 'make the proposed changes without asking' }, ...COMMON_FLAGS },
  async run(call) {
    const isJson = call.choice('format', ['text', 'json']) === 'json';
    const folder = resolve(call.positionals[0] ?? '.');
    if (call.positionals.length > 1 || !statOf(folder)?.isDirectory())
      throw new InputError('kubefit init takes one folder, or none for the working folder.');
    // The files that fixes can change are enough to go by, and need no other program.
    const project = new Project(
      { ...projectOptionsOf(call), folders: [folder], sources: ['manifest'], trusted: false },
      FEATURES,
    );
    const { reports, findings } = await analyse(call, { project, roots: [folder] });
    const { changes, notes } = propose(project, folder, reports);
    const textOf = (file: string): string => project.files.readIfPresent(file) ?? '';
    const proposed = changes.map(({ file, edits }) => ({
      file: displayPath(file),
      isNew: !statOf(file),
      text: applyEdits(textOf(file), edits),
    }));

    if (!isJson) {
      for (const note of notes) print(paragraph(escapeTerminal(note), ''));
      changes.forEach(({ file, edits }, index) =>
        print(
          [
            '',
            paint('bold', escapeTerminal(displayPath(file)) + (proposed[index]!.isNew ? ' (new)' : '')),
            ...previewOf(textOf(file), edits),
          ].join('\n'),
        ),
      );
      if (findings.length > 0)
        printError(
          `\n${findings.length} ${findings.length === 1 ? 'problem' : 'problems'} kept files from being looked at; "kubefit check" tells more. The first:\n${findingText(findings[0]!)}`,
        );
    }
    const writes = changes.length > 0 && (call.has('write') || (!isJson && (await agrees('\nMake these changes?'))));
    if (writes) for (const { file, edits } of changes) editOnDisk(file, edits);
    if (isJson) printJson({ notes, files: proposed, written: writes });
    else
      print(
        changes.length === 0
          ? 'There is nothing to change.'
          : writes
            ? '\nDone.'
            : '\nNothing was written: "kubefit init --write" makes these changes.',
      );
    return EXIT.fits;
  },
};
