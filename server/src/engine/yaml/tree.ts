/** One document's text to its syntax tree. */
import { MAX_EXPANDED_BYTES } from '../model/capacity';
import { formatSize } from '../text/format';
import { readBlockNode } from './block';
import { Scanner, type Silencer } from './scanner';
import { Refusal, type SyntaxNode } from './syntax';
import { finishDocument } from './trailing';
import { refusalIn } from './unwritable';

/** Offsets are from the start of the document. */
export interface Tree {
  readonly root: SyntaxNode;
  readonly rootStart: number;
  readonly isJson: boolean;
  readonly hasAliases: boolean;
  /** One part of it can change what another means, so each edit needs a whole reading. */
  readonly isEntangled?: boolean;
  readonly silencers: readonly Silencer[];
  /** The keys and values that the last reading went through. */
  readonly nodesRead: number;
}

// eslint-disable-next-line no-control-regex -- these are the characters that YAML forbids
const FORBIDDEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;

export function refuseForbidden(text: string, offset: number): void {
  const at = text.search(FORBIDDEN);
  if (at < 0) return;
  const code = text.charCodeAt(at).toString(16).toUpperCase().padStart(4, '0');
  throw new Refusal(offset + at, `YAML does not allow the invisible character U+${code}.`);
}

/** kubectl ends every line of a document with a line feed, the last one too. */
export function withFinalBreak(text: string): string {
  return text.endsWith('\n') ? text : text + '\n';
}

/** Throws a `Refusal`. */
export function readYamlTree(text: string, nodeAllowance?: number): Tree {
  refuseForbidden(text, 0);
  const scanner = new Scanner(withFinalBreak(text), nodeAllowance);
  // Files that were joined into one may each have brought a byte order mark.
  if (text.startsWith('\ufeff')) scanner.pos = scanner.lineStart = 1;
  scanner.skipToToken();
  if (scanner.column === 0 && text.startsWith('%', scanner.pos)) scanner.refuse('kubectl does not take directives such as %YAML.');
  if (scanner.atDocumentEnd() && text.startsWith('...', scanner.pos)) scanner.refuse('"..." ends a document, and none has started.');
  const root = readBlockNode(scanner, -1, false);
  const rootStart = scanner.lastEnd - root.length;
  finishDocument(scanner, rootStart);
  const refusal = scanner.metUnwritable ? refusalIn(root.value) : undefined;
  if (refusal) throw refusal;
  if (root.value.bytes > MAX_EXPANDED_BYTES) scanner.refuse(`This document expands to more than ${formatSize(MAX_EXPANDED_BYTES)}, which is more than kubefit reads.`, rootStart);
  return { root, rootStart, isJson: false, hasAliases: scanner.metAlias, isEntangled: scanner.isEntangled, silencers: scanner.silencers, nodesRead: scanner.nodeCount };
}
