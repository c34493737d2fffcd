/** The open documents, and when each is analysed. */
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { TextDocumentContentChangeEvent, TextDocumentItem } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { editBetween } from '../core/text/edit';
import { affects, analyseOpenFile } from '../workspace/analyse';
import { isManifestPath } from '../host/files';
import type { OpenFile } from '../host/open-file';
import type { Project } from '../workspace/project';
import { Cancelled, Task } from '../host/task';
import type { Snapshot } from '../workspace/editor/hooks';

/** Other documents wait this long after a keystroke, so that typing goes first. */
const FOLLOW_UP_DELAY_MS = 150;

export interface Document {
  readonly uri: string;
  readonly file: string;
  readonly content: OpenFile;
  version: number;
  task?: Task;
  /** Undefined where a newer one overtook it. */
  latest?: Promise<Snapshot | undefined>;
}

function extensionFor(languageId: string): string | undefined {
  if (languageId === 'go') return '.go';
  return /json/.test(languageId) ? '.json' : /yaml|helm|kubernetes/.test(languageId) ? '.yaml' : undefined;
}

export class Documents {
  private readonly byUri = new Map<string, Document>();
  private readonly followUps = new Set<Document>();
  private followUpTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly project: Project,
    private readonly onAnalysed: (document: Document, snapshot: Snapshot) => void,
  ) {
    project.onOutdated = (files) => this.followUp((document) => files?.includes(document.file) ?? true);
  }

  get(uri: string): Document | undefined {
    return this.byUri.get(uri);
  }

  at(file: string): Document | undefined {
    for (const document of this.byUri.values()) if (document.file === file) return document;
    return undefined;
  }

  uriOf(file: string): string {
    return this.at(file)?.uri ?? URI.file(file).toString();
  }

  open({ uri, languageId, version, text }: TextDocumentItem): void {
    const file = this.fileFor(uri, languageId);
    const document = { uri, file, version, content: this.project.files.setOpen(file, text.replace(/^\ufeff/, '')) };
    this.byUri.set(uri, document);
    this.changed(document);
  }

  change(uri: string, version: number, changes: readonly TextDocumentContentChangeEvent[]): void {
    const document = this.byUri.get(uri);
    if (!document) return;
    const { content } = document;
    for (const change of changes) {
      if (!('range' in change)) content.edit(editBetween(content.text.toString(), change.text.replace(/^\ufeff/, '')));
      else
        content.edit({
          start: content.text.offsetAt(change.range.start),
          end: content.text.offsetAt(change.range.end),
          text: change.text,
        });
    }
    document.version = version;
    this.changed(document);
  }

  close(uri: string): void {
    const document = this.byUri.get(uri);
    if (!document) return;
    document.task?.cancel();
    this.byUri.delete(uri);
    this.followUps.delete(document);
    this.project.files.close(document.file);
    this.followUpOn(document);
  }

  /** The analysis of the document as it is now, once there is one. */
  async snapshot(uri: string): Promise<Snapshot | undefined> {
    for (let document = this.byUri.get(uri); document; document = this.byUri.get(uri)) {
      const { latest } = document;
      const snapshot = await latest;
      if (document.latest === latest) return snapshot;
    }
    return undefined;
  }

  /** An untitled or remote document, or one without a telling name, gets a path that says what it holds. */
  private fileFor(uri: string, languageId: string): string {
    const parsed = URI.parse(uri);
    const path =
      parsed.scheme === 'file'
        ? parsed.fsPath
        : join(this.project.options.folders[0] ?? process.cwd(), encodeURIComponent(uri));
    return isManifestPath(path) || path.endsWith('.go') ? path : path + (extensionFor(languageId) ?? '');
  }

  private changed(document: Document): void {
    this.analyse(document);
    this.followUpOn(document);
  }

  private followUpOn({ file }: Document): void {
    const { project } = this;
    this.followUp((other) => other.file !== file && affects(project, file, other.file));
  }

  private followUp(isOutdated: (document: Document) => boolean): void {
    for (const document of this.byUri.values()) if (isOutdated(document)) this.followUps.add(document);
    if (this.followUps.size === 0) return;
    clearTimeout(this.followUpTimer);
    this.followUpTimer = setTimeout(
      () => [...this.followUps].forEach((document) => this.analyse(document)),
      FOLLOW_UP_DELAY_MS,
    );
  }

  private analyse(document: Document): void {
    this.followUps.delete(document);
    document.task?.cancel();
    document.task = new Task();
    document.latest = this.run(document, document.task);
  }

  private async run(document: Document, task: Task): Promise<Snapshot | undefined> {
    const { project } = this;
    try {
      // Changes that have already arrived get their turn first, and cancel this.
      await nextTurn();
      await task.pause();
      const analysis = await analyseOpenFile(project, document.file, task);
      if (document.task !== task || this.byUri.get(document.uri) !== document) return undefined;
      const snapshot = { project, file: document.file, text: document.content.text, analysis };
      this.onAnalysed(document, snapshot);
      return snapshot;
    } catch (error) {
      if (!(error instanceof Cancelled)) console.error(error);
      return undefined;
    }
  }
}
