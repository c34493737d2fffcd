import { MAX_NODES } from '../model/capacity';
import { TextBuffer } from '../text/buffer';
import { combine, type Change, type TextEdit } from '../text/edit';
import { lastIndexIn } from '../text/search';
import { documentOf, type Outdated, type YamlDocument } from './document';
import { EarlierBlocks } from './earlier-blocks';
import { editWhatWasJson, editWhatWasYaml } from './edit-json';
import { reread, type DocumentText } from './reread';
import type { ScannerOptions } from './scanner';
import { refuseEarly } from './skim';
import { SNIFF_LENGTH, mayBeJson, splitDocuments, type Piece } from './split';
import { readInSteps } from './steps';
import { FileRefusal, Refusal, attempt } from './syntax';
import { readYamlTree, type Tree } from './tree';

export type { YamlDocument };

function readPiece(text: string, { start, end, result }: Piece, options: ScannerOptions): Tree | Refusal {
  return result ?? attempt(() => readYamlTree(text.slice(start, end), options));
}

/** Throws a `FileRefusal`. */
function documentOfPiece(piece: Piece, result: Tree | Refusal, lastGood?: Outdated): YamlDocument {
  if (result instanceof FileRefusal) throw result;
  const { jsonFault } = piece;
  return documentOf(
    piece,
    jsonFault === undefined || result instanceof Refusal ? result : { ...result, jsonFault },
    lastGood,
  );
}

function refusedWhole(error: unknown, { length }: TextBuffer): YamlDocument[] {
  if (!(error instanceof FileRefusal)) throw error;
  return [documentOf({ start: 0, end: length }, error)];
}

function* readDocuments(text: string, splitsDocuments: boolean): Generator<void, YamlDocument[]> {
  yield* refuseEarly(text);
  const documents: YamlDocument[] = [];
  const earlierBlocks = new EarlierBlocks();
  let nodeAllowance = MAX_NODES;
  for (const piece of splitDocuments(text)) {
    const result =
      splitsDocuments && !piece.result
        ? yield* readInSteps(text.slice(piece.start, piece.end), nodeAllowance, earlierBlocks)
        : readPiece(text, piece, { nodeAllowance, earlierBlocks });
    documents.push(documentOfPiece(piece, result));
    if (!(result instanceof Refusal)) nodeAllowance -= result.nodesRead;
    yield;
  }
  return documents;
}

function moved(document: YamlDocument, by: number): YamlDocument {
  return by === 0 ? document : { ...document, start: document.start + by, end: document.end + by };
}

function partOf(text: TextBuffer, start: number, end: number): DocumentText {
  return { length: end - start, slice: (from, to) => text.slice(start + from, start + to) };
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
    const text = typeof source === 'string' ? TextBuffer.of(source) : source;
    try {
      return new YamlFile(text, yield* readDocuments(text.toString(), splitsDocuments));
    } catch (error) {
      return new YamlFile(text, refusedWhole(error, text));
    }
  }

  edit(edit: TextEdit): YamlFile {
    const text = this.text.edit(edit);
    if (this.documents[0]?.refusal?.isOfFile) return YamlFile.read(text.toString());
    const index = this.documentIndexAt(edit.start);
    const growth = text.length - this.text.length;
    try {
      const edited = this.editDocument(index, edit, text);
      if (!edited) return new YamlFile(text, this.splitAgain(edit, text.toString()));
      if (edited.refusal?.isOfFile) return YamlFile.read(text.toString());
      return new YamlFile(
        text,
        this.documents.map((document, at) => (at === index ? edited : moved(document, at > index ? growth : 0))),
      );
    } catch (error) {
      return new YamlFile(text, refusedWhole(error, text));
    }
  }

  /** The index of the document that `offset` is in or after, or -1. */
  documentIndexAt(offset: number): number {
    return lastIndexIn(this.documents, ({ start }) => start <= offset);
  }

  /** Undefined where the edit may have changed how the file divides into documents. */
  private editDocument(index: number, edit: TextEdit, text: TextBuffer): YamlDocument | undefined {
    const old = this.documents[index];
    if (!old?.tree || !this.staysWithin(old, edit, text)) return undefined;
    const { start } = old;
    const change: Change = {
      start: edit.start - start,
      oldEnd: edit.end - start,
      newEnd: edit.start + edit.text.length - start,
    };
    const last = { tree: old.tree, change: combine(old.change, change) };
    const span = { start, end: old.end + text.length - this.text.length };
    const part = partOf(text, start, span.end);
    if (!this.isTriedAsJson(index)) {
      const options = { earlierBlocks: new EarlierBlocks() };
      const result = old.tree.isJson ? undefined : reread(last.tree, last.change, part, options);
      return documentOf(
        span,
        result ?? readPiece(text.slice(start, span.end), { start: 0, end: part.length }, options),
        last,
      );
    }
    if (!old.tree.isJson && !old.lastJson) return index === 0 ? editWhatWasYaml(last, start, part) : undefined;
    if (start === 0 && this.documents.length === 1)
      return editWhatWasJson(old, last, change, partOf(text, 0, text.length));
    const json = old.refusal ? undefined : reread(last.tree, last.change, part);
    return json && !(json instanceof Refusal) ? documentOf(span, json) : undefined;
  }

  private staysWithin(old: YamlDocument, edit: TextEdit, text: TextBuffer): boolean {
    const endsFile = old.end === this.text.length && !old.tree?.isJson;
    if (edit.start <= old.start || (edit.end >= old.end && !endsFile)) return false;
    if (mayBeJson(text.slice(0, SNIFF_LENGTH)) !== mayBeJson(this.text.slice(0, SNIFF_LENGTH))) return false;
    const end = Math.min(old.end + text.length - this.text.length, edit.start + edit.text.length + 3);
    const around = `\n${text.slice(Math.max(old.start, edit.start - 3), end)}`;
    return !around.includes('\n---') && this.text.slice(old.start, old.start + 3) !== '---';
  }

  /** No JSON goes on past a line of dashes. */
  private isTriedAsJson(index: number): boolean {
    const gap = this.text.slice(this.documents[index - 1]?.end ?? 0, this.documents[index]?.start);
    return mayBeJson(this.text.slice(0, SNIFF_LENGTH)) && !gap.includes('---');
  }

  /** Throws a `FileRefusal`. */
  private splitAgain(edit: TextEdit, text: string): readonly YamlDocument[] {
    const growth = text.length - this.text.length;
    const isPlainYaml = !mayBeJson(this.text.slice(0, SNIFF_LENGTH)) && !mayBeJson(text);
    return splitDocuments(text).map((piece) => {
      const isAfter = piece.start >= edit.end + growth && piece.start > edit.start;
      const shift = isAfter ? growth : 0;
      const found = this.documents[this.documentIndexAt(piece.start - shift)];
      const old = found?.start === piece.start - shift && (isAfter || piece.start <= edit.start) ? found : undefined;
      const isUntouched = old && old.end + shift === piece.end && (isAfter || piece.end <= edit.start);
      if (isUntouched && isPlainYaml && !piece.result && !old.refusal) return moved(old, shift);
      const result = readPiece(text, piece, { earlierBlocks: new EarlierBlocks() });
      if (!old?.tree || (piece.result && !old.tree.isJson)) return documentOfPiece(piece, result);
      const same = isAfter ? 0 : Math.min(edit.start, old.end, piece.end) - old.start;
      const change = combine(old.change, { start: same, oldEnd: old.end - old.start, newEnd: piece.end - piece.start });
      return documentOfPiece(piece, result, { tree: old.tree, change });
    });
  }
}
