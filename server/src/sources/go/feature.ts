import { basename } from 'node:path';
import { getString } from '../../core/model/access';
import { isCrd } from '../../core/model/identity';
import type { Mapping } from '../../core/model/value';
import type { Task } from '../../host/task';
import { NOTHING } from '../../rules/analysis';
import type { Finding } from '../../rules/finding';
import { startOfFile } from '../../core/text/location';
import { reasonOf } from '../../host/errors';
import { unreadable } from '../../rules/unreadable';
import type { Feature, Found } from '../../workspace/feature';
import type { Project } from '../../workspace/project';
import type { Selection } from '../../workspace/select';
import * as codes from './codes';
import { GO_FIXES } from './fixes';
import { goHooks } from './editor/hooks';
import { CRD_OPTIONS_FLAG, GO_SETTING } from './settings';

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

/** The packages of a module share one model, so all that is selected is one delivery. */
async function find(project: Project, { roots, files }: Selection, task: Task): Promise<Found | undefined> {
  if (!project.usesSource('go')) return undefined;
  const sources = files.filter(isGoSource);
  const namedFiles = sources.filter((file) => roots.includes(file));
  const groupFiles: string[] = [];
  const findings: Finding[] = [];
  for (const file of sources.filter((each) => !namedFiles.includes(each))) {
    try {
      const text = project.files.read(file);
      if (text.includes('+groupName') && GROUP_MARKER.test(text)) groupFiles.push(file);
    } catch (error) {
      findings.push(
        unreadable({ location: startOfFile(file), message: `This file cannot be read: ${reasonOf(error)}.` }),
      );
    }
    await task.pause();
  }
  const path = groupFiles[0] ?? namedFiles[0];
  const parameters = { go: { groupFiles, namedFiles } };
  return {
    claimed: new Set(sources),
    findings,
    deliveries: path === undefined ? [] : [{ inputs: { source: 'go', path, parameters } }],
  };
}

export const go: Feature = {
  title: 'Go',
  settings: [GO_SETTING],
  flags: [CRD_OPTIONS_FLAG],
  codes: Object.values(codes),
  source: {
    kind: 'go',
    find,
    render: async (project, { parameters }, task) =>
      (await import('./analyse')).renderGoFiles(project, parameters?.go ?? {}, task),
    judge: async (project, object) => (await import('./analyse')).judgeGoObject(project, object),

    async analyseOpenFile(project, file, task) {
      if (!file.endsWith('.go')) return undefined;
      const text = isGoSource(file) ? project.files.read(file) : '';
      const mayHoldApiTypes = /^\s*type\b/m.test(text) && (API_SIGN.test(text) || /[/\\]apis?[/\\]/.test(file));
      return mayHoldApiTypes
        ? (await import('./analyse')).analyseGoDocument(project, file, GROUP_MARKER.test(text), task)
        : NOTHING;
    },

    affects(changed, other) {
      const isGenerated = (file: string): boolean => /_[^/\\]+\.yaml$/.test(file);
      return isGoSource(changed) ? isGoSource(other) || isGenerated(other) : isGenerated(changed) && isGoSource(other);
    },
  },

  async review(project, analysis, _, openFile) {
    const [report, ...others] = analysis.reports;
    if (!openFile || !report || others.length > 0 || !isAsGenerated(openFile, report.object.value)) return analysis;
    return { ...analysis, reports: [await (await import('./analyse')).compareWithSource(project, report, openFile)] };
  },
  fixes: GO_FIXES,
  editor: [goHooks],
};
