/** GitHub Actions' workflow commands. */
import type { CheckSummary, Finding } from '../../index';
import { escapeTerminal } from '../../core/text/escape';
import { displayLocation, displayPath } from '../terminal';
import { annotationsOf } from './annotations';
import { verdict } from './wording';

const percentEncoded = (text: string, special: RegExp): string =>
  escapeTerminal(text.replace(special, encodeURIComponent));
const escapeData = (text: string): string => percentEncoded(text, /[%\r\n]/g);
const escapeProperty = (text: string): string => percentEncoded(text, /[%\r\n:,]/g);

function commandFor({ severity, code, location: { file, range }, message, related = [] }: Finding): string {
  const { start, end } = range;
  const columns = start.line === end.line ? { col: start.character + 1, endColumn: end.character + 1 } : {};
  const properties = Object.entries({
    file: displayPath(file),
    line: start.line + 1,
    endLine: end.line + 1,
    ...columns,
    title: `kubefit ${code.name}`,
  });
  const lines = [message, ...related.map((entry) => `${displayLocation(entry.location)}: ${entry.message}`)];
  const name = severity === 'error' || severity === 'warning' ? severity : 'notice';
  // The log shows each line of the message on its own, so a line break in a name must not make one.
  return `::${name} ${properties.map(([key, value]) => `${key}=${escapeProperty(String(value))}`).join(',')}::${escapeData(lines.map(escapeTerminal).join('\n'))}`;
}

export function githubReport(summary: CheckSummary): string {
  return [...annotationsOf(summary).map(commandFor), verdict(summary)].join('\n');
}
