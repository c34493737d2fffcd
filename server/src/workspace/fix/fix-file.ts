/** From the fixes of a file's objects to its new text. */
import { extract } from '../../fixes/extract';
import { bytesSavedBy, rewriteObjects } from '../../fixes/file';
import { spareTags } from '../../sources/helm/model/mask';
import { groupBy } from '../../core/model/group-by';
import { applyEdits, editBetween, type TextEdit } from '../../core/text/edit';
import { formatBytes } from '../../core/text/format';
import { inlineAliases } from '../../core/yaml/write/rewrite';
import { canHoldAnchors } from '../../core/yaml/write/share';
import type { Project } from '../project';
import type { Task } from '../../host/task';
import { fixObject, type FixRequest, type ObjectFix } from './fix-objects';
import { editedSource, type Source } from './source';

export interface FileFix {
  /** In order. */
  readonly edits: readonly TextEdit[];
  readonly objects: readonly ObjectFix[];
  /** What was done to the text and not to the objects. */
  readonly summaries: readonly string[];
}

function anchorEdits(
  { yaml, masked }: Pick<Source, 'yaml' | 'masked'>,
  index: number,
  fixes: readonly ObjectFix[],
): TextEdit[] {
  const document = yaml.documents[index]!;
  if (fixes.some(({ settings }) => settings.inline)) return inlineAliases(yaml, document);
  const named = new Map(fixes.flatMap(({ definitions }) => [...(definitions ?? [])]));
  return extract(yaml, document, {
    named,
    onlyNamed: !fixes.some(({ settings }) => settings.extract),
    keepOut: masked?.keepOut,
  });
}

function describeAnchors(saved: number, isInlining: boolean): string {
  const change = saved < 0 ? `grows by ${formatBytes(-saved)}` : `shrinks by ${formatBytes(saved)}`;
  return `${isInlining ? 'Wrote out the aliases' : 'Shared repeats through YAML anchors'}: the file ${change}. What the cluster stores does not change.`;
}

/** Anchors come second, since they depend on what the other fixes leave. */
function withAnchors(source: Source, first: FileFix): FileFix {
  const { edits, objects, summaries } = first;
  const concerned = objects.filter(
    ({ settings, definitions }) => settings.extract || settings.inline || definitions?.size,
  );
  const byDocument = groupBy(concerned, ({ object }) => source.yaml.documentIndexAt(object.document.start));
  if (byDocument.size === 0) return first;
  const edited = editedSource(source, edits);
  const further = spareTags(
    [...byDocument].flatMap(([index, fixes]) => anchorEdits(edited, index, fixes)),
    edited.masked?.tags ?? [],
  );
  const isJson = objects.some(({ settings, object }) => settings.extract && !canHoldAnchors(object.document));
  if (further.length === 0)
    return isJson
      ? { ...first, summaries: ['JSON has no anchors, so nothing was shared. Convert it to YAML first.'] }
      : first;
  const written = source.written.toString();
  return {
    edits: edits.length === 0 ? further : [editBetween(written, applyEdits(applyEdits(written, edits), further))],
    objects,
    summaries: [
      ...summaries,
      describeAnchors(
        bytesSavedBy(edited.yaml, further),
        objects.some(({ settings }) => settings.inline),
      ),
    ],
  };
}

/** The file must parse. Throws a `RewriteError`. */
export async function fixFile(project: Project, source: Source, request: FixRequest, task: Task): Promise<FileFix> {
  const objects: ObjectFix[] = [];
  for (const object of source.manifest.objects) {
    const fix = await fixObject(project, source, object, request, task);
    if (fix) objects.push(fix);
  }
  await task.pause();
  const wanted = rewriteObjects(
    source.yaml,
    objects.map(({ object, value }) => [object, value]),
  );
  const edits = spareTags(wanted, source.masked?.tags ?? []);
  const summaries =
    edits.length < wanted.length
      ? [
          `Template tags stand in ${wanted.length - edits.length} of the places to change. Those were left, so the saving is smaller.`,
        ]
      : [];
  return withAnchors(source, { edits, objects, summaries });
}
