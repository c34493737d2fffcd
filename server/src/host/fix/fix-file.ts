/** From the fixes of a file's objects to its new text. */
import { extract } from '../../engine/fix/extract';
import { afterEdits, bytesSavedBy, rewriteObjects } from '../../engine/fix/file';
import { applyEdits, editBetween, type TextEdit } from '../../engine/text/edit';
import { formatBytes } from '../../engine/text/format';
import type { YamlDocument, YamlFile } from '../../engine/yaml/file';
import { inlineAliases } from '../../engine/yaml/write/rewrite';
import { canHoldAnchors } from '../../engine/yaml/write/share';
import type { Project } from '../project';
import type { Task } from '../task';
import { fixObject, type FixRequest, type ObjectFix } from './fix-objects';
import type { Source } from './source';

export interface FileFix {
  /** In order. */
  readonly edits: readonly TextEdit[];
  readonly objects: readonly ObjectFix[];
  /** What was done to the text and not to the objects. */
  readonly summaries: readonly string[];
}

function anchorEdits(yaml: YamlFile, document: YamlDocument, fixes: readonly ObjectFix[]): TextEdit[] {
  if (fixes.some(({ settings }) => settings.inline)) return inlineAliases(yaml, document);
  const named = new Map(fixes.flatMap(({ definitions }) => [...(definitions ?? [])]));
  return extract(yaml, document, { named, onlyNamed: !fixes.some(({ settings }) => settings.extract) });
}

function describeAnchors(saved: number, isInlining: boolean): string {
  const change = saved < 0 ? `grows by ${formatBytes(-saved)}` : `shrinks by ${formatBytes(saved)}`;
  return `${isInlining ? 'Wrote out the aliases' : 'Shared repeats through YAML anchors'}: the file ${change}. What the cluster stores does not change.`;
}

/** Anchors come second, since they depend on what the other fixes leave. */
function withAnchors(yaml: YamlFile, edits: TextEdit[], objects: readonly ObjectFix[]): FileFix {
  const byDocument = new Map<number, ObjectFix[]>();
  for (const fix of objects.filter(({ settings, definitions }) => settings.extract || settings.inline || definitions?.size)) {
    const index = yaml.documentIndexAt(fix.object.document.start);
    (byDocument.get(index) ?? byDocument.set(index, []).get(index)!).push(fix);
  }
  if (byDocument.size === 0) return { edits, objects, summaries: [] };
  const edited = afterEdits(yaml, edits);
  const further = [...byDocument].flatMap(([index, fixes]) => anchorEdits(edited, edited.documents[index]!, fixes));
  const isJson = objects.some(({ settings, object }) => settings.extract && !canHoldAnchors(object.document));
  if (further.length === 0) return { edits, objects, summaries: isJson ? ['JSON has no anchors, so nothing was shared. Convert it to YAML first.'] : [] };
  const summaries = [describeAnchors(bytesSavedBy(edited, further), objects.some(({ settings }) => settings.inline))];
  return { edits: edits.length === 0 ? further : [editBetween(yaml.text.toString(), applyEdits(edited.text.toString(), further))], objects, summaries };
}

/** The file must parse. Throws a `RewriteError`. */
export async function fixFile(project: Project, source: Source, request: FixRequest, task: Task): Promise<FileFix> {
  const { file, yaml, manifest } = source;
  const objects: ObjectFix[] = [];
  for (const object of manifest.objects) {
    const fix = await fixObject(project, file, object, request, task);
    if (fix) objects.push(fix);
  }
  await task.pause();
  return withAnchors(yaml, rewriteObjects(yaml, objects.map(({ object, value }) => [object, value])), objects);
}
