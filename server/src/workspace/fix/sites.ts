import type { Range } from '../../core/text/location';
import type { Analysis } from '../../rules/analysis';
import { allFindings } from '../../rules/analysis';
import type { Report } from '../../rules/judge';
import type { Project } from '../project';
import type { Site } from './project-fix';

export function sharesLines(a: Range, b: Range): boolean {
  return a.start.line <= b.end.line && a.end.line >= b.start.line;
}

export function siteOfObject(project: Project, analysis: Analysis, report: Report): Site {
  const { file, range } = report.object.origin.extent;
  const others = analysis.findings.filter(
    ({ location }) => location.file === file && sharesLines(location.range, range),
  );
  return { project, file, analysis, report, findings: [...report.findings, ...others] };
}

export function siteOfCursor(project: Project, analysis: Analysis, file: string, range: Range): Site {
  const report = analysis.reports.find(
    ({ object: { origin }, spans }) =>
      origin.extent.file === file && spans?.length !== 0 && sharesLines(origin.extent.range, range),
  );
  if (report) return { ...siteOfObject(project, analysis, report), range };
  const findings = allFindings(analysis).filter(({ location }) => location.file === file);
  return { project, file, analysis, range, findings };
}
