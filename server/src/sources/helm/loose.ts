/** A Helm template outside any chart. Nothing can render it, so it is never a pass, but its CRDs get an estimate. */
import { isCrd } from '../../core/model/identity';
import { manifestOf } from '../../core/yaml/objects';
import { templateMessage } from '../../core/yaml/template';
import { NOTHING, mergeAnalyses, type Analysis } from '../../rules/analysis';
import { unreadable } from '../../rules/unreadable';
import { judgeTogether } from '../../workspace/judging';
import type { Project } from '../../workspace/project';
import type { Task } from '../../host/task';
import { maskedObjects, readMasked } from './masked';
import { saysTemplate } from './recognise';

export async function analyseLooseTemplate(project: Project, file: string, task: Task): Promise<Analysis> {
  const masked = await readMasked(project, file, task);
  const { tags, yaml } = masked;
  const hasNoTag = ({ start, end }: { start: number; end: number }): boolean =>
    !tags.some((tag) => tag.start < end && tag.end > start);
  // Nothing says that Helm installs it, so it is judged as any other file.
  const objects = maskedObjects(file, masked).filter(({ value, document }) => isCrd(value) || hasNoTag(document));
  const message = templateMessage('go', objects.length > 0 ? ', so its sizes are only estimates' : '');
  const location = { file, range: yaml.text.rangeOf(tags[0] ?? { start: 0, end: 0 }) };
  return {
    ...NOTHING,
    reports: await judgeTogether(project, objects, task),
    findings: [unreadable({ location, message, reason: 'template' })],
  };
}

/** Reads again, with their tags masked, the files that the manifest reader found to be templates. */
export async function withLooseTemplates(project: Project, analysis: Analysis, task: Task): Promise<Analysis> {
  const files = new Set(
    analysis.findings
      .filter(saysTemplate)
      .map(({ location }) => location.file)
      .filter((file) => manifestOf(file, project.files.yaml(file)).isTemplate),
  );
  const isReplaced = (file: string): boolean => files.has(file);
  const analyses: Analysis[] = [
    {
      ...analysis,
      reports: analysis.reports.filter(
        ({ object }) => object.source !== 'manifest' || !isReplaced(object.origin.extent.file),
      ),
      findings: analysis.findings.filter((finding) => !saysTemplate(finding) || !isReplaced(finding.location.file)),
    },
  ];
  for (const file of files) analyses.push(await analyseLooseTemplate(project, file, task));
  return mergeAnalyses(analyses);
}
