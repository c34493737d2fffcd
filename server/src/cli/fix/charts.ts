/** `--fit` for a chart, whose limit is that of the release and not of any one object. */
import { Declined } from '../../fixes/outcome';
import { finding, type Finding } from '../../rules/finding';
import { applyEdits } from '../../core/text/edit';
import { startOfFile } from '../../core/text/location';
import { InputError } from '../../host/errors';
import { StoredText } from '../../host/stored-text';
import { unreadable } from '../../rules/unreadable';
import { RELEASE_TOO_LARGE } from '../../sources/helm/codes';
import { chartFileOf } from '../../sources/helm/locate';
import type { Project } from '../../workspace/project';
import type { Job } from './job';

export async function fitRelease(project: Project, chart: string): Promise<{ jobs: Job[]; problems: Finding[] }> {
  try {
    const { changes, summary } = await (await import('../../sources/helm/fit')).fitChart(project, chart);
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
      problems: [error instanceof Declined ? finding(RELEASE_TOO_LARGE, problem) : unreadable(problem)],
    };
  }
}
