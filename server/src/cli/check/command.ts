import { InputError, type CheckSummary } from '../../index';
import { EXIT, type Command } from '../command';
import { COMMON_FLAGS, SOURCE_FLAGS, STDIN, workspaceOf } from '../inputs';
import { print, printJson } from '../terminal';
import { detailsJson } from './json';

const REPORTS = {
  text: async () => (await import('./text')).textReport,
  sarif: async () => (await import('./sarif')).sarifReport,
  github: async () => (await import('./github')).githubReport,
  markdown: async () => (await import('./markdown')).markdownReport,
} satisfies Record<string, () => Promise<(summary: CheckSummary, listsAll: boolean) => string>>;

export const command: Command = {
  usage: 'check [PATH…] [flags]',
  description: 'Measures files, folders (the working folder, if none is named) or standard input (-).',
  flags: {
    ...COMMON_FLAGS,
    format: { value: 'FORMAT', help: 'text (the default), json, sarif, github or markdown' },
    all: { help: 'list every object, not only the fullest' },
    base: { value: 'REF', help: 'also show the growth since this git commit' },
    ...SOURCE_FLAGS,
  },
  async run(call) {
    const format = call.choice('format', ['text', 'json', 'sarif', 'github', 'markdown']) ?? 'text';
    const base = call.text('base');
    if (base !== undefined && call.positionals.includes(STDIN))
      throw new InputError('--base compares files with a commit, and standard input is in none.');
    const { workspace, paths } = await workspaceOf(call);
    const request = { paths, object: call.text('object'), base };
    if (format === 'json') {
      const details = await workspace.checkInDetail(request);
      printJson(detailsJson(details));
      return EXIT[details.verdict];
    }
    const listsAll = call.has('all');
    const summary = await workspace.check({ ...request, listsAll });
    print((await REPORTS[format]())(summary, listsAll));
    return EXIT[summary.verdict];
  },
};
