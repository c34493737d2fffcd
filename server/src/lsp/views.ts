/** The requests behind the extension's own views: the outline, the workspace list and the treemap. */
import { join } from 'node:path';
import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
  type WorkDoneProgressParams,
} from 'vscode-languageserver';
import { formatCount } from '../core/text/format';
import { Cancelled, type ObjectInFile, type Scan, type Workspace } from '../index';
import * as protocol from '../protocol';
import { signalOf } from './cancellation';
import type { Documents } from './documents';

const PROGRESS_INTERVAL_MS = 100;

export class Views {
  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly documents: Documents,
  ) {}

  listen(): void {
    const { connection, workspace, documents } = this;
    connection.onRequest(protocol.OUTLINE, ({ uri }: protocol.OutlineParams) => this.outline(uri));
    connection.onRequest(protocol.WORKSPACE, (params: WorkDoneProgressParams | undefined, token: CancellationToken) =>
      this.scan(params, token),
    );
    connection.onRequest(protocol.TREEMAP, async (reference: protocol.ObjectReference) => {
      return (await workspace.treemap(await this.objectAt(reference))) ?? null;
    });
    connection.onRequest(protocol.LOCATE, async (params: protocol.LocateParams) => {
      const location = await workspace.locate({ ...(await this.objectAt(params)), path: params.path });
      return location ? documents.placeOf(location) : null;
    });
  }

  private async objectAt({ uri, index, from }: protocol.ObjectReference): Promise<ObjectInFile> {
    if (!from) await this.documents.analysed(uri);
    return { file: this.documents.fileOf(uri), index, from };
  }

  private async outline(uri: string): Promise<protocol.OutlineObject[]> {
    const { documents } = this;
    const file = await documents.analysed(uri);
    return (file ? await this.workspace.outline({ file }) : []).map((object) => ({
      ...object,
      place: documents.placeOf(object.place),
      fields: object.fields.map((field) => ({ ...field, place: field.place && documents.placeOf(field.place) })),
    }));
  }

  private async scan(
    params: WorkDoneProgressParams | undefined,
    token: CancellationToken,
  ): Promise<protocol.WorkspaceResult> {
    const progress = this.connection.window.attachWorkDoneProgress(params?.workDoneToken);
    let reportedAt = 0;
    const onProgress = (done: number, total: number): void => {
      if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      progress.report(Math.floor((100 * done) / total), `${formatCount(done)} of ${formatCount(total)} files`);
    };
    progress.begin('kubefit: measuring', 0, undefined, true);
    try {
      return this.resultOf(await this.workspace.scan(undefined, { signal: signalOf(token), onProgress }));
    } catch (error) {
      throw error instanceof Cancelled
        ? new ResponseError(LSPErrorCodes.RequestCancelled, 'The scan was cancelled.')
        : error;
    } finally {
      progress.done();
    }
  }

  private resultOf({ objects, releases, problems }: Scan): protocol.WorkspaceResult {
    const { documents } = this;
    return {
      objects: objects.map((object) => ({ ...object, uri: documents.uriOf(object.file), from: 'scan' })),
      releases: releases.map((release) => ({ ...release, uri: documents.uriOf(join(release.chart, 'Chart.yaml')) })),
      problems: problems.map(({ location, message }) => ({ place: documents.placeOf(location), message })),
    };
  }
}
