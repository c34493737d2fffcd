/** An ApplicationSet's template with one set of parameters filled in. Of Go templates it knows fields, pipes and common functions. */
import { child, get, getEntries, getString, mapChildren } from '../../../core/model/access';
import { mapping, numberValue, stringValue } from '../../../core/model/build';
import { toJson } from '../../../core/model/plain';
import type { Mapping, Value } from '../../../core/model/value';
import { printYaml } from '../../../core/yaml/write/print';
import { NotForecast } from '../source';

type Argument = Value | undefined;

function textOf(value: Argument): string {
  if (!value || value.kind === 'null') return '<no value>';
  return value.kind === 'string' ? value.value : toJson(value);
}

/** As a DNS name. */
export function normalized(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/g, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');
}

const onTexts =
  (change: (...texts: string[]) => string) =>
  (...values: Argument[]): Value =>
    stringValue(change(...values.map(textOf)));
const isEmpty = (value: Argument): boolean =>
  !value || ['null', '""', 'false', '0', '[]', '{}'].includes(value.bytes <= 5 ? toJson(value) : '');
const indented = (width = '0', text = ''): string =>
  text.replace(/^/gm, ' '.repeat(Math.min(Math.max(0, Number(width) || 0), 200)));

/** What comes through a pipe is the last argument. */
const FUNCTIONS = new Map<string, (...values: Argument[]) => Argument>([
  ['index', (from, ...steps) => get(from, ...steps.map((step) => getString(step) ?? Number(textOf(step))))],
  ['default', (fallback, value) => (isEmpty(value) ? fallback : value)],
  ['toJson', (value) => value && stringValue(toJson(value))],
  ['toYaml', (value) => value && stringValue(printYaml(value).trimEnd())],
  ['toString', onTexts((text = '') => text)],
  ['quote', onTexts((text = '') => JSON.stringify(text))],
  ['lower', onTexts((text = '') => text.toLowerCase())],
  ['upper', onTexts((text = '') => text.toUpperCase())],
  ['trim', onTexts((text = '') => text.trim())],
  ['normalize', onTexts((text = '') => normalized(text))],
  ['base', onTexts((text = '') => text.slice(text.lastIndexOf('/') + 1))],
  ['replace', onTexts((old = '', fresh = '', text = '') => text.split(old).join(fresh))],
  [
    'trunc',
    onTexts((count, text = '') => (Number(count) < 0 ? text.slice(Number(count)) : text.slice(0, Number(count)))),
  ],
  ['trimPrefix', onTexts((prefix = '', text = '') => (text.startsWith(prefix) ? text.slice(prefix.length) : text))],
  [
    'trimSuffix',
    onTexts((suffix = '', text = '') => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
  ],
  ['indent', onTexts(indented)],
  ['nindent', onTexts((width, text) => `\n${indented(width, text)}`)],
]);

function unsupported(token: string): never {
  throw new NotForecast(`its template uses "${token}", which kubefit does not evaluate`);
}

function operand(token: string, parameters: Mapping): Argument {
  if (/^"(?:[^"\\\n\t]|\\["\\nt])*"$/.test(token)) return stringValue(JSON.parse(token) as string);
  if (/^`[^`]*`$/.test(token)) return stringValue(token.slice(1, -1));
  if (/^-?\d{1,15}$/.test(token)) return numberValue(Number(token));
  return /^\$?\.[\w.]*$/.test(token) ? get(parameters, ...(token.match(/\w+/g) ?? [])) : unsupported(token);
}

/** Takes tokens up to a closing bracket, or the end. */
function pipeline(tokens: string[], parameters: Mapping): Argument {
  for (let piped: Argument[] = []; ; ) {
    const call = FUNCTIONS.get(tokens[0] ?? '');
    if (call) tokens.shift();
    const values: Argument[] = [];
    let token = tokens.shift();
    for (; token !== undefined && token !== '|' && token !== ')'; token = tokens.shift())
      values.push(token === '(' ? pipeline(tokens, parameters) : operand(token, parameters));
    piped = [call ? call(...values, ...piped) : values[0]];
    if (token !== '|') return piped[0];
  }
}

function fillGo(text: string, parameters: Mapping): string {
  const trimmed = text.replace(/(?<!\s)\s*\{\{-\s/g, '{{').replace(/\s-\}\}\s*/g, '}}');
  return trimmed.replace(/\{\{((?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^"`}])*)\}\}/g, (_, action: string) => {
    const tokens = action.match(/"(?:[^"\\]|\\.)*"|`[^`]*`|[|()]|[^\s|()]+/g) ?? [];
    return action.trimStart().startsWith('/*') ? '' : textOf(pipeline([...tokens], parameters));
  });
}

/** The older syntax has flat keys, and leaves those that it does not know. */
function fillFlat(text: string, parameters: Mapping): string {
  return text.replace(/\{\{([^{}]*)\}\}/g, (tag, key: string) => {
    const value = child(parameters, key.trim());
    return value ? textOf(value) : tag;
  });
}

export function fillText(text: string, parameters: Mapping, isGo: boolean): string {
  return text.includes('{{') ? (isGo ? fillGo : fillFlat)(text, parameters) : text;
}

export function fill(template: Value, parameters: Mapping, isGo: boolean): Value {
  if (template.kind === 'string')
    return template.value.includes('{{') ? stringValue(fillText(template.value, parameters, isGo)) : template;
  const filled = mapChildren(template, (item) => fill(item, parameters, isGo));
  if (filled.kind !== 'mapping' || !filled.keys.some((key) => key.includes('{{'))) return filled;
  return mapping(getEntries(filled).map(([key, item]) => [fillText(key, parameters, isGo), item]));
}
