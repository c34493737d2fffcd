/** Code actions: listed cheaply, worked out on resolve, and refused once their document has changed. */
import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type ClientCapabilities,
  type CodeAction,
  type CodeActionParams,
  type Connection,
  type CreateFile,
  type DeleteFile,
  type TextDocumentEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { TextBuffer } from '../core/text/buffer';
import { reasonOf } from '../host/errors';
import type { Project } from '../workspace/project';
import type { Documents } from './documents';
import type { Action, FileChange } from '../workspace/editor/hooks';

/** For clients that cannot resolve an action's edit. */
export const APPLY_ACTION_COMMAND = 'kubefit.applyAction';
const REMEMBERED_ACTIONS = 200;
const CONFIRMATION = 'kubefit';

interface Offer {
  readonly action: Action;
  readonly uri: string;
  readonly version: number;
}

export class Actions {
  private readonly offers = new Map<number, Offer>();
  private nextId = 0;

  constructor(
    private readonly connection: Connection,
    private readonly project: Project,
    private readonly documents: Documents,
    private readonly capabilities: ClientCapabilities,
  ) {}

  offer(
    { textDocument: { uri }, context }: CodeActionParams,
    version: number,
    actions: readonly Action[],
  ): CodeAction[] {
    const resolvesEdits = this.capabilities.textDocument?.codeAction?.resolveSupport?.properties.includes('edit');
    // Fix-all runs on save, so it is given only to a client that asks for it.
    const isWanted = ({ kind }: Action): boolean =>
      context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? !kind.startsWith('source.');
    return actions.filter(isWanted).map((action) => {
      const { title, kind, isPreferred, codes = [] } = action;
      const id = this.nextId++;
      this.offers.set(id, { action, uri, version });
      this.offers.delete(id - REMEMBERED_ACTIONS);
      const diagnostics = context.diagnostics.filter(
        ({ code, source }) => source === 'kubefit' && codes.includes(String(code)),
      );
      const command = resolvesEdits ? undefined : { title, command: APPLY_ACTION_COMMAND, arguments: [id] };
      return {
        title,
        kind,
        isPreferred,
        diagnostics: diagnostics.length > 0 ? diagnostics : undefined,
        data: id,
        command,
      };
    });
  }

  /** Offers hold on to the text that they were made for. */
  forget(uri: string): void {
    for (const [id, offer] of this.offers) if (offer.uri === uri) this.offers.delete(id);
  }

  async resolve(codeAction: CodeAction): Promise<CodeAction> {
    return { ...codeAction, command: undefined, edit: await this.editOf(codeAction.data) };
  }

  async apply(id: unknown): Promise<void> {
    await this.connection.workspace.applyEdit(await this.editOf(id));
  }

  private async editOf(id: unknown): Promise<WorkspaceEdit> {
    const offer = this.offers.get(id as number);
    const refuseIfOutdated = (): void => {
      if (!offer || this.documents.get(offer.uri)?.version !== offer.version)
        throw new ResponseError(LSPErrorCodes.ContentModified, 'The document has changed since this fix was offered.');
    };
    refuseIfOutdated();
    const { changes, confirm } = await Promise.resolve()
      .then(() => offer!.action.resolve())
      .catch((error: unknown) => {
        // Some clients drop a failed resolve without a word.
        void this.connection.sendNotification(ShowMessageNotification.type, {
          type: MessageType.Error,
          message: `kubefit: ${reasonOf(error)}`,
        });
        throw new ResponseError(LSPErrorCodes.RequestFailed, reasonOf(error));
      });
    refuseIfOutdated();
    const asks =
      confirm !== undefined && this.capabilities.workspace?.workspaceEdit?.changeAnnotationSupport !== undefined;
    const documentChanges = changes
      .filter(({ edits, remove }) => remove ?? edits.length > 0)
      .flatMap((change) => this.convert(change, asks ? CONFIRMATION : undefined));
    return asks
      ? {
          documentChanges,
          changeAnnotations: {
            [CONFIRMATION]: { label: offer!.action.title, description: confirm, needsConfirmation: true },
          },
        }
      : { documentChanges };
  }

  private convert(
    { file, edits, remove }: FileChange,
    annotationId: string | undefined,
  ): (CreateFile | DeleteFile | TextDocumentEdit)[] {
    const { files } = this.project;
    const uri = this.documents.uriOf(file);
    if (remove) return [{ kind: 'delete', uri, annotationId }];
    const exists = files.stamp(file) !== undefined;
    const text = exists ? files.buffer(file) : TextBuffer.of('');
    const textDocument = { uri, version: this.documents.at(file)?.version ?? null };
    const edit = {
      textDocument,
      edits: edits.map((span) => ({ range: text.rangeOf(span), newText: span.text, annotationId })),
    };
    return exists ? [edit] : [{ kind: 'create', uri, options: { ignoreIfExists: true }, annotationId }, edit];
  }
}
