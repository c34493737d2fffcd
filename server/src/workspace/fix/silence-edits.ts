/** Silencing a code: with a comment in the object, or in the settings. */
import { basename } from 'node:path';
import { getItems, getMapping, getString, setIn } from '../../core/model/access';
import { sequence, stringValue } from '../../core/model/build';
import { labelOf } from '../../core/model/identity';
import type { SourceObject } from '../../core/model/source';
import type { Mapping } from '../../core/model/value';
import type { TextEdit } from '../../core/text/edit';
import type { Location } from '../../core/text/location';
import type { Code } from '../../rules/code';
import type { Finding } from '../../rules/finding';
import { editConfig } from '../../settings/edit';
import { isManifestObject } from '../../sources/manifests/read';
import type { Project } from '../project';
import { isGenerated } from './generated';
import { globFor } from './paths-entry';
import type { Proposal, Site } from './project-fix';
import { isOnDisk } from './sites';

const DIRECTIVE = 'kubefit:ignore';
export const ON_PURPOSE = 'It is near the limit on purpose, so a comment turns that warning off.';

/** At the end of the line with its name. Undefined for JSON, which has no comments. */
export function silencingComment(project: Project, object: SourceObject, code: Code): TextEdit | undefined {
  const { headline } = object.origin;
  const isJson = isManifestObject(object) ? object.document.tree?.isJson : /\.json$/i.test(headline.file);
  return isJson ? undefined : silencingCommentAt(project, headline, code);
}

export function silencingCommentAt(project: Project, { file, range }: Location, { name }: Code): TextEdit {
  const text = project.files.buffer(file);
  const [start, end] = [0, Infinity].map((character) => text.offsetAt({ line: range.end.line, character })) as [
    number,
    number,
  ];
  const line = text.slice(start, end).trimEnd();
  const directive = line.indexOf(DIRECTIVE);
  const at = start + (directive < 0 ? line.length : directive + DIRECTIVE.length);
  const opening = directive < 0 ? ` ${file.endsWith('.go') ? '//' : '#'} ${DIRECTIVE}` : '';
  return { start: at, end: at, text: `${opening} ${name}` };
}

function withSilenced(settings: Mapping, list: 'objects' | 'paths', match: string, { name }: Code): Mapping {
  const entries = getItems(settings, list);
  const found = entries.findLastIndex((entry) => getString(entry, 'match') === match);
  const index = found < 0 ? entries.length : found;
  const silence = sequence([...getItems(getMapping(entries[index]), 'silence'), stringValue(name)]);
  return setIn(setIn(settings, [list, index, 'match'], stringValue(match)), [list, index, 'silence'], silence);
}

export function silenceProposals({ project, file, analysis, report }: Site, finding: Finding): Proposal[] {
  const { code } = finding;
  const owner = (analysis.reports.find(({ findings }) => findings.includes(finding)) ?? report)?.object;
  const comment = owner?.origin.headline.file === file && !owner.stale && silencingComment(project, owner, code);
  const common = { hides: code, findings: [finding], cost: '' };
  const unchanged = 'What the cluster does with it has not changed.';
  const inObject: Proposal[] = comment
    ? [
        {
          ...common,
          title: `Silence ${code.name} for this object`,
          variant: code.name,
          plan: () => ({
            changes: [{ file, edits: [comment] }],
            summary: [`Silenced ${code.name} with a comment. ${unchanged}`],
          }),
        },
      ]
    : [];
  const inSettings: Proposal = {
    ...common,
    title: `Silence ${code.name} for this ${owner ? 'object' : 'file'} in .kubefit.yaml`,
    variant: comment ? `${code.name} in the settings` : code.name,
    plan() {
      const [list, match] = owner
        ? (['objects', labelOf(owner.value)] as const)
        : (['paths', globFor(project, file)] as const);
      const change = editConfig(project, file, (settings) => withSilenced(settings, list, match, code));
      return {
        changes: [change],
        summary: [`Silenced ${code.name} for ${match} in ${basename(change.file)}. ${unchanged}`],
      };
    },
  };
  // The next build would take a comment away.
  const isRemade = owner && isManifestObject(owner) && isGenerated(file, project.files.buffer(file), owner.value);
  if (!isOnDisk(project, file)) return inObject;
  return isRemade ? [{ ...inSettings, variant: code.name }] : [...inObject, inSettings];
}
