/** Whether the next build makes a file again. */
import { getString } from '../../core/model/access';
import type { Mapping } from '../../core/model/value';
import { isAsGenerated } from '../../sources/go/feature';

export const GENERATOR_ANNOTATION = 'controller-gen.kubebuilder.io/version';
const HEADER_LENGTH = 2000;

interface Text {
  readonly length: number;
  slice(start: number, end: number): string;
}

export function isFromControllerGen(file: string, object: Mapping): boolean {
  return (
    isAsGenerated(file, object) || getString(object, 'metadata', 'annotations', GENERATOR_ANNOTATION) !== undefined
  );
}

/** In a comment at its start. */
export function saysGenerated(text: Text): boolean {
  const comments = text.slice(0, Math.min(text.length, HEADER_LENGTH)).match(/^[ \t]*#.*/gm) ?? [];
  return comments.some(
    (line) => /\b(?:(?:auto)?generated|do not edit)\b/i.test(line) && !/\bnot (?:auto-?)?generated/i.test(line),
  );
}

export function isGenerated(file: string, text: Text, object: Mapping): boolean {
  return saysGenerated(text) || isFromControllerGen(file, object);
}
