/** The standard requests about a place in a document. */
import type { Connection, InlayHint } from 'vscode-languageserver';
import type { Workspace } from '../index';
import type { Documents } from './documents';

export function answerRequests(connection: Connection, workspace: Workspace, documents: Documents): void {
  connection.languages.inlayHint.on(async ({ textDocument, range }) => {
    const file = await documents.analysed(textDocument.uri);
    const hints = file ? await workspace.hints({ file, range }) : [];
    return hints.map((hint): InlayHint => ({ ...hint, paddingLeft: true }));
  });

  connection.onHover(async ({ textDocument, position }) => {
    const file = await documents.analysed(textDocument.uri);
    const hover = file && (await workspace.hover({ file, position }));
    return hover ? { contents: { kind: 'markdown', value: hover.markdown }, range: hover.range } : null;
  });

  connection.onDefinition(async ({ textDocument, position }) => {
    const file = await documents.analysed(textDocument.uri);
    const locations = file ? await workspace.definitions({ file, position }) : [];
    return locations.map((location) => documents.placeOf(location));
  });
}
