import { MAX_NESTING, MAX_NODES } from '../model/capacity';
import { silencedCodes } from '../model/source';
import type { Value } from '../model/value';
import { detach } from '../text/detach';
import { Anchors } from './anchors';
import { CARRIAGE_RETURN, END, HASH, LINE_FEED, SPACE, TAB, endsToken, isBreak } from './characters';
import type { EarlierBlocks } from './earlier-blocks';
import type { Resolved } from './resolve';
import { FileRefusal, Refusal } from './syntax';
import { unwritable } from './unwritable';

export interface Silencer {
  readonly offset: number;
  readonly codes: readonly string[];
}

export interface ScannerOptions {
  /** What earlier documents of the file have left of `MAX_NODES`. */
  readonly nodeAllowance?: number;
  readonly earlierBlocks?: EarlierBlocks;
  /** Only counts: no value is made and no entry kept. */
  readonly isSkimming?: boolean;
}

// eslint-disable-next-line no-control-regex -- these are the characters that YAML forbids
const FORBIDDEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;
const ORDINARY = /[\t\n -~\xa0-\u2027\u202a-\ufffd]*/y;
const SPACES = / */y;

/** A position in one document's text, and what the grammar needs to know about it. */
export class Scanner {
  pos = 0;
  lineStart = 0;
  /** Where the last thing that was read ends; `pos` may be further on. */
  lastEnd = 0;
  /** Whether a block key or dash may start here: only first on a line, or after a dash. */
  keyAllowed = true;
  /** Of the last scalar. As a key, the float `1000000.0` is spelled otherwise than the integer, though their values are one. */
  lastMeaning: Resolved = null;
  flowDepth = 0;
  depth = 0;
  nodeCount = 0;
  metAlias = false;
  metUnwritable = false;
  /** Something was met that the tree does not show, so a part of it cannot be read again on its own. */
  isEntangled = false;
  /** Something was met, as JSON, that YAML reads otherwise. */
  differsFromYaml = false;
  /** The entries of the last collection that was skimmed. */
  lastWidth = 0;
  readonly earlierBlocks: EarlierBlocks | undefined;
  readonly isSkimming: boolean;
  private readonly nodeAllowance: number;
  readonly anchors = new Anchors();
  readonly silencers: Silencer[] = [];
  /** Most text has only line feeds and nothing forbidden, which one search shows. */
  readonly isOrdinary: boolean;

  constructor(
    readonly text: string,
    { nodeAllowance = MAX_NODES, earlierBlocks, isSkimming = false }: ScannerOptions = {},
    /** Where `text` starts in its document. */
    readonly base = 0,
  ) {
    this.nodeAllowance = nodeAllowance;
    this.earlierBlocks = earlierBlocks;
    this.isSkimming = isSkimming;
    this.isOrdinary = this.endOf(ORDINARY, 0) === text.length;
  }

  get column(): number {
    return this.pos - this.lineStart;
  }

  at(offset: number): number {
    return offset < this.text.length ? this.text.charCodeAt(offset) : END;
  }

  /** Where a sticky pattern ends, or -1. Over a run of characters this is several times faster than a loop. */
  endOf(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }

  refuse(message: string, offset: number = this.pos): never {
    throw new Refusal(offset, message);
  }

  refuseForbiddenCharacters(): void {
    const at = this.isOrdinary ? -1 : this.text.search(FORBIDDEN);
    if (at < 0) return;
    const code = this.at(at).toString(16).toUpperCase().padStart(4, '0');
    const isUtf16 = this.at(at) === 0 && this.text.charCodeAt(at + 2) === 0;
    const advice = isUtf16 ? ' The file looks like UTF-16 without a byte order mark: save it as UTF-8.' : '';
    this.refuse(`YAML does not allow the invisible character U+${code}.${advice}`, at);
  }

  /** A stand-in for a value that is refused unless a later key replaces it. */
  refuseLater(message: string, offset: number): Value {
    this.metUnwritable = this.isEntangled = true;
    return unwritable(new Refusal(offset, message));
  }

  /** Whether `code` stands here on its own, as a dash or colon must. */
  atIndicator(code: number): boolean {
    return this.at(this.pos) === code && endsToken(this.at(this.pos + 1));
  }

  atDocumentEnd(): boolean {
    const { pos, text } = this;
    if (pos >= text.length) return true;
    return (
      pos === this.lineStart &&
      (text.startsWith('...', pos) || text.startsWith('---', pos)) &&
      endsToken(this.at(pos + 3))
    );
  }

  /** Steps over a one-character indicator. */
  consume(): void {
    this.lastEnd = ++this.pos;
  }

  lineEnd(from: number): number {
    if (this.isOrdinary) {
      const found = this.text.indexOf('\n', from);
      return found < 0 ? this.text.length : found;
    }
    let end = from;
    while (end < this.text.length && !isBreak(this.text.charCodeAt(end))) end++;
    return end;
  }

  /** Steps over the line break here, and returns what it means inside a scalar. */
  takeBreak(): string {
    const code = this.at(this.pos++);
    if (code === CARRIAGE_RETURN) {
      // kubectl drops one CR before each LF, and its YAML reader another.
      if (this.at(this.pos) === LINE_FEED) this.pos++;
      else if (this.text.startsWith('\r\n', this.pos)) this.pos += 2;
    }
    this.lineStart = this.pos;
    return code > 0xff ? String.fromCharCode(code) : '\n';
  }

  skipSpaces(): void {
    if (this.at(this.pos) === SPACE)
      this.pos = this.at(this.pos + 1) === SPACE ? this.endOf(SPACES, this.pos) : this.pos + 1;
  }

  skipComment(): void {
    const end = this.lineEnd(this.pos);
    const codes = silencedCodes(this.text.slice(this.pos, end));
    if (codes.length > 0) this.silencers.push({ offset: this.pos, codes: codes.map(detach) });
    this.pos = end;
  }

  skipToToken(): void {
    for (;;) {
      this.skipSpaces();
      const code = this.at(this.pos);
      if (code === TAB) {
        if (this.flowDepth === 0 && this.keyAllowed)
          this.refuse('A tab is used for indentation; YAML takes only spaces.');
        this.pos++;
      } else if (code === HASH) {
        this.skipComment();
      } else if (isBreak(code)) {
        this.takeBreak();
        if (this.flowDepth === 0) this.keyAllowed = true;
      } else {
        return;
      }
    }
  }

  enterCollection(): void {
    if (++this.depth > MAX_NESTING)
      this.refuse(`This is nested more than ${MAX_NESTING} levels deep, which is more than kubefit reads.`);
  }

  countNode(): void {
    this.spendAllowance(1);
    if (!this.anchors.count(1, 0)) this.refuseAliasing();
  }

  spendAllowance(nodes: number): void {
    if ((this.nodeCount += nodes) > this.nodeAllowance) throw new FileRefusal(MAX_NODES, 'keys and values');
  }

  refuseAliasing(): never {
    this.refuse('Too much of this document comes from aliases: kubectl says "document contains excessive aliasing".');
  }
}
