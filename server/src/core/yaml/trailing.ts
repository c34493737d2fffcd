import { ASTERISK, CLOSE_BRACE, CLOSE_BRACKET, COLON, COMMA, DASH, QUESTION } from './characters';
import { refuseLeftover } from './block';
import { startsFlow } from './flow';
import { propertyEnd, readProperty, startsProperty } from './properties';
import { skipScalar } from './scalars';
import type { Scanner } from './scanner';

/** False where the token settles that no key starts the line, or that one does. */
function skipToken(scanner: Scanner): boolean {
  const code = scanner.at(scanner.pos);
  const isCloser = code === CLOSE_BRACE || code === CLOSE_BRACKET;
  const isIndicator =
    code === COMMA ||
    scanner.atIndicator(DASH) ||
    ((code === COLON || code === QUESTION) && (scanner.flowDepth > 0 || scanner.atIndicator(code)));
  if ((isCloser || isIndicator) && scanner.flowDepth === 0) return false;
  if (startsFlow(code) || isCloser) scanner.flowDepth += isCloser ? -1 : 1;
  if (startsFlow(code) || isCloser || isIndicator) scanner.consume();
  else if (startsProperty(code)) readProperty(scanner, undefined);
  else if (code === ASTERISK) scanner.pos = propertyEnd(scanner, scanner.pos);
  else skipScalar(scanner);
  scanner.keyAllowed = false;
  return true;
}

/**
 * kubectl ignores whatever follows a document's top value. It still scans the first line of that, looking for the
 * colon of a key, and refuses what cannot be scanned.
 */
export function finishDocument(scanner: Scanner, rootStart: number): void {
  scanner.skipToToken();
  if (scanner.atIndicator(COLON)) refuseLeftover(scanner);
  const line = scanner.lineStart;
  const mayHoldKey = scanner.keyAllowed || rootStart >= line;
  while (!scanner.atDocumentEnd() && skipToken(scanner) && mayHoldKey && scanner.lineStart === line)
    scanner.skipToToken();
}
