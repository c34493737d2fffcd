import { MAX_NODES } from '../model/capacity';
import { TextBuffer } from '../text/buffer';
import { combine, type Change, type TextEdit } from '../text/edit';
import type { Span } from '../text/location';
import { lastIndexWhere } from '../text/search';
import { EarlierBlocks } from './earlier-blocks';
import { reread } from './reread';
import { TOO_MANY_NODES } from './scanner';
import { SNIFF_LENGTH, mayBeJson, splitDocuments, type Piece } from './split';
import { readInSteps } from './steps';
import { Refusal, attempt } from './syntax';
import { readYamlTree, type Tree } from './tree';

/** `start` and `end` are offsets in the file; all others are from `start`. */
export interface YamlDocument extends Span {
  /** With a `refusal`, the last good tree, if there was one. */
  readonly tree?: Tree;
  readonly refusal?: { readonly offset: number; readonly message: string };
  /** With a `refusal`: how the text has changed since `tree` was read. */
  readonly change?: Change;
}

function documentOf({ start, end }: Span, result: Tree | Refusal, lastGood?: Tree, change?: Change): YamlDocument {
  if (!(result instanceof Refusal)) return { start, end, tree: result };
  return {
    start,
    end,
    tree: lastGood,
    change: lastGood && change,
    refusal: { offset: result.offset, message: result.message },
  };
}

function readPiece(text: string, piece: Piece, nodeAllowance?: number, earlier = new EarlierBlocks()): Tree | Refusal {
  return piece.result ?? attempt(() => readYamlTree(text.slice(piece.start, piece.end), nodeAllowance, earlier));
}

function moved(document: YamlDocument, by: number): YamlDocument {
  return by === 0 ? document : { ...document, start: document.start + by, end: document.end + by };
}

/** A YAML or JSON file as kubectl reads it. Immutable: an edit gives a new one that shares all it can. */
export class YamlFile {
  private constructor(
    readonly text: TextBuffer,
    readonly documents: readonly YamlDocument[],
  ) {}

  static read(text: string): YamlFile {
    const steps = YamlFile.readInSteps(text, false);
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  }

  /** Yields often enough for a caller to do other work meanwhile: between documents, and within long ones. */
  static *readInSteps(source: string | TextBuffer, splitsDocuments = true): Generator<void, YamlFile> {
    const buffer = typeof source === 'string' ? TextBuffer.of(source) : source;
    const text = buffer.toString();
    const documents: YamlDocument[] = [];
    const earlier = new EarlierBlocks();
    let nodeAllowance = MAX_NODES;
    for (const piece of splitDocuments(text)) {
      const result =
        piece.result ??
        (splitsDocuments
          ? yield* readInSteps(text.slice(piece.start, piece.end), nodeAllowance, earlier)
          : readPiece(text, piece, nodeAllowance, earlier));
      if (result instanceof Refusal && result.message === TOO_MANY_NODES)
        return new YamlFile(buffer, [documentOf({ start: 0, end: text.length }, new Refusal(0, TOO_MANY_NODES))]);
      documents.push(documentOf(piece, result));
      if (!(result instanceof Refusal)) nodeAllowance -= result.nodesRead;
      yield;
    }
    return new YamlFile(buffer, documents);
  }

  edit(edit: TextEdit): YamlFile {
    const text = this.text.edit(edit);
    return new YamlFile(text, this.editOneDocument(edit, text) ?? this.splitAgain(edit, text.toString()));
  }

  /** The index of the document that `offset` is in or after, or -1. */
  documentIndexAt(offset: number): number {
    return lastIndexWhere(this.documents.length, (index) => this.documents[index]!.start <= offset);
  }

  /** Undefined where the edit may have changed how the file divides into documents. */
  private editOneDocument(edit: TextEdit, text: TextBuffer): YamlDocument[] | undefined {
    const index = this.documentIndexAt(edit.start);
    const old = this.documents[index];
    const endsFile = old?.end === this.text.length && !old.tree?.isJson;
    if (!old?.tree || edit.start <= old.start || (edit.end >= old.end && !endsFile)) return undefined;
    const growth = text.length - this.text.length;
    const span = { start: old.start, end: old.end + growth };
    const touchesSeparator =
      `\n${text.slice(Math.max(old.start, edit.start - 3), Math.min(span.end, edit.start + edit.text.length + 3))}`.includes(
        '\n---',
      );
    const isJsonFile = mayBeJson(text.slice(0, SNIFF_LENGTH));
    if (isJsonFile !== old.tree.isJson || isJsonFile !== mayBeJson(this.text.slice(0, SNIFF_LENGTH))) return undefined;
    if (isJsonFile ? old.refusal : touchesSeparator || this.text.slice(old.start, old.start + 3) === '---')
      return undefined;

    const change = combine(old.change, {
      start: edit.start - old.start,
      oldEnd: edit.end - old.start,
      newEnd: edit.start + edit.text.length - old.start,
    });
    const slice = (start: number, end: number): string => text.slice(old.start + start, old.start + end);
    const { tree } = old;
    const earlier = new EarlierBlocks();
    let result = attempt(() => reread(tree, change, { length: span.end - span.start, slice }, MAX_NODES, earlier));
    if (isJsonFile && (!result || result instanceof Refusal)) return undefined;
    result ??= attempt(() => readYamlTree(text.slice(span.start, span.end), MAX_NODES, earlier));
    const edited = documentOf(span, result, tree, change);
    return this.documents.map((document, at) => (at === index ? edited : moved(document, at > index ? growth : 0)));
  }

  private splitAgain(edit: TextEdit, text: string): readonly YamlDocument[] {
    if (this.documents[0]?.refusal?.message === TOO_MANY_NODES) return YamlFile.read(text).documents;
    const growth = text.length - this.text.length;
    const wasPlainYaml = !mayBeJson(this.text.slice(0, SNIFF_LENGTH));
    return splitDocuments(text).map((piece) => {
      const isAfter = piece.start >= edit.end + growth && piece.start > edit.start;
      const shift = isAfter ? growth : 0;
      const found = this.documents[this.documentIndexAt(piece.start - shift)];
      const old = found?.start === piece.start - shift && (isAfter || piece.start <= edit.start) ? found : undefined;
      const isUntouched = old && old.end + shift === piece.end && (isAfter || piece.end <= edit.start);
      if (isUntouched && wasPlainYaml && !piece.result && !old.refusal) return moved(old, shift);
      if (!old) return documentOf(piece, readPiece(text, piece));
      const same = isAfter ? 0 : Math.min(edit.start, old.end, piece.end) - old.start;
      const change = combine(old.change, { start: same, oldEnd: old.end - old.start, newEnd: piece.end - piece.start });
      return documentOf(
        piece,
        readPiece(text, piece),
        old.tree?.isJson || !piece.result ? old.tree : undefined,
        change,
      );
    });
  }
}
