import { basename } from 'node:path';
import { NotFound } from '../../fixes/outcome';
import type { Finding } from '../../rules/finding';
import { escapeTerminal } from '../../core/text/escape';
import { prepare } from '../../workspace/analyse';
import { InputError } from '../../host/errors';
import { isManifestPath, statOf } from '../../host/files';
import type { FixRequest } from '../../workspace/fix/fix-objects';
import { chartFileOf, chartsAmong } from '../../sources/helm/locate';
import { usersOf } from '../../sources/kustomize/locate';
import { Task } from '../../host/task';
import { select } from '../../workspace/select';
import { EXIT, type Call, type Command } from '../command';
import { findingJson, findingText } from '../findings';
import { COMMON_FLAGS, STDIN, inputsOf, type Inputs } from '../inputs';
import { displayPath, print, printError, printJson } from '../terminal';
import { fitRelease } from './charts';
import { attempt, isChanged, type Job } from './job';
import { recordFixes } from './record';
import { errorsOf, jobJson, summaryLines } from './report';
import { FIX_FLAGS, refuseTogether, requestOf } from './request';

type Mode = 'print' | 'write' | 'check';

function modeOf(call: Call): Mode {
  refuseTogether(call, 'write', 'check');
  refuseTogether(call, 'record', 'no-record');
  const paths = call.positionals;
  if (call.has('write') && paths.includes(STDIN))
    throw new InputError('--write needs a file. Without it, the fixed text of standard input is printed.');
  if (call.has('record') && !call.has('write')) throw new InputError('--record goes with --write.');
  if (call.has('write') || call.has('check')) return call.has('write') ? 'write' : 'check';
  if (
    paths.length !== 1 ||
    (paths[0] !== STDIN && (statOf(paths[0]!)?.isDirectory() || basename(paths[0]!) === 'Chart.yaml'))
  )
    throw new InputError('Name one file to print its fixed text, or give --write or --check.');
  return 'print';
}

async function jobsOf({ project, roots }: Inputs, request: FixRequest): Promise<{ jobs: Job[]; problems: Finding[] }> {
  const task = new Task();
  const { findings: problems, ...selection } = await select(project, roots, task);
  await prepare(project, selection, task, problems);
  const named = new Set(roots);
  const jobs: Job[] = [];
  const charts = chartsAmong(selection.files);
  for (const chart of request.settings?.fit && !request.includes ? charts : []) {
    const fitted = await fitRelease(project, chart);
    jobs.push(...fitted.jobs);
    problems.push(...fitted.problems);
  }
  const done = new Set([...jobs.map(({ file }) => file), ...charts.map(chartFileOf)]);
  const manifests = selection.files.filter((path) => isManifestPath(path) && !named.has(path));
  const patches = usersOf(manifests);
  for (const file of [
    ...selection.files.filter((path) => named.has(path)),
    ...manifests.filter((path) => !patches.has(path)),
  ].filter((path) => !done.has(path))) {
    if (file.endsWith('.go'))
      throw new InputError(
        `${displayPath(file)} is Go source. kubefit fix changes the YAML that is generated from it: name that, or the folder.`,
      );
    const { job, problems: found } = await attempt(project, file, named.has(file), request, task);
    if (job) jobs.push(job);
    problems.push(...found);
  }
  return { jobs, problems };
}

/** A field need not be in every object, but one that is in none is a mistake. */
function refuseUnknownFields(jobs: readonly Job[]): void {
  const fixes = jobs.flatMap(({ fix }) => fix.objects);
  const missing = fixes.map(({ object, declined }) => ({
    bytes: object.value.bytes,
    reasons: declined.filter((reason) => reason instanceof NotFound),
  }));
  const found = new Set(
    fixes.flatMap(({ settings }, index) =>
      [...(settings.compactify ?? []), ...(settings.schemaless ?? [])].filter(
        (field) => !missing[index]!.reasons.some((reason) => reason.field === field),
      ),
    ),
  );
  const unknown = missing
    .sort((a, b) => b.bytes - a.bytes)
    .flatMap(({ reasons }) => reasons)
    .find(({ field }) => !found.has(field));
  if (unknown) throw new InputError(`${unknown.message} Nothing was changed.`);
}

function closingLines(
  mode: Mode,
  jobs: readonly Job[],
  { settings }: FixRequest,
  recordedIn: readonly string[],
): string[] {
  const changed = jobs.filter(isChanged).map(({ file }) => displayPath(file));
  if (changed.length === 0) {
    const isNothingAsked = !settings && jobs.every(({ fix }) => fix.objects.length === 0);
    return [
      isNothingAsked
        ? 'Nothing to do: no fix is recorded for these objects in .kubefit.yaml or in Go markers. Try --fit, or "kubefit fix --help".'
        : 'Nothing was changed.',
    ];
  }
  if (mode === 'check')
    return changed.map((file) => `${file} is not fixed: run this command with --write instead of --check.`);
  return mode === 'write'
    ? [
        ...changed.map((file) => `Wrote ${file}.`),
        ...recordedIn.map(
          (file) => `Recorded in ${displayPath(file)}, for "kubefit fix --write" to repeat after each build.`,
        ),
      ]
    : [];
}

export const command: Command = {
  usage: 'fix [PATH…] [flags]',
  description: [
    'Prints the fixed text of one file, or of standard input (-). With none of the fix flags, it applies what .kubefit.yaml',
    'and the Go markers ask for. FIELD is a path as "kubectl explain" spells it, without the kind: spec.template, or',
    'data["board.json"] for a key with dots. The flags with a FIELD may be repeated.',
  ].join('\n'),
  flags: {
    write: { help: 'replace the files; a fit is also recorded in .kubefit.yaml' },
    check: { help: 'change nothing, and exit with 1 if a file would change' },
    ...FIX_FLAGS,
    record: { help: 'with --write, record the other fixes too' },
    'no-record': { help: 'with --write, leave .kubefit.yaml alone' },
    ...COMMON_FLAGS,
  },
  async run(call) {
    const isJson = call.choice('format', ['text', 'json']) === 'json';
    const [mode, request] = [modeOf(call), requestOf(call)];
    const inputs = await inputsOf(call);
    const { jobs, problems } = await jobsOf(inputs, request);
    const fixes = jobs.flatMap(({ fix }) => fix.objects);
    if (problems.length === 0 && fixes.length === 0 && !jobs.some(isChanged) && request.settings) {
      throw new InputError(
        call.has('object')
          ? `No object matches --object ${call.text('object')}. It takes KIND/NAME, such as ConfigMap/dashboards.`
          : 'There is no Kubernetes object to fix here.',
      );
    }
    if (problems.length === 0) refuseUnknownFields(jobs);
    const outputs = jobs.map(({ stored, fixedText }) => stored.encode(fixedText));
    const findings = [...problems, ...fixes.flatMap((fix) => errorsOf(inputs.project, fix))];

    if (mode === 'write') for (const job of jobs.filter(isChanged)) job.stored.replaceWith(job.fixedText);
    const recordedIn =
      mode === 'write' && !call.has('no-record') ? recordFixes(inputs.project, jobs, request, call.has('record')) : [];
    if (isJson) {
      printJson({
        files: jobs.map(jobJson),
        text: mode === 'print' ? jobs[0]?.fixedText : undefined,
        recordedIn: recordedIn.map(displayPath),
        diagnostics: findings.map(findingJson),
      });
    } else {
      if (mode === 'print' && outputs[0]) process.stdout.write(outputs[0]);
      const say = mode === 'print' ? printError : print;
      if (mode !== 'check') jobs.flatMap(summaryLines).forEach((line) => say(line));
      findings.forEach((finding) => printError(findingText(finding)));
      if (findings.length === 0 || jobs.some(isChanged))
        closingLines(mode, jobs, request, recordedIn).forEach((line) => say(escapeTerminal(line)));
    }
    if (findings.some(({ unmeasured }) => unmeasured)) return EXIT.unmeasured;
    return findings.length > 0 || (mode === 'check' && jobs.some(isChanged)) ? EXIT.tooLarge : EXIT.fits;
  },
};
