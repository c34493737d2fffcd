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
import type { ActionOffer, DocumentChange, Workspace } from '../index';
import type { Documents } from './documents';

/** For clients that cannot resolve an action's edit. */
export const APPLY_ACTION_COMMAND = 'kubefit.applyAction';
const REMEMBERED_ACTIONS = 200;
const CONFIRMATION = 'kubefit';

interface Offer {
  readonly action: ActionOffer;
  readonly uri: string;
  readonly version: number;
}

export class Actions {
  private readonly offers = new Map<number, Offer>();
  private nextId = 0;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly documents: Documents,
    private readonly capabilities: ClientCapabilities,
  ) {}

  listen(): void {
    const { connection, documents } = this;
    connection.onCodeAction(async (params) => {
      const { uri } = params.textDocument;
      const version = documents.get(uri)?.version;
      const file = await documents.analysed(uri);
      const found = file ? await this.workspace.listFixes({ file, range: params.range }) : [];
      return version !== undefined && version === documents.get(uri)?.version ? this.offer(params, version, found) : [];
    });
    connection.onCodeActionResolve((action) => this.resolve(action));
    connection.onExecuteCommand(({ command, arguments: args }) =>
      command === APPLY_ACTION_COMMAND ? this.apply(args?.[0]) : undefined,
    );
  }

  private offer(
    { textDocument: { uri }, context }: CodeActionParams,
    version: number,
    actions: readonly ActionOffer[],
  ): CodeAction[] {
    const resolvesEdits = this.capabilities.textDocument?.codeAction?.resolveSupport?.properties.includes('edit');
    // Fix-all runs on save, so it is given only to a client that asks for it.
    const isWanted = ({ kind }: ActionOffer): boolean =>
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

  private async resolve(codeAction: CodeAction): Promise<CodeAction> {
    return { ...codeAction, command: undefined, edit: await this.editOf(codeAction.data) };
  }

  private async apply(id: unknown): Promise<void> {
    await this.connection.workspace.applyEdit(await this.editOf(id));
  }

  private currentOffer(id: unknown): ActionOffer {
    const offer = this.offers.get(id as number);
    if (offer && this.documents.get(offer.uri)?.version === offer.version) return offer.action;
    throw new ResponseError(LSPErrorCodes.ContentModified, 'The document has changed since this fix was offered.');
  }

  private async editOf(id: unknown): Promise<WorkspaceEdit> {
    const { changes, confirm } = await this.workspace.resolveFix(this.currentOffer(id).choice).catch((error: Error) => {
      // Some clients drop a failed resolve without a word.
      void this.connection.sendNotification(ShowMessageNotification.type, {
        type: MessageType.Error,
        message: `kubefit: ${error.message}`,
      });
      throw new ResponseError(LSPErrorCodes.RequestFailed, error.message);
    });
    const { title } = this.currentOffer(id);
    const asks =
      confirm !== undefined && this.capabilities.workspace?.workspaceEdit?.changeAnnotationSupport !== undefined;
    const documentChanges = changes.flatMap((change) => this.convert(change, asks ? CONFIRMATION : undefined));
    const annotation = { label: title, description: confirm, needsConfirmation: true };
    return asks ? { documentChanges, changeAnnotations: { [CONFIRMATION]: annotation } } : { documentChanges };
  }

  private convert(
    { file, type, edits }: DocumentChange,
    annotationId: string | undefined,
  ): (CreateFile | DeleteFile | TextDocumentEdit)[] {
    const uri = this.documents.uriOf(file);
    if (type === 'delete') return [{ kind: 'delete', uri, annotationId }];
    const textDocument = { uri, version: this.documents.at(file)?.version ?? null };
    const edit = { textDocument, edits: edits.map((each) => ({ ...each, annotationId })) };
    return type === 'edit' ? [edit] : [{ kind: 'create', uri, options: { ignoreIfExists: true }, annotationId }, edit];
  }
}
