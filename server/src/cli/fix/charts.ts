/** `--fit` for a chart, whose limit is that of the release and not of any one object. */
import { Declined } from '../../engine/fix/outcome';
import { unreadable, type Finding } from '../../engine/rules/finding';
import { applyEdits } from '../../engine/text/edit';
import { startOfFile } from '../../engine/text/location';
import { InputError } from '../../host/errors';
import { StoredText } from '../../host/fix/stored-text';
import { chartFileOf } from '../../host/helm/locate';
import type { Project } from '../../host/project';
import type { Job } from './job';

export async function fitRelease(project: Project, chart: string): Promise<{ jobs: Job[]; problems: Finding[] }> {
  try {
    const { changes, summary } = await (await import('../../host/helm/fit')).fitChart(project, chart);
    const jobs = changes.map(({ file, edits }, index): Job => {
      const stored = StoredText.read(file);
      return {
        file,
        stored,
        fix: { edits, objects: [], summaries: index === 0 ? [summary] : [] },
        fixedText: applyEdits(stored.text, edits),
      };
    });
    return { jobs, problems: [] };
  } catch (error) {
    if (!(error instanceof Declined || error instanceof InputError)) throw error;
    const problem = { location: startOfFile(chartFileOf(chart)), message: error.message };
    return {
      jobs: [],
      problems: [
        error instanceof Declined ? { ...problem, code: 'release-too-large', severity: 'error' } : unreadable(problem),
      ],
    };
  }
}
