import { Uri, commands, window, workspace, type Disposable } from 'vscode';
import type { Target } from './files';

const SCHEME = 'kubefit-fix';

/** A diff takes the place of a tab that is only a preview, and a fix is refused once its document is closed. */
export async function keepOpen(uri: string): Promise<void> {
  const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
  if (editor) await window.showTextDocument(editor.document, { viewColumn: editor.viewColumn, preview: false });
}

/** Shows what a fix changes. Both sides are read-only copies, so it serves before the fix and after it. */
export class Diffs implements Disposable {
  /** Of the diff that was asked for last. Those that are open hold their own text. */
  private readonly texts = new Map<string, string>();
  private copies = 0;
  private readonly provider = workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.texts.get(uri.query),
  });

  async show(title: string, targets: readonly Target[]): Promise<void> {
    this.texts.clear();
    const sides = targets.map(({ uri, change, before, after }) => [
      uri,
      change.type === 'create' && targets.length > 1 ? undefined : this.copy(uri, before),
      change.type === 'delete' && targets.length > 1 ? undefined : this.copy(uri, after),
    ]);
    const [only] = sides;
    if (only && sides.length === 1) await commands.executeCommand('vscode.diff', only[1], only[2], title);
    else await commands.executeCommand('vscode.changes', title, sides);
  }

  /** Ends when the user closes the diff. */
  async review(title: string, targets: readonly Target[]): Promise<void> {
    const label = `Close to go on: ${title}`;
    const closed = new Promise<void>((resolve) => {
      const listener = window.tabGroups.onDidChangeTabs((change) => {
        if (!change.closed.some((tab) => tab.label.startsWith(label))) return;
        listener.dispose();
        resolve();
      });
    });
    await this.show(label, targets);
    await closed;
  }

  dispose(): void {
    this.provider.dispose();
  }

  /** It keeps the file's name, which gives it its language. Only the example has none. */
  private copy({ scheme, path }: Uri, text: string): Uri {
    const query = String(this.copies++);
    this.texts.set(query, text);
    return Uri.from({ scheme: SCHEME, path: scheme === 'untitled' ? `/${path}.yaml` : path, query });
  }
}
