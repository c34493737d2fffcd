/** What `kubefit fix` says about its work. */
import { NotFound } from '../../fixes/outcome';
import { identityOf } from '../../core/model/identity';
import { finding, type Finding } from '../../rules/finding';
import { FIX_DECLINED } from '../../rules/fix-declined';
import { nameOfObject } from '../../rules/wording';
import { escapeTerminal } from '../../core/text/escape';
import type { ObjectFix } from '../../workspace/fix/fix-objects';
import type { Project } from '../../workspace/project';
import { displayPath } from '../terminal';
import { isChanged, type Job } from './job';

/** The fixes that were declined; else, unless it was fitted, the errors that the object still has. */
export function errorsOf(project: Project, { object, value, declined, settings }: ObjectFix): Finding[] {
  const reasons = declined.filter((reason) => !(reason instanceof NotFound));
  const location = object.origin.headline;
  if (reasons.length > 0)
    return reasons.map(({ message }) =>
      finding(FIX_DECLINED, { message: `${nameOfObject({ object })}: ${message}`, location }),
    );
  if (settings.fit) return [];
  const errors = project.judge({ ...object, value }).findings.filter(({ severity }) => severity === 'error');
  return errors.map((error) => ({
    ...error,
    message: `${value === object.value ? '' : 'After the fix: '}${error.message}`,
    related: [],
  }));
}

export function summaryLines({ file, fix }: Job): string[] {
  const lines = [
    ...fix.objects.flatMap(({ object, summaries }) =>
      summaries.map((summary) => `${nameOfObject({ object })}: ${summary}`),
    ),
    ...fix.summaries,
  ];
  return lines.map((line) => escapeTerminal(`${displayPath(file)}: ${line}`));
}

export function jobJson(job: Job): object {
  const objects = job.fix.objects.map(({ object, value, summaries }) => {
    const { kind, name } = identityOf(value);
    return {
      kind,
      name,
      jsonBytesBefore: object.value.bytes,
      jsonBytes: value.bytes,
      savedBytes: object.value.bytes - value.bytes,
      fixes: summaries,
    };
  });
  return {
    file: displayPath(job.file),
    changed: isChanged(job),
    savedBytes: job.stored.bytes.length - job.stored.encode(job.fixedText).length,
    fixes: job.fix.summaries,
    objects,
  };
}
