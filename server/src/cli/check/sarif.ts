/** SARIF 2.1.0, for code scanning. */
import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../../package.json';
import type { CheckSummary, Code, Finding, Location } from '../../index';
import { displayPath } from '../terminal';
import { annotationsOf } from './annotations';

const ROOT = 'SRCROOT';

/** `[text](target)` would be a link. */
function messageOf(text: string): object {
  return { text: text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text };
}

function physicalLocationOf({ file, range: { start, end } }: Location): object {
  const path = displayPath(file);
  const artifactLocation = isAbsolute(path)
    ? { uri: pathToFileURL(file).href }
    : { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT };
  return {
    artifactLocation,
    region: {
      startLine: start.line + 1,
      startColumn: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    },
  };
}

function resultOf({ code, severity, message, location, related = [] }: Finding, codes: readonly Code[]): object {
  return {
    ruleId: code.name,
    ruleIndex: codes.findIndex(({ name }) => name === code.name),
    level: severity === 'error' || severity === 'warning' ? severity : 'note',
    message: messageOf(message),
    locations: [{ physicalLocation: physicalLocationOf(location) }],
    relatedLocations: related.map((entry, id) => ({
      id,
      physicalLocation: physicalLocationOf(entry.location),
      message: messageOf(entry.message),
    })),
  };
}

export function sarifReport(summary: CheckSummary): string {
  const findings = annotationsOf(summary);
  const codes = [...new Map(findings.map(({ code }) => [code.name, code])).values()];
  const rules = codes.map(({ name: id }) => ({
    id,
    shortDescription: { text: `kubefit: ${id.replaceAll('-', ' ')}` },
    help: { text: `See docs/rules/${id}.md in the kubefit package.` },
  }));
  const run = {
    tool: { driver: { name: 'kubefit', version, rules } },
    originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(process.cwd() + sep).href } },
    invocations: [{ executionSuccessful: !findings.some(({ unmeasured }) => unmeasured) }],
    columnKind: 'utf16CodeUnits',
    results: findings.map((finding) => resultOf(finding, codes)),
  };
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] },
    undefined,
    2,
  );
}
