/** A language client over standard input and output. It knows nothing of the test runner, so the benchmark uses it too. */
import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';

export interface ClientOptions {
  /** In place of Node. */
  program?: string;
  folders?: string[];
  capabilities?: object;
  initializationOptions?: object;
  env?: Record<string, string | undefined>;
  /** The answer to each item of `workspace/configuration`. */
  configuration?: (section: string) => unknown;
  /** The button that the user presses in a message. */
  press?: (title: string) => boolean;
}

export const CAPABILITIES = {
  textDocument: {
    codeAction: { resolveSupport: { properties: ['edit'] }, dataSupport: true, disabledSupport: true },
    hover: { contentFormat: ['markdown'] },
    publishDiagnostics: { relatedInformation: true, versionSupport: true },
  },
  workspace: { applyEdit: true, workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'delete'] } },
};

export const uriOf = (file: string) => pathToFileURL(file).toString();

export class LspClient {
  readonly server;
  readonly connection;
  /** The latest of each notification and request from the server, by method and URI. */
  private readonly received = new Map();
  private waiting: (() => void)[] = [];
  private exit: string | undefined;

  constructor(
    args: string[],
    private readonly options: ClientOptions = {},
  ) {
    this.server = spawn(options.program ?? process.execPath, args, {
      env: { ...process.env, ...options.env },
    });
    this.server.stderr.on('data', (chunk) => process.stderr.write(chunk));
    this.connection = createMessageConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification((method, params) => this.receive(method, params));
    this.connection.onRequest((method, params) => {
      this.receive(method, params);
      if (method === 'workspace/configuration')
        return params.items.map(({ section }) => options.configuration?.(section) ?? null);
      if (method === 'window/showMessageRequest')
        return params.actions.find(({ title }) => options.press?.(title)) ?? null;
      return method === 'workspace/applyEdit' ? { applied: true } : null;
    });
    this.server.on('exit', (code, signal) => {
      this.exit = String(signal ?? code);
      this.connection.dispose();
      this.receive('exit', {});
    });
    this.connection.listen();
  }

  async start() {
    const { folders = [], capabilities = CAPABILITIES, initializationOptions } = this.options;
    const workspaceFolders = folders.map((folder) => ({ uri: uriOf(folder), name: folder }));
    await this.request('initialize', {
      processId: process.pid,
      rootUri: workspaceFolders[0]?.uri ?? null,
      workspaceFolders,
      capabilities,
      initializationOptions,
    });
    await this.notify('initialized', {});
    return this;
  }

  stop() {
    this.server.kill();
  }

  request(method: string, params?: object) {
    return this.connection.sendRequest(method, params ?? {});
  }

  notify(method: string, params?: object) {
    return this.connection.sendNotification(method, params ?? {});
  }

  latest(method: string, uri?: string) {
    return this.received.get(`${method} ${uri}`);
  }

  forget(method: string, uri?: string) {
    this.received.delete(`${method} ${uri}`);
  }

  /** The latest message of this method about this URI, as soon as there is one that `accepts` takes. */
  async until(method: string, uri: string | undefined, accepts: (params) => unknown = () => true) {
    for (;;) {
      const params = this.latest(method, uri);
      if (params && accepts(params)) return params;
      if (this.exit) throw new Error(`The server ended with ${this.exit}.`);
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
  }

  private receive(method: string, params) {
    this.received.set(`${method} ${params?.uri}`, params ?? {});
    for (const wake of this.waiting.splice(0)) wake();
  }
}
