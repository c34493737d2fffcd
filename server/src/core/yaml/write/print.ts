/** New text for values. Lines after the first are indented; the first starts where the caller puts it. */
import { child } from '../../model/access';
import { isCollection, type Collection, type Mapping, type Value } from '../../model/value';
import { isBlockScalar, type SyntaxNode } from '../syntax';
import { DEFAULT_LAYOUT, type Layout } from './layout';
import { blockScalar, doubleQuoted, inlineString, wordOf } from './scalar';

export interface PrintOptions extends Layout {
  /** False where a comment follows, which a `|` scalar would swallow. */
  readonly blockScalars: boolean;
  /** The anchor to refer to instead of writing the value out. */
  readonly anchorOf?: (value: Value) => string | undefined;
}

/** The white space of braces and brackets. With a `margin`, every entry has a line of its own. */
export interface FlowSpacing {
  readonly margin?: string;
  readonly step: string;
  /** After a colon, and after a comma inside a line. */
  readonly space: string;
}

/** kubectl finds the colon of a longer key only after a `?`. */
const MAX_IMPLICIT_KEY = 1000;

export function hasEntries(value: Value): value is Collection {
  return isCollection(value) && value.values.length > 0;
}

/** Mappings keep the key order of `model`, the text that they stand in for. */
function orderedEntries(value: Mapping, { leadingKeys }: Layout, model: SyntaxNode | undefined): [string, Value][] {
  const first = model?.entries.flatMap(({ key, merges }) => (key === undefined || merges ? [] : [key])) ?? leadingKeys;
  return [...new Set([...first, ...value.keys])].flatMap((key): [string, Value][] => {
    const item = child(value, key);
    return item ? [[key, item]] : [];
  });
}

function modelsOf(model: SyntaxNode | undefined): Map<string | number, SyntaxNode> {
  return new Map(model?.entries.map(({ key, node }, index) => [key ?? index, node.alias?.target ?? node]));
}

export function printFlow(value: Value, spacing: FlowSpacing, options: PrintOptions, model?: SyntaxNode): string {
  const anchor = options.anchorOf?.(value);
  if (anchor !== undefined) return `*${anchor}`;
  if (value.kind === 'string')
    return options.isJson ? doubleQuoted(value.value) : inlineString(value.value, true, model?.style);
  if (!isCollection(value)) return wordOf(value);
  const { margin, step, space } = spacing;
  const inner = margin === undefined ? spacing : { ...spacing, margin: margin + step };
  const models = modelsOf(model);
  const entries =
    value.kind === 'mapping'
      ? orderedEntries(value, options, model).map(([key, item]) =>
          printFlowEntry(key, item, inner, options, models.get(key)),
        )
      : value.values.map((item, index) => printFlow(item, inner, options, models.get(index)));
  const newLine = options.lineBreak + inner.margin;
  const body =
    margin === undefined || entries.length === 0
      ? entries.join(',' + space)
      : newLine + entries.join(',' + newLine) + options.lineBreak + margin;
  return value.kind === 'mapping' ? `{${body}}` : `[${body}]`;
}

/** `key` is absent in a sequence. */
export function printFlowEntry(
  key: string | undefined,
  value: Value,
  spacing: FlowSpacing,
  options: PrintOptions,
  model?: SyntaxNode,
): string {
  const text = printFlow(value, spacing, options, model);
  if (key === undefined) return text;
  if (options.isJson) return `${doubleQuoted(key)}:${spacing.space}${text}`;
  const written = inlineString(key, true);
  return `${written.length > MAX_IMPLICIT_KEY ? '? ' : ''}${written}: ${text}`;
}

/** `column` is that of the lines of a `|` scalar. */
export function printString(
  text: string,
  column: number,
  options: PrintOptions,
  preferred: SyntaxNode['style'] = 'plain',
): string {
  const wasBlock = isBlockScalar(preferred);
  const wantsBlock = wasBlock || (text.includes('\n') && preferred !== 'double-quoted');
  const block = wantsBlock && options.blockScalars ? blockScalar(text, wasBlock ? preferred : 'literal') : undefined;
  if (!block) return inlineString(text, false, preferred);
  const margin = ' '.repeat(column);
  return [block.header, ...block.lines.map((line) => line && margin + line)].join(options.lineBreak);
}

function printBlock(value: Collection, column: number, options: PrintOptions, model?: SyntaxNode): string {
  const models = modelsOf(model);
  const entries =
    value.kind === 'mapping'
      ? orderedEntries(value, options, model).map(([key, item]) =>
          printBlockEntry(key, item, column, options, models.get(key)),
        )
      : value.values.map((item, index) => printBlockEntry(undefined, item, column, options, models.get(index)));
  return entries.join(options.lineBreak + ' '.repeat(column));
}

/** Where a value goes in a block: after a key or a dash at `column`. */
export interface BlockSlot {
  readonly column: number;
  readonly afterDash: boolean;
  readonly anchor?: string;
}

/** What follows the colon or dash. */
export function printAfterHead(
  value: Value,
  { column, afterDash, anchor }: BlockSlot,
  options: PrintOptions,
  model?: SyntaxNode,
): string {
  const alias = anchor === undefined ? options.anchorOf?.(value) : undefined;
  if (alias !== undefined) return ` *${alias}`;
  const lead = anchor === undefined ? '' : ` &${anchor}`;
  const inner = column + (afterDash ? 2 : value.kind === 'sequence' ? options.dashStep : options.step);
  if (value.kind === 'string') return `${lead} ${printString(value.value, inner, options, model?.style)}`;
  if (!hasEntries(value))
    return `${lead} ${printFlow(value, { step: '', space: ' ' }, { ...options, anchorOf: undefined })}`;
  return (
    (afterDash && lead === '' ? ' ' : lead + options.lineBreak + ' '.repeat(inner)) +
    printBlock(value, inner, options, model)
  );
}

/** `key` is absent in a sequence. */
export function printBlockEntry(
  key: string | undefined,
  value: Value,
  column: number,
  options: PrintOptions,
  model?: SyntaxNode,
): string {
  const rest = printAfterHead(value, { column, afterDash: key === undefined }, options, model);
  if (key === undefined) return '-' + rest;
  const written = inlineString(key, false);
  return written.length > MAX_IMPLICIT_KEY
    ? `? ${written}${options.lineBreak}${' '.repeat(column)}:${rest}`
    : `${written}:${rest}`;
}

/** A whole YAML document in block style, with its final line break. */
export function printYaml(value: Value, layout: Partial<Layout> = {}): string {
  const options = { ...DEFAULT_LAYOUT, ...layout, blockScalars: true };
  return (
    (hasEntries(value) ? printBlock(value, 0, options) : printFlow(value, { step: '', space: ' ' }, options)) +
    options.lineBreak
  );
}
