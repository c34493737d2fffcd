/** Changes to one declaration that leave gofmt nothing to do. */
import { applyEdits, editBetween, type TextEdit } from '../../../../core/text/edit';
import { lineBreakOf } from '../../../../core/yaml/write/layout';
import type { NamedType } from '../modules/package';
import type { Field } from '../schema/node';
import type { MarkerComment } from '../syntax/comments';
import { alignFields } from './align';
import { indentAt, lineStart, wholeLines } from './lines';

export interface FieldChange {
  /** Without the plus sign. */
  readonly addedMarkers?: readonly string[];
  readonly removedMarkers?: readonly MarkerComment[];
  readonly typeEdit?: TextEdit;
}

function textOf({ file, base }: NamedType): string {
  return file.syntax.blocks.find(({ start, block }) => start === base && block.keyword === 'type')!.block.text;
}

/** Whether a marker can go on a line of its own above the field, and mean only that field. */
export function isEditable({ owner, declaration }: Field): boolean {
  const { type } = owner.declaration;
  const standsAlone =
    type.kind === 'struct' && type.fields.filter(({ start }) => start === declaration.start).length === 1;
  return (
    !owner.file.problem &&
    standsAlone &&
    [declaration, ...declaration.markers].every(({ start }) => indentAt(textOf(owner), start) !== undefined)
  );
}

export function editField(
  { owner, declaration }: Field,
  { addedMarkers = [], removedMarkers = [], typeEdit }: FieldChange,
): TextEdit {
  const text = textOf(owner);
  const at = lineStart(text, declaration.start);
  const added = addedMarkers
    .map((marker) => `${indentAt(text, declaration.start)}// +${marker}${lineBreakOf(owner.file.text)}`)
    .join('');
  const removals = removedMarkers.map((marker) => ({ ...wholeLines(text, marker), text: '' }));
  const edited = applyEdits(text, [...removals, { start: at, end: at, text: added }, ...(typeEdit ? [typeEdit] : [])]);
  // Where a whole block of markers went, two blank lines meet.
  const tidied =
    removals.length > 0 ? edited.replace(/(\n\r?\n)(\r?\n)+/g, '$1').replace(/(struct \{\r?\n)\r?\n/, '$1') : edited;
  const index = owner.declaration.type.kind === 'struct' ? owner.declaration.type.fields.indexOf(declaration) : 0;
  const edit = editBetween(text, alignFields(tidied, owner.declaration.name, index));
  return { ...edit, start: owner.base + edit.start, end: owner.base + edit.end };
}

/** Puts a marker on the line after one that the type has. */
export function addTypeMarker(type: NamedType, after: MarkerComment, marker: string): TextEdit {
  const text = textOf(type);
  const at = type.base + wholeLines(text, after).end;
  return {
    start: at,
    end: at,
    text: `${indentAt(text, after.start) ?? ''}// +${marker}${lineBreakOf(type.file.text)}`,
  };
}
