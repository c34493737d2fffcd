import { Uri, commands, workspace, type Disposable } from 'vscode';
import type { Target } from './files';

const SCHEME = 'kubefit-fix';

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
