import { existsSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { TextBuffer } from '../../server/src/core/text/buffer';
import { applyEdits } from '../../server/src/core/text/edit';
import { LspClient, uriOf, type ClientOptions } from './lsp-client';
import { projectPath } from './tools';

/** A document in the real language server. Places in it are named by the text that starts there. */
export class TestDocument {
  readonly uri: string;
  version = 1;

  constructor(
    private readonly client: LspClient,
    file: string,
    public text: string,
  ) {
    this.uri = uriOf(file);
  }

  rangeOf(needle: string) {
    const start = this.text.indexOf(needle);
    if (start < 0) throw new Error(`The document has no "${needle}".`);
    return TextBuffer.of(this.text).rangeOf({ start, end: start + needle.length });
  }

  /** Types over the first `needle`. */
  replace(needle: string, text: string) {
    const contentChanges = [{ range: this.rangeOf(needle), text }];
    this.text = this.text.replace(needle, () => text);
    return this.client.notify('textDocument/didChange', {
      textDocument: { uri: this.uri, version: ++this.version },
      contentChanges,
    });
  }

  /** Those of the present version; `accepts` waits for a later analysis of it. */
  sizes(accepts: (params) => unknown = () => true) {
    return this.client.until('kubefit/sizes', this.uri, (params) => params.version === this.version && accepts(params));
  }

  async diagnostics(accepts: (diagnostics) => unknown = () => true) {
    return (
      await this.client.until(
        'textDocument/publishDiagnostics',
        this.uri,
        (params) => params.version === this.version && accepts(params.diagnostics),
      )
    ).diagnostics;
  }

  async codes() {
    return (await this.diagnostics()).map(({ code }) => code);
  }

  hints() {
    return this.client.request('textDocument/inlayHint', {
      textDocument: { uri: this.uri },
      range: TextBuffer.of(this.text).rangeOf({ start: 0, end: this.text.length }),
    });
  }

  async hover(needle: string) {
    return (
      await this.client.request('textDocument/hover', {
        textDocument: { uri: this.uri },
        position: this.rangeOf(needle).start,
      })
    )?.contents.value;
  }

  definition(needle: string) {
    return this.client.request('textDocument/definition', {
      textDocument: { uri: this.uri },
      position: this.rangeOf(needle).start,
    });
  }

  async actions(needle: string, only?: string[]) {
    const { start } = this.rangeOf(needle);
    return this.client.request('textDocument/codeAction', {
      textDocument: { uri: this.uri },
      range: { start, end: start },
      context: { diagnostics: await this.diagnostics(), only },
    });
  }

  /** Those behind "Compare all fixes". */
  allFixes(needle: string) {
    const { start } = this.rangeOf(needle);
    return this.client.request('kubefit/fixes', { uri: this.uri, range: { start, end: start } });
  }

  /** Resolves the fix with this title, and gives the text that each file would then have, by path. */
  async preview(needle: string, title: RegExp): Promise<Record<string, string>> {
    const fixes = await this.allFixes(needle);
    const data = fixes.find((candidate) => title.test(candidate.title));
    if (!data) throw new Error(`No fix matches ${title}: ${fixes.map((candidate) => candidate.title).join('; ')}`);
    const { edit } = await this.client.request('codeAction/resolve', { title: data.title, data });
    return Object.fromEntries(
      edit.documentChanges
        .filter(({ edits }) => edits)
        .map(({ textDocument, edits }) => this.edited(textDocument.uri, edits)),
    );
  }

  save() {
    return this.client.notify('textDocument/didSave', { textDocument: { uri: this.uri } });
  }

  close() {
    return this.client.notify('textDocument/didClose', { textDocument: { uri: this.uri } });
  }

  private edited(uri: string, edits) {
    const file = fileURLToPath(uri);
    const before = uri === this.uri ? this.text : existsSync(file) ? readFileSync(file, 'utf8') : '';
    const buffer = TextBuffer.of(before);
    return [
      file,
      applyEdits(
        before,
        edits.map(({ range, newText }) => ({
          start: buffer.offsetAt(range.start),
          end: buffer.offsetAt(range.end),
          text: newText,
        })),
      ),
    ];
  }
}

/** `kubefit lsp --stdio`, stopped when the calling test ends. */
export async function startLanguageServer(options: ClientOptions = {}) {
  const client = new LspClient([projectPath('dist/kubefit.js'), 'lsp', '--stdio'], options);
  onTestFinished(() => client.stop());
  await client.start();
  const open = async (file: string, text = readFileSync(file, 'utf8')) => {
    const document = new TestDocument(client, file, text);
    const languageId = { '.go': 'go', '.json': 'json', '': 'makefile' }[extname(file)] ?? 'yaml';
    await client.notify('textDocument/didOpen', { textDocument: { uri: document.uri, languageId, version: 1, text } });
    return document;
  };
  return { client, open };
}
