import { randomUUID } from 'node:crypto';
import { CancellationTokenSource, EventEmitter, Uri, window, workspace, type CancellationToken, type Disposable } from 'vscode';
import {
  CloseAction,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  TransportKind,
  WorkDoneProgress,
  type ErrorHandler,
} from 'vscode-languageclient/node';
import * as protocol from '../../server/src/protocol';
import { DOCUMENT_SELECTOR } from './documents';

/** `restarting` and `stopped` follow a crash: the first until the server is back, the second where it kept crashing. */
export type ServerState = 'idle' | 'running' | 'restarting' | 'stopped';

const STOPPED = 'The language server is not running. Run "kubefit: Restart Server".';

/** The language server's life, and its messages beyond standard LSP. A request starts it where need be. */
export class Server {
  private readonly stateChanged = new EventEmitter<ServerState>();
  private readonly sizesSent = new EventEmitter<protocol.SizesParams>();
  private readonly workspaceChanged = new EventEmitter<void>();
  private readonly scanned = new EventEmitter<protocol.WorkspaceResult>();
  readonly onDidChangeState = this.stateChanged.event;
  readonly onSizes = this.sizesSent.event;
  readonly onDidChangeWorkspace = this.workspaceChanged.event;
  readonly onDidScan = this.scanned.event;

  readonly log = window.createOutputChannel('kubefit', { log: true });
  state: ServerState = 'idle';
  private client: LanguageClient | undefined;

  constructor(private readonly extensionUri: Uri) {}

  async start(): Promise<void> {
    if (this.client) return;
    const client = (this.client = this.createClient());
    // The client has logged the cause.
    await client.start().catch(() => {
      if (this.client === client && client.state !== State.Starting) this.setState('stopped');
    });
  }

  async restart(): Promise<void> {
    this.setState('restarting');
    await this.stop();
    await this.start();
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    // A hung server does not answer, and is then ended by force.
    await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  async grantTrust(): Promise<void> {
    if (this.client && this.state !== 'stopped') await this.client.sendNotification(protocol.TRUST_GRANTED);
  }

  async outline(uri: string): Promise<protocol.OutlineObject[]> {
    return (await this.request<protocol.OutlineObject[] | null>(protocol.OUTLINE, { uri } satisfies protocol.OutlineParams)) ?? [];
  }

  treemap({ uri, index, from }: protocol.ObjectReference): Promise<protocol.TreemapResult | null> {
    return this.request(protocol.TREEMAP, { uri, index, from });
  }

  locate({ uri, index, from }: protocol.ObjectReference, path: protocol.LocateParams['path']): Promise<protocol.Place | null> {
    return this.request(protocol.LOCATE, { uri, index, from, path });
  }

  async scanWorkspace(onProgress: (message: string) => void, token: CancellationToken): Promise<protocol.WorkspaceResult> {
    const workDoneToken = randomUUID();
    const listener: Disposable = (await this.connected()).onProgress(WorkDoneProgress.type, workDoneToken, (progress) => {
      if (progress.message) onProgress(progress.message);
    });
    try {
      const result = await this.request<protocol.WorkspaceResult>(protocol.WORKSPACE, { workDoneToken }, token);
      this.scanned.fire(result);
      return result;
    } finally {
      listener.dispose();
    }
  }

  private async request<Result>(method: string, params: object, token = new CancellationTokenSource().token): Promise<Result> {
    return (await this.connected()).sendRequest<Result>(method, params, token);
  }

  private async connected(): Promise<LanguageClient> {
    await this.start();
    if (!this.client || this.state === 'stopped') throw new Error(STOPPED);
    return this.client;
  }

  private createClient(): LanguageClient {
    const module = Uri.joinPath(this.extensionUri, 'dist', 'server.js').fsPath;
    const errorHandler: ErrorHandler = {
      error: (...args) => standardHandler.error(...args),
      closed: async () => {
        const result = await standardHandler.closed();
        const restarts = result.action === CloseAction.Restart;
        this.setState(restarts ? 'restarting' : 'stopped');
        // The meter tells of a restart, so only giving up is worth a notification.
        return { ...result, handled: restarts };
      },
    };
    const client = new LanguageClient('kubefit', 'kubefit', { module, transport: TransportKind.stdio }, {
      documentSelector: DOCUMENT_SELECTOR,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler,
      initializationOptions: (): protocol.InitializationOptions => ({
        trusted: workspace.isTrusted,
        rulesUri: Uri.joinPath(this.extensionUri, 'docs', 'rules').toString(),
      }),
    });
    const standardHandler: ErrorHandler = client.createDefaultErrorHandler();
    client.onDidChangeState(({ newState }) => newState === State.Running && this.setState('running'));
    client.onNotification(protocol.SIZES, (sizes: protocol.SizesParams) => this.sizesSent.fire(sizes));
    client.onNotification(protocol.WORKSPACE_CHANGED, () => this.workspaceChanged.fire());
    return client;
  }

  private setState(state: ServerState): void {
    this.state = state;
    this.stateChanged.fire(state);
  }
}
