/** The standard requests, answered by every feature that has something to say. */
import type { Connection, InlayHint } from 'vscode-languageserver';
import { APPLY_ACTION_COMMAND, type Actions } from './actions';
import { placeOf } from './diagnostics';
import type { Documents } from './documents';
import type { EditorHooks, Snapshot } from '../workspace/editor/hooks';

export function answerRequests(connection: Connection, documents: Documents, actions: Actions): void {
  /** One failing feature does not silence the others. */
  async function gather<Item>(
    uri: string,
    ask: (feature: EditorHooks, snapshot: Snapshot) => Promise<readonly Item[]> | readonly Item[] | undefined,
  ): Promise<Item[]> {
    const snapshot = await documents.snapshot(uri);
    const answers = await Promise.allSettled(
      snapshot
        ? snapshot.project.features.flatMap(({ editor = [] }) => editor).map(async (feature) => ask(feature, snapshot))
        : [],
    );
    for (const answer of answers)
      if (answer.status === 'rejected')
        connection.console.error(String((answer.reason as Error).stack ?? answer.reason));
    return answers.flatMap((answer) => (answer.status === 'fulfilled' ? (answer.value ?? []) : []));
  }

  connection.languages.inlayHint.on(async ({ textDocument, range }) => {
    const hints = await gather(textDocument.uri, (feature, snapshot) => feature.hints?.(snapshot, range));
    return hints.map((hint): InlayHint => ({ ...hint, paddingLeft: true }));
  });

  connection.onHover(async ({ textDocument, position }) => {
    const hovers = await gather(textDocument.uri, (feature, snapshot) => feature.hovers?.(snapshot, position));
    return hovers[0]
      ? {
          contents: { kind: 'markdown', value: hovers.map(({ markdown }) => markdown).join('\n\n---\n\n') },
          range: hovers[0].range,
        }
      : null;
  });

  connection.onDefinition(async ({ textDocument, position }) => {
    const locations = await gather(textDocument.uri, (feature, snapshot) => feature.definitions?.(snapshot, position));
    return locations.map((location) => placeOf(documents, location));
  });

  connection.onCodeAction(async (params) => {
    const { uri } = params.textDocument;
    const version = documents.get(uri)?.version;
    const found = await gather(uri, (feature, snapshot) => feature.actions?.(snapshot, params.range));
    return version !== undefined && version === documents.get(uri)?.version
      ? actions.offer(params, version, found)
      : [];
  });

  connection.onCodeActionResolve((action) => actions.resolve(action));
  connection.onExecuteCommand(({ command, arguments: args }) =>
    command === APPLY_ACTION_COMMAND ? actions.apply(args?.[0]) : undefined,
  );
}
