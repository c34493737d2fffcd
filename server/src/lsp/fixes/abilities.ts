import type { ClientCapabilities } from 'vscode-languageserver';

/** What a client has announced that it can do with a fix. */
export interface Abilities {
  /** It asks for an action's edit once the action is chosen. */
  readonly resolves: boolean;
  /** It takes an edit that the server sends by itself. */
  readonly appliesEdits: boolean;
  readonly showsDisabled: boolean;
  readonly versionsEdits: boolean;
  readonly fileOperations: readonly string[];
  /** It shows an edit's annotation, and asks first. */
  readonly confirmsEdits: boolean;
  /** It answers a message that has buttons. */
  readonly asks: boolean;
  readonly showsDocuments: boolean;
}

export function abilitiesOf({ textDocument, workspace, window }: ClientCapabilities): Abilities {
  const { codeAction } = textDocument ?? {};
  const { documentChanges = false, resourceOperations = [], changeAnnotationSupport } = workspace?.workspaceEdit ?? {};
  return {
    resolves: codeAction?.resolveSupport?.properties.includes('edit') ?? false,
    appliesEdits: workspace?.applyEdit ?? false,
    showsDisabled: codeAction?.disabledSupport ?? false,
    versionsEdits: documentChanges,
    fileOperations: documentChanges ? resourceOperations : [],
    confirmsEdits: documentChanges && changeAnnotationSupport !== undefined,
    asks: window?.showMessage !== undefined,
    showsDocuments: window?.showDocument?.support ?? false,
  };
}
