import { nameOf, typeNameOf } from '../../core/measure/fields';
import { shareOf } from '../../core/measure/limits';
import { repeatsOf } from '../../core/measure/repeats';
import { labelOf } from '../../core/model/identity';
import { allFindings, type Analysis } from '../../rules/analysis';
import { DUPLICATE_SUBTREE } from '../../rules/duplicate-subtree';
import type { Report } from '../../rules/judge';
import { escapeTerminal } from '../../core/text/escape';
import { InputError } from '../../host/errors';
import { writeOutput } from '../../host/writer';
import { VERSIONS_NEARLY_IDENTICAL } from '../../rules/versions-nearly-identical';
import { analysisJson, objectJson } from '../check/json';
import type { Command } from '../command';
import { findingText } from '../findings';
import { COMMON_FLAGS, SOURCE_FLAGS, analyse, inputsOf } from '../inputs';
import { exitStatusOf } from '../status';
import { print, printError, printJson } from '../terminal';
import { explanationText } from './text';
import { fieldTree } from './tree';

const USUAL_OBJECTS = 3;
/** The explanation itself says these. */
const TOLD_ABOVE = new Set([DUPLICATE_SUBTREE, VERSIONS_NEARLY_IDENTICAL]);

function explanationJson(report: Report, depth: number | undefined): object {
  const { value } = report.object;
  const repeats = repeatsOf(value).map(({ copies, ...figures }) => ({
    typeName: typeNameOf(copies[0]!),
    ...figures,
    fields: copies.map(nameOf),
  }));
  return { ...objectJson(report), fields: fieldTree(value, depth), repeats };
}

function printText(analysis: Analysis, shown: readonly Report[], depth: number | undefined): void {
  const left = analysis.reports.length - shown.length;
  const findings = allFindings(analysis).filter(({ code }) => !TOLD_ABOVE.has(code));
  const note =
    left > 0
      ? [
          `${left} smaller ${left === 1 ? 'object is' : 'objects are'} left out: name one with --object KIND/NAME, or pass --all.`,
        ]
      : [];
  print([...shown.map((report) => explanationText(report, depth)), ...findings.map(findingText), ...note].join('\n\n'));
}

async function writeTreemap(file: string, { object }: Report): Promise<void> {
  const { treemapPage, TREEMAP_SIGNATURE } = await import('../../report/treemap/page');
  writeOutput(file, treemapPage(object), TREEMAP_SIGNATURE);
  printError(escapeTerminal(`Wrote the treemap of ${labelOf(object.value)} to ${file}.`));
}

export const command: Command = {
  usage: 'explain PATH [flags]',
  description: 'Shows where the bytes are: the heaviest fields, and the duplicates.',
  flags: {
    ...COMMON_FLAGS,
    depth: { value: 'LEVELS', help: 'how deep the tree goes; by default, down to known Kubernetes types' },
    all: { help: `every object, not only the ${USUAL_OBJECTS} fullest` },
    html: { value: 'FILE', help: 'also write a treemap of the fullest object' },
    ...SOURCE_FLAGS,
  },
  async run(call) {
    if (call.positionals.length === 0) throw new InputError('explain needs a file or folder: kubefit explain PATH.');
    const format = call.choice('format', ['text', 'json']);
    const depth = call.count('depth');
    const analysis = await analyse(call, await inputsOf(call));
    const fullestFirst = analysis.reports.toSorted((a, b) => shareOf(b.meter.limit) - shareOf(a.meter.limit));
    if (fullestFirst.length === 0 && analysis.findings.length === 0)
      throw new InputError(`There are no Kubernetes objects in ${call.positionals.join(', ')}.`);
    const html = call.text('html');
    if (html !== undefined && fullestFirst[0]) await writeTreemap(html, fullestFirst[0]);
    if (format === 'json') printJson(analysisJson(analysis, (report) => explanationJson(report, depth)));
    else printText(analysis, call.has('all') ? fullestFirst : fullestFirst.slice(0, USUAL_OBJECTS), depth);
    return exitStatusOf(analysis);
  },
};
