import type { Location } from '../core/text/location';
import type { Code } from './code';
import { finding, type Finding } from './finding';

export const IGNORED_TEXT: Code = {
  name: 'ignored-text',
  type: 'advice',
  severity: 'warning',
  summary: 'kubectl passes over this text',
  canBeSilenced: true,
};

export function ignoredText(location: Location): Finding {
  const message =
    'kubectl takes the document above as ended, and ignores the text from here to the next "---" line. ' +
    'It is neither measured nor applied.';
  return finding(IGNORED_TEXT, { message, location });
}
