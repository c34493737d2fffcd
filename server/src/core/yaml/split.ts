/** kubectl cuts a file at every line that starts with `---` before any YAML is read. */
import { MAX_DOCUMENTS } from '../model/capacity';
import type { Span } from '../text/location';
import { noteCharactersThatDiffer, readJsonNode, skipJsonSpace } from './json';
import { Scanner, type ScannerOptions } from './scanner';
import { FileRefusal, Refusal, attempt } from './syntax';
import type { Tree } from './tree';

export interface Piece extends Span {
  /** Present where splitting had to read the piece. A refusal's offset is from the start of the piece. */
  readonly result?: Tree | Refusal;
  /** Where reading it as JSON failed. */
  readonly jsonFault?: number;
}

const TEXT_AFTER_DASHES = 'kubectl takes only a comment after "---". Start the document on the next line.';
const CR_AFTER_DASHES =
  'kubectl needs a line feed after "---", and this line ends in a bare CR. Save the file with LF or CRLF.';

function nextSeparator(text: string, lineStart: number): number {
  if (text.startsWith('---', lineStart)) return lineStart;
  return text.indexOf('\n---', lineStart) + 1 || text.length;
}

function splitYaml(text: string, from: number): Piece[] {
  const pieces: Piece[] = [];
  let start = from;
  let holdsSeparator = false;
  for (let at = nextSeparator(text, from); at < text.length; ) {
    if (pieces.length >= MAX_DOCUMENTS) throw new FileRefusal(MAX_DOCUMENTS, 'documents');
    const next = text.indexOf('\n', at) + 1 || text.length;
    const rest = text.slice(at + 3, next);
    // kubectl leaves a separator in the document where nothing came before it. That matters for `---#`, and where
    // its line holds more, after a line break that only YAML knows.
    const staysInDocument: boolean = at === start && !holdsSeparator;
    if (at > start) pieces.push({ start, end: at });
    const isRefused = /^\s*[^\s#]/.test(rest);
    if (isRefused)
      pieces.push({
        start: at,
        end: next,
        result: new Refusal(0, /^\s*\r\s*\S/.test(rest) ? CR_AFTER_DASHES : TEXT_AFTER_DASHES),
      });
    start = staysInDocument && !isRefused && /^#|[\r\x85\u2028\u2029]\s*\S/.test(rest) ? at : next;
    holdsSeparator = staysInDocument;
    at = nextSeparator(text, next);
  }
  return start < text.length ? [...pieces, { start, end: text.length }] : pieces;
}

function readJsonTree(scanner: Scanner): Tree {
  const nodesBefore = scanner.nodeCount;
  const root = readJsonNode(scanner);
  const { differsFromYaml, nodeCount } = scanner;
  return {
    root,
    rootStart: 0,
    isJson: true,
    differsFromYaml,
    hasAliases: false,
    silencers: [],
    nodesRead: nodeCount - nodesBefore,
  };
}

function splitJson(text: string, options?: ScannerOptions): Piece[] {
  const pieces: Piece[] = [];
  const scanner = new Scanner(text, options);
  noteCharactersThatDiffer(scanner);
  for (let end = 0; ; end = scanner.pos) {
    skipJsonSpace(scanner);
    const start = scanner.pos;
    if (start === text.length) return pieces;
    if (pieces.length >= MAX_DOCUMENTS) throw new FileRefusal(MAX_DOCUMENTS, 'documents');
    const result = attempt(() => readJsonTree(scanner));
    if (result instanceof FileRefusal) throw result;
    if (!(result instanceof Refusal)) pieces.push({ start, end: scanner.pos, result });
    // Once two values have been read as JSON, kubectl no longer falls back on YAML.
    else if (pieces.length > 1)
      return [...pieces, { start, end: text.length, result: new Refusal(result.offset - start, result.message) }];
    else {
      const from = end + (/^[^\S\n]*\n?/.exec(text.slice(end))?.[0].length ?? 0);
      return [...pieces, ...splitYaml(text, from)].map((piece, index) =>
        index === 0 && !piece.result ? { ...piece, jsonFault: result.offset - piece.start } : piece,
      );
    }
  }
}

/** kubectl looks this far for a `{` to choose between JSON and YAML. */
export const SNIFF_LENGTH = 4096;

export function mayBeJson(head: string): boolean {
  return head.slice(0, SNIFF_LENGTH).trimStart().startsWith('{');
}

/** Throws a `FileRefusal`. */
export function splitDocuments(text: string, options?: ScannerOptions): Piece[] {
  return mayBeJson(text) ? splitJson(text, options) : splitYaml(text, 0);
}
