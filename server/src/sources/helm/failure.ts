/** Why Helm did not render a chart. */
import type { ProgramError } from '../../host/program';
import { RenderError, quoteProgram } from '../rendering';
import { mappingIn, type Chart } from './model/chart';
import { sensitiveValues } from './model/values';
import type { TemplateOptions } from './program';

export function failureOf({ message, complaint }: ProgramError, chart: Chart, options: TemplateOptions): RenderError {
  if (complaint === undefined)
    return new RenderError(
      `This chart is not measured: ${message} helm.timeoutSeconds in .kubefit.yaml sets the time limit.`,
      { isPassing: true },
    );
  const secrets = [chart.mappingOf('values.yaml'), ...options.values.map(mappingIn)].flatMap((values) =>
    sensitiveValues(values),
  );
  const places = [...complaint.matchAll(/([\w.-]+\/(?:[\w.-]+\/)*templates\/[^\s:"')]+)(?::(\d+))?/g)];
  const [location] = places.flatMap(([, source = '', number = 1]) => {
    const [file, line] = [chart.fileAtSource(source)?.path, Number(number) - 1];
    return file ? [{ file, range: { start: { line, character: 0 }, end: { line: line + 1, character: 0 } } }] : [];
  });
  const advice = 'If it needs values, give them with --values or under "helm" in .kubefit.yaml.';
  return new RenderError(
    `Helm cannot render this chart: ${quoteProgram(complaint || message, secrets).replace(/\.?$/, '.')} ${advice}`,
    { location, reason: /execution error at \(/.test(complaint) ? 'needs-values' : undefined },
  );
}
