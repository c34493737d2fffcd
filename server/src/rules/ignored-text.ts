import type { Location } from '../core/text/location';
import type { Finding } from './finding';

export function ignoredText(location: Location): Finding {
  const message =
    'kubectl takes the document above as ended, and ignores the text from here to the next "---" line. It is neither measured nor applied.';
  return { code: 'ignored-text', severity: 'warning', message, location };
}
