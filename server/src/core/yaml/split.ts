/** kubectl cuts a file at every line that starts with `---` before any YAML is read. */
import { MAX_DOCUMENTS } from '../model/capacity';
import { formatCount } from '../text/format';
import type { Span } from '../text/location';
import { readJsonNode, skipJsonSpace } from './json';
import { Scanner, TOO_MANY_NODES } from './scanner';
import { Refusal } from './syntax';
import type { Tree } from './tree';

export interface Piece extends Span {
  /** Present where splitting had to read the piece. A refusal's offset is from the start of the piece. */
  readonly result?: Tree | Refusal;
}

const TEXT_AFTER_DASHES = 'kubectl takes only a comment after "---". Start the document on the next line.';
const CR_AFTER_DASHES = 'kubectl needs a line feed after "---", and this line ends in a bare CR. Save the file with LF or CRLF.';

function tooMany(text: string): Piece[] {
  return [
    {
      start: 0,
      end: text.length,
      result: new Refusal(
        0,
        `This file has more than ${formatCount(MAX_DOCUMENTS)} documents, which is more than kubefit reads.`,
      ),
    },
  ];
}

function nextSeparator(text: string, lineStart: number): number {
  if (text.startsWith('---', lineStart)) return lineStart;
  return text.indexOf('\n---', lineStart) + 1 || text.length;
}

function splitYaml(text: string, from: number): Piece[] {
  const pieces: Piece[] = [];
  let start = from;
  let holdsSeparator = false;
  for (let at = nextSeparator(text, from); at < text.length; ) {
    if (pieces.length >= MAX_DOCUMENTS) return tooMany(text);
    const next = text.indexOf('\n', at) + 1 || text.length;
    const rest = text.slice(at + 3, next);
    // kubectl leaves a separator in the document where nothing came before it. That matters for `---#`, and where
    // its line holds more, after a line break that only YAML knows.
    const staysInDocument: boolean = at === start && !holdsSeparator;
    if (at > start) pieces.push({ start, end: at });
    const isRefused = /^\s*[^\s#]/.test(rest);
    if (isRefused) pieces.push({ start: at, end: next, result: new Refusal(0, /^\s*\r\s*\S/.test(rest) ? CR_AFTER_DASHES : TEXT_AFTER_DASHES) });
    start = staysInDocument && !isRefused && /^#|[\r\x85\u2028\u2029]\s*\S/.test(rest) ? at : next;
    holdsSeparator = staysInDocument;
    at = nextSeparator(text, next);
  }
  return start < text.length ? [...pieces, { start, end: text.length }] : pieces;
}

function splitJson(text: string): Piece[] {
  const pieces: Piece[] = [];
  const scanner = new Scanner(text);
  for (let end = 0; ; end = scanner.pos) {
    skipJsonSpace(scanner);
    const { pos: start, nodeCount: nodesBefore } = scanner;
    if (start === text.length) return pieces;
    if (pieces.length >= MAX_DOCUMENTS) return tooMany(text);
    try {
      const root = readJsonNode(scanner);
      pieces.push({
        start,
        end: scanner.pos,
        result: {
          root,
          rootStart: 0,
          isJson: true,
          hasAliases: false,
          silencers: [],
          nodesRead: scanner.nodeCount - nodesBefore,
        },
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // Once two values have been read as JSON, kubectl no longer falls back on YAML.
      if (pieces.length > 1 || error.message === TOO_MANY_NODES)
        return [...pieces, { start, end: text.length, result: new Refusal(error.offset - start, error.message) }];
      return [...pieces, ...splitYaml(text, end + (/^[^\S\n]*\n?/.exec(text.slice(end))?.[0].length ?? 0))];
    }
  }
}

/** kubectl looks this far for a `{` to choose between JSON and YAML. */
export const SNIFF_LENGTH = 4096;

export function mayBeJson(head: string): boolean {
  return head.slice(0, SNIFF_LENGTH).trimStart().startsWith('{');
}

export function splitDocuments(text: string): Piece[] {
  return mayBeJson(text) ? splitJson(text) : splitYaml(text, 0);
}
