import type { Connection, Diagnostic, DiagnosticSeverity, Location as ProtocolLocation } from 'vscode-languageserver';
import { allFindings, type Analysis } from '../rules/analysis';
import type { Severity } from '../rules/code';
import type { Finding } from '../rules/finding';
import type { Location } from '../core/text/location';
import type { Documents } from './documents';

const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = { error: 1, warning: 2, info: 3, hint: 4 };

/** An open file shows its own analysis. A closed one shows what the open ones found in it, such as a chart in its templates. */
export class Diagnostics {
  private readonly byOwner = new Map<string, readonly Finding[]>();

  constructor(
    private readonly connection: Connection,
    private readonly documents: Documents,
    private readonly rulesUri: string,
  ) {}

  /** `analysis` is absent when the owner was closed. */
  update(owner: { readonly file: string; readonly uri: string }, analysis: Analysis | undefined): void {
    const findings = analysis ? allFindings(analysis) : [];
    const touched = new Set(
      [...(this.byOwner.get(owner.file) ?? []), ...findings].map(({ location }) => location.file),
    );
    if (analysis) this.byOwner.set(owner.file, findings);
    else this.byOwner.delete(owner.file);
    this.publish(owner.file, owner.uri);
    for (const file of touched)
      if (file !== owner.file && !this.documents.at(file)) this.publish(file, this.documents.uriOf(file));
  }

  private publish(file: string, uri: string): void {
    const document = this.documents.at(file);
    const candidates = document ? (this.byOwner.get(file) ?? []) : [...this.byOwner.values()].flat();
    const distinct = new Map(
      candidates
        .filter(({ location }) => location.file === file)
        .map((finding) => [`${finding.location.range.start.line} ${finding.message}`, finding]),
    );
    void this.connection.sendDiagnostics({
      uri,
      version: document?.version,
      diagnostics: [...distinct.values()].map((finding) => this.convert(finding)),
    });
  }

  private convert({ code, severity, message, location, related }: Finding): Diagnostic {
    return {
      source: 'kubefit',
      code: code.name,
      codeDescription: { href: `${this.rulesUri}/${code.name}.md` },
      severity: SEVERITIES[severity],
      message,
      range: location.range,
      relatedInformation: related?.map((entry) => ({
        location: placeOf(this.documents, entry.location),
        message: entry.message,
      })),
    };
  }
}

export function placeOf(documents: Documents, { file, range }: Location): ProtocolLocation {
  return { uri: documents.uriOf(file), range };
}
