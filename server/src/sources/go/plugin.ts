import { basename } from 'node:path';
import { getString } from '../../core/model/access';
import { isCrd } from '../../core/model/identity';
import type { Mapping } from '../../core/model/value';
import { NOTHING } from '../../rules/analysis';
import { unreadable, type Finding } from '../../rules/finding';
import { startOfFile } from '../../core/text/location';
import { reasonOf } from '../../host/errors';
import type { Plugin } from '../../workspace/plugin';

const GROUP_MARKER = /^\s*\/\/\s*\+groupName:?=/m;
/** A JSON tag, a marker that is not a controller's, or a package that is named like a version. */
const API_SIGN = /\bjson:\\?"|^\s*\/\/\s*\+(?!build\b|kubebuilder:(rbac|webhook|scaffold))\w|^package v\d/m;

const isGoSource = (file: string): boolean => file.endsWith('.go') && !file.endsWith('_test.go');

/** Whether it is a CRD in a file of the name that controller-gen gives it. */
export function isAsGenerated(file: string, value: Mapping): boolean {
  return (
    isCrd(value) &&
    basename(file) === `${getString(value, 'spec', 'group')}_${getString(value, 'spec', 'names', 'plural')}.yaml`
  );
}

export const goPlugin: Plugin = {
  source: 'go',

  async analyseFiles(project, { roots, files }, task) {
    const sources = files.filter(isGoSource);
    const named = sources.filter((file) => roots.includes(file));
    const groupFiles: string[] = [];
    const failures: Finding[] = [];
    for (const file of sources.filter((each) => !named.includes(each))) {
      try {
        const text = project.files.read(file);
        if (text.includes('+groupName') && GROUP_MARKER.test(text)) groupFiles.push(file);
      } catch (error) {
        failures.push(
          unreadable({ location: startOfFile(file), message: `This file cannot be read: ${reasonOf(error)}.` }),
        );
      }
      await task.pause();
    }
    const analysis =
      groupFiles.length + named.length > 0
        ? await (await import('./analyse')).analyseGoFiles(project, groupFiles, named, task)
        : NOTHING;
    return { analysis: { ...analysis, findings: [...failures, ...analysis.findings] }, claimed: new Set(sources) };
  },

  async analyseOpenFile(project, file, task) {
    if (!file.endsWith('.go')) return undefined;
    const text = isGoSource(file) ? project.files.read(file) : '';
    const mayHoldApiTypes = /^\s*type\b/m.test(text) && (API_SIGN.test(text) || /[/\\]apis?[/\\]/.test(file));
    return mayHoldApiTypes
      ? (await import('./analyse')).analyseGoDocument(project, file, GROUP_MARKER.test(text), task)
      : NOTHING;
  },

  affects(_, changed, other) {
    const isGenerated = (file: string): boolean => /_[^/\\]+\.yaml$/.test(file);
    return isGoSource(changed) ? isGoSource(other) || isGenerated(other) : isGenerated(changed) && isGoSource(other);
  },

  async refine(project, analysis, _, openFile) {
    const [report, ...others] = analysis.reports;
    if (!openFile || !report || others.length > 0 || !isAsGenerated(openFile, report.object.value)) return analysis;
    return { ...analysis, reports: [(await import('./analyse')).compareWithSource(project, report, openFile)] };
  },
};
