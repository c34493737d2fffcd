/** Tells a template, which some tool turns into YAML, from YAML that is broken. */
import { memoize } from '../model/memoize';
import type { TextBuffer } from '../text/buffer';
import { applyEdits } from '../text/edit';
import type { Span } from '../text/location';
import { YamlFile } from './file';

export type TemplateLanguage = 'go' | 'jinja' | 'erb' | 'ytt' | 'variables';

export interface TemplateTag extends Span {
  readonly language: TemplateLanguage;
}

const TAG = new RegExp(
  [
    /\$?\{\{[^]{0,1000}?\}\}|\{\{-?\s*\/\*.*/,
    /\{%[^]{0,1000}?%\}|\{#[^]{0,1000}?#\}/,
    /<%[^]{0,1000}?%>/,
    /\[\[ *[.$a-z].{0,200}?\]\]/,
    /[$%#]\{[^{}\r\n]{1,200}\}#?|@[\w.-]{1,80}@|%%?\w{1,80}%%?|\{[A-Za-z_]\w{1,80}\}/,
    /(?<=^[ \t]{0,200})(?:\$\w+|\$\(\w+\)|__\w+__)(?=[ \t]*$)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);
const GO_WORDS = 'if|else|end|range|with|define|block|include|template|tpl|toYaml|printf|default|required';
const GO_ACTION = new RegExp(String.raw`^\{\{-?\s*(?:[.$("\x60/]|(?:${GO_WORDS})\b|\w+ +[.$"(])`);
const GO_DECLARATION = /\$\w+(?=(?:\s*,\s*\$\w+)?\s*:=)/g;
/** Gives no text in its own place, or else whole lines. */
const STATEMENT = /^(?:\{[%#]|%\{|<%(?!=)|\{\{-?\s*(?:(?:if|else|end|range|with)\b|\/\*))|\bn?indent\b/;
const YTT_ANNOTATION = /#@(?<!\S#@)(?= |[a-z]+\/)/;
const LINES_BEFORE = 3;
const REACH = 2000;

function languageOf(tag: string): TemplateLanguage {
  if (GO_ACTION.test(tag)) return 'go';
  if (/^\{[{%#]/.test(tag)) return 'jinja';
  return tag.startsWith('<%') ? 'erb' : 'variables';
}

const goVariablesOf = memoize((text: TextBuffer) => new Set<string>(text.toString().match(GO_DECLARATION)));
const firstYttAnnotationOf = memoize((text: TextBuffer) => text.toString().search(YTT_ANNOTATION));

/** Go refuses a variable that was never declared. `{{ $labels.job }}` is for Prometheus, and only lacks its quotes. */
function isForAnotherReader(tag: string, text: TextBuffer): boolean {
  const variable = /^\{\{-?\s*(\$\w+)/.exec(tag)?.[1];
  return variable !== undefined && !goVariablesOf(text).has(variable);
}

/** The tags that start in `span`. */
function tagsIn(text: TextBuffer, span: Span, document: Span): TemplateTag[] {
  return [...text.slice(span.start, Math.min(document.end, span.end + REACH)).matchAll(TAG)]
    .filter(({ 0: tag, index }) => span.start + index < span.end && !isForAnotherReader(tag, text))
    .map(({ 0: tag, index }) => ({
      start: span.start + index,
      end: span.start + index + tag.length,
      language: languageOf(tag),
    }));
}

function linesUpTo(text: TextBuffer, document: Span, offset: number, linesBefore: number): Span {
  const { line } = text.positionAt(offset);
  let first = line;
  for (let left = linesBefore; left > 0 && text.lineStart(first) > Math.max(document.start, offset - REACH); ) {
    first--;
    if (/^\s*[^\s#]/.test(text.slice(text.lineStart(first), text.lineStart(first + 1)))) left--;
  }
  return {
    start: Math.max(document.start, text.lineStart(first), offset - REACH),
    end: Math.min(document.end, text.lineStart(line + 1), offset + REACH),
  };
}

/** Whether the document reads past `end`, with each tag replaced by what it may give. */
function readsWith(
  text: TextBuffer,
  document: Span,
  end: number,
  tags: Span[],
  output: (tag: Span) => string,
): boolean {
  const edits = tags.map((tag) => ({
    start: tag.start - document.start,
    end: tag.end - document.start,
    text: output(tag),
  }));
  const rendered = applyEdits(text.slice(document.start, document.end), edits);
  const unchangedFrom = rendered.length - (document.end - Math.max(end, ...tags.map((tag) => tag.end)));
  return YamlFile.read(rendered).documents.every(
    ({ start, refusal }) => !refusal || start + refusal.offset >= unchangedFrom,
  );
}

/**
 * The tag because of which reading failed at `failure`. Alert rules, scripts and descriptions hold tags as plain text,
 * so one only counts if the failure goes away with it.
 */
export function tagThatBreaks(text: TextBuffer, document: Span, failure: number): TemplateTag | undefined {
  const lines = linesUpTo(text, document, failure, LINES_BEFORE);
  const tags = tagsIn(text, lines, document);
  if (tags.length === 0) return undefined;
  const before = ({ start }: Span): string =>
    text.slice(Math.max(lines.start, text.lineStart(text.positionAt(start).line)), start);
  const startsLine = (tag: Span): boolean => before(tag).replace(TAG, '').trim() === '';
  const isStatement = ({ start, end }: Span): boolean => STATEMENT.test(text.slice(start, end));
  const outputs = [
    (tag: Span): string => (startsLine(tag) || isStatement(tag) ? '' : 'x'),
    (tag: Span): string => (isStatement(tag) ? '' : 'x'),
  ];
  if (!outputs.some((output) => readsWith(text, document, lines.end, tags, output))) return undefined;
  return tags.find(({ end }) => end > failure) ?? tags.at(-1);
}

/** The tag that stands for the value at `offset`, in text that parses. ytt's are comments, and may stand anywhere. */
export function tagThatSupplies(text: TextBuffer, document: Span, offset: number): TemplateTag | undefined {
  const annotation = firstYttAnnotationOf(text);
  if (annotation >= 0) return { start: annotation, end: annotation + '#@'.length, language: 'ytt' };
  const line = linesUpTo(text, document, offset, 0);
  return tagsIn(text, line, document).find(
    ({ start }) => start >= offset && /^(?:[^:]*:)?\s*$/.test(text.slice(offset, start)),
  );
}

const NAMES: Readonly<Record<TemplateLanguage, string>> = {
  go: 'a Go or Helm template',
  jinja: 'a Jinja or similar template',
  erb: 'an ERB or similar template',
  ytt: 'a ytt template',
  variables: 'a template with variables, as for envsubst',
};

export function templateMessage(language: TemplateLanguage, consequence = ''): string {
  const chart = language === 'go' ? 'check its chart if it has one, or ' : '';
  const advice = `To measure what it renders, ${chart}pipe that to \`kubefit check -\`.`;
  return `This is ${NAMES[language]}, not a manifest${consequence}. ${advice}`;
}
