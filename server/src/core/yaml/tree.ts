/** One document's text to its syntax tree. */
import { MAX_EXPANDED_BYTES } from '../model/capacity';
import { formatSize } from '../text/format';
import { readBlockNode } from './block';
import { Scanner, type ScannerOptions, type Silencer } from './scanner';
import type { SyntaxNode } from './syntax';
import { finishDocument } from './trailing';
import { refusalIn } from './unwritable';

const VERSION_DIRECTIVE = /%YAML +1\.1 *\r+(?=---\s)/y;

/** Offsets are from the start of the document. */
export interface Tree {
  readonly root: SyntaxNode;
  readonly rootStart: number;
  readonly isJson: boolean;
  readonly hasAliases: boolean;
  /** Of JSON: read as YAML, its text might give another tree. */
  readonly differsFromYaml?: boolean;
  /** Of YAML that kubectl tries as JSON first: a place that keeps it from being that. */
  readonly jsonFault?: number;
  /** It has what the tree does not show, such as an anchor on a key, so each edit needs a whole reading. */
  readonly isEntangled?: boolean;
  readonly silencers: readonly Silencer[];
  /** The keys and values that the last reading went through. */
  readonly nodesRead: number;
}

/** kubectl ends every line of a document with a line feed, the last one too. */
export function withFinalBreak(text: string): string {
  return text.endsWith('\n') ? text : text + '\n';
}

/** kubectl cuts only at line feeds, so where lines end in a bare CR the marker is still there. */
function skipDocumentStart(scanner: Scanner): void {
  const afterDirective = scanner.column === 0 ? scanner.endOf(VERSION_DIRECTIVE, scanner.pos) : -1;
  if (afterDirective >= 0) scanner.pos = scanner.lineStart = afterDirective;
  if (scanner.column === 0 && scanner.text.startsWith('%', scanner.pos))
    scanner.refuse('kubectl does not take directives such as %YAML.');
  if (!scanner.atDocumentEnd() || scanner.pos >= scanner.text.length) return;
  if (scanner.text.startsWith('...', scanner.pos)) scanner.refuse('"..." ends a document, and none has started.');
  scanner.lastEnd = scanner.pos += '---'.length;
  scanner.keyAllowed = false;
}

export function refuseOverExpanded(scanner: Scanner, root: SyntaxNode, rootStart: number): void {
  if (root.value.bytes > MAX_EXPANDED_BYTES)
    scanner.refuse(
      `This document expands to more than ${formatSize(MAX_EXPANDED_BYTES)}, which is more than kubefit reads.`,
      rootStart,
    );
}

/** Throws a `Refusal`. */
export function readYamlTree(text: string, options?: ScannerOptions): Tree {
  const scanner = new Scanner(withFinalBreak(text), options);
  scanner.refuseForbiddenCharacters();
  // Files that were joined into one may each have brought a byte order mark.
  if (text.startsWith('\ufeff')) scanner.pos = scanner.lineStart = 1;
  scanner.skipToToken();
  skipDocumentStart(scanner);
  const root = readBlockNode(scanner, -1, false);
  const rootStart = scanner.lastEnd - root.length;
  finishDocument(scanner, rootStart);
  const refusal = scanner.metUnwritable ? refusalIn(root.value) : undefined;
  if (refusal) throw refusal;
  refuseOverExpanded(scanner, root, rootStart);
  return {
    root,
    rootStart,
    isJson: false,
    hasAliases: scanner.metAlias,
    isEntangled: scanner.isEntangled,
    silencers: scanner.silencers,
    nodesRead: scanner.nodeCount,
  };
}
