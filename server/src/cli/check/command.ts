import { matchesObject } from '../../settings/settings';
import type { Analysis } from '../../rules/analysis';
import type { Comparison } from '../../workspace/base/compare';
import { InputError } from '../../host/errors';
import type { Call, Command } from '../command';
import { COMMON_FLAGS, SOURCE_FLAGS, STDIN, analyse, inputsOf, type Inputs } from '../inputs';
import { exitStatusOf } from '../status';
import { print, printJson } from '../terminal';
import { analysisJson, objectJson } from './json';
import type { Outcome } from './rows';

const REPORTS = {
  text: async () => (await import('./text')).textReport,
  sarif: async () => (await import('./sarif')).sarifReport,
  github: async () => (await import('./github')).githubReport,
  markdown: async () => (await import('./markdown')).markdownReport,
} satisfies Record<string, () => Promise<(outcome: Outcome) => string>>;

async function compareWithBase(
  call: Call,
  ref: string,
  { project, roots }: Inputs,
  analysis: Analysis,
): Promise<Comparison> {
  const [{ analyseBase }, { compare }] = await Promise.all([
    import('../../workspace/base/analyse'),
    import('../../workspace/base/compare'),
  ]);
  const base = await analyseBase(project, roots, ref, analysis);
  const pattern = call.text('object');
  const reports = base.analysis.reports.filter(
    ({ object }) => pattern === undefined || matchesObject(pattern, object.value),
  );
  return compare(analysis, { ...base, analysis: { ...base.analysis, reports } });
}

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
    const ref = call.text('base');
    if (ref !== undefined && call.positionals.includes(STDIN))
      throw new InputError('--base compares files with a commit, and standard input is in none.');
    const inputs = await inputsOf(call);
    const analysis = await analyse(call, inputs);
    const comparison = ref === undefined ? undefined : await compareWithBase(call, ref, inputs, analysis);
    if (format === 'json') printJson(analysisJson(analysis, objectJson, comparison));
    else print((await REPORTS[format]())({ analysis, comparison, listsAll: call.has('all') }));
    return exitStatusOf(analysis);
  },
};
