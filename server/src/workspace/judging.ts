/** From rendered objects to reports. */
import { getString } from '../core/model/access';
import { identityOf, isCrd } from '../core/model/identity';
import type { SourceObject } from '../core/model/source';
import type { Task } from '../host/task';
import type { Analysis } from '../rules/analysis';
import type { Finding } from '../rules/finding';
import type { Report } from '../rules/judge';
import { silencedFor, unsilenced } from '../rules/silence';
import type { Project } from './project';

/** Objects that are applied together, so that custom resources find their CRDs among them. */
export async function judgeTogether(project: Project, objects: readonly SourceObject[], task: Task): Promise<Report[]> {
  const crds = objects.map(({ value }) => value).filter(isCrd);
  const definitions = new Map(
    crds.map((crd) => [`${getString(crd, 'spec', 'group')}/${getString(crd, 'spec', 'names', 'kind')}`, crd]),
  );
  const reports: Report[] = [];
  for (const object of objects) {
    const { group, kind } = identityOf(object.value);
    const options = { definition: definitions.get(`${group}/${kind}`) };
    reports.push(
      (await project.sourceOf(object.source).judge?.(project, object, options)) ?? project.judge(object, options),
    );
    await task.pause();
  }
  return reports;
}

/** Sources and reviews raise their findings without regard to silencing, which is applied here. */
export function withoutSilenced(project: Project, analysis: Analysis): Analysis {
  const silencedAt = ({ code, location, silenced }: Finding): readonly string[] =>
    silenced ?? (code.canBeSilenced ? project.pathSettingsFor(location.file).silence : []);
  const reports = analysis.reports.map((report) => {
    const findings = report.findings.length > 0 ? unsilenced(report.findings, silencedFor(report)) : report.findings;
    return findings.length === report.findings.length ? report : { ...report, findings };
  });
  return { ...analysis, reports, findings: analysis.findings.flatMap((each) => unsilenced([each], silencedAt(each))) };
}
