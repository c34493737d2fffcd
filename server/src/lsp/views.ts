/** The requests behind the extension's own views: the outline, the workspace list and the treemap. */
import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
  type WorkDoneProgressParams,
} from 'vscode-languageserver';
import { join } from 'node:path';
import { URI } from 'vscode-uri';
import { ConfigError } from '../settings/read';
import { heaviestFields } from '../core/measure/fields';
import { identityOf } from '../core/model/identity';
import { factsOf } from '../report/field-facts';
import { NOTHING, type Analysis } from '../rules/analysis';
import type { Report } from '../rules/judge';
import { formatCount } from '../core/text/format';
import { analysePaths, invalidConfig } from '../workspace/analyse';
import { statOf } from '../host/files';
import type { Project } from '../workspace/project';
import { Cancelled, Task } from '../host/task';
import * as protocol from '../protocol';
import { placeOf } from './diagnostics';
import type { Documents } from './documents';
import { objectSizes } from './sizes';

/** Marks a reference to an object of the last scan, which may differ from the open file's: a chart's, a kustomization's. */
const SCANNED = 'scan';
const PROGRESS_INTERVAL_MS = 100;

export class Views {
  private scanned: readonly Report[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly project: Project,
    private readonly documents: Documents,
  ) {}

  listen(): void {
    const { connection, documents } = this;
    connection.onRequest(
      protocol.OUTLINE,
      async ({ uri }: protocol.OutlineParams) =>
        (await documents.snapshot(uri))?.analysis.reports.map((report) => this.outlineOf(report)) ?? [],
    );
    connection.onRequest(protocol.WORKSPACE, (params: WorkDoneProgressParams | undefined, token: CancellationToken) =>
      this.scan(params, token),
    );
    connection.onRequest(
      protocol.TREEMAP,
      async (reference: protocol.ObjectReference): Promise<protocol.TreemapResult | null> => {
        const report = await this.reportAt(reference);
        const { treemapPage } = await import('../report/treemap/page');
        return report ? { title: identityOf(report.object.value).name, html: treemapPage(report.object) } : null;
      },
    );
    connection.onRequest(protocol.LOCATE, async (params: protocol.LocateParams): Promise<protocol.Place | null> => {
      const origin = (await this.reportAt(params))?.object.origin;
      return origin
        ? placeOf(documents, (params.path.length > 0 ? origin.locate(params.path)[0] : undefined) ?? origin.headline)
        : null;
    });
  }

  private outlineOf({ object: { value, origin }, meter }: Report): protocol.OutlineObject {
    const { kind, name } = identityOf(value);
    const fields = heaviestFields(value).map((field) => {
      const { name: label, typeName, bytes, copies } = factsOf(value, field);
      const [location] = origin.locate(field.path);
      return { field: label, typeName, bytes, copies, place: location && placeOf(this.documents, location) };
    });
    return { kind, name, meter, place: placeOf(this.documents, origin.headline), fields };
  }

  private async reportAt({ uri, index, from }: protocol.ObjectReference): Promise<Report | undefined> {
    if (from !== SCANNED) return (await this.documents.snapshot(uri))?.analysis.reports[index];
    const file = this.documents.get(uri)?.file ?? URI.parse(uri).fsPath;
    return this.scanned.filter(({ object }) => object.origin.extent.file === file)[index];
  }

  private async analyseFolder(folder: string, task: Task): Promise<Analysis> {
    try {
      return statOf(folder) ? await analysePaths(this.project, [folder], task) : NOTHING;
    } catch (error) {
      if (error instanceof ConfigError) return { ...NOTHING, findings: [invalidConfig(error, error.location.file)] };
      throw error instanceof Cancelled
        ? new ResponseError(LSPErrorCodes.RequestCancelled, 'The scan was cancelled.')
        : error;
    }
  }

  private async scan(
    params: WorkDoneProgressParams | undefined,
    token: CancellationToken,
  ): Promise<protocol.WorkspaceResult> {
    const progress = this.connection.window.attachWorkDoneProgress(params?.workDoneToken);
    let reportedAt = 0;
    const task = new Task((done, total) => {
      if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      progress.report(Math.floor((100 * done) / total), `${formatCount(done)} of ${formatCount(total)} files`);
    });
    token.onCancellationRequested(() => task.cancel());
    progress.begin('kubefit: measuring', 0, undefined, true);
    const analyses: Analysis[] = [];
    try {
      const { folders } = this.project.options;
      for (const folder of folders.filter((inner) => !folders.some((outer) => inner.startsWith(join(outer, '/')))))
        analyses.push(await this.analyseFolder(folder, task));
    } finally {
      progress.done();
    }
    this.scanned = analyses.flatMap(({ reports }) => reports);
    return this.resultOf(analyses);
  }

  private resultOf(analyses: readonly Analysis[]): protocol.WorkspaceResult {
    const { documents } = this;
    const counts = new Map<string, number>();
    const objects = this.scanned.map(objectSizes).map((sizes) => {
      const index = counts.get(sizes.file) ?? 0;
      counts.set(sizes.file, index + 1);
      return { ...sizes, uri: documents.uriOf(sizes.file), index, from: SCANNED } as const;
    });
    return {
      objects,
      releases: analyses
        .flatMap(({ releases }) => releases)
        .map((release) => ({ ...release, uri: documents.uriOf(join(release.chart, 'Chart.yaml')) })),
      problems: analyses
        .flatMap(({ findings }) => findings.filter(({ unmeasured }) => unmeasured))
        .map(({ location, message }) => ({ place: placeOf(documents, location), message })),
    };
  }
}
