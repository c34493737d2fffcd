/**
 * YAML that kubectl does not read, through the `yaml` package: settings, and a chart's own files. Scalars, merges
 * and repeated keys mean what they do to go-yaml, which is what Helm and kustomize use.
 */
import type * as Library from 'yaml';
import { mapping, NULL, sequence } from '../model/build';
import type { Path, PathStep } from '../model/path';
import type { Value } from '../model/value';
import type { Span } from '../text/location';
import { YamlFile } from './file';
import { headOf, rootOf, trace } from './navigate';
import { resolvePlain, toKey, toValue, type Resolved } from './resolve';

export interface ReadDocument {
  readonly value: Value;
  readonly start: number;
  /** The key or the start of the item at `path`, or of the nearest that there is above it. */
  spanOf(path: Path): Span;
}

export class YamlRefusal extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/** Not an import, so that a run that reads no such file does not pay for it, and callers need not be async. */
// eslint-disable-next-line @typescript-eslint/no-require-imports
export const yamlLibrary = (): typeof Library => require('yaml');

/** Scalars stay text, for `resolvePlain`. */
export const READING = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false } as const;

/**
 * Where both read a text, but differently: YAML 1.1's other line breaks, a byte order mark, tabs, directives, tags,
 * `?` keys, block scalars, document ends, and a colon that touches a bracket or comma.
 */
const AMBIGUOUS =
  /[^\n\r -~\xa0-\u2027\u202a-\ufefe]|\r(?!\n)|^%|^\.\.\.|(^|[\s[{,])[!?:]|[|>][-+\d]*\s*(#|$)|:[[\]{},]|\\\r?\n/m;

/** Past this, as with hundreds of recorded fits, the package takes longer than all the rest of a small check. */
const LONGEST_TEXT = 30_000;

/** Thrown where only go-yaml's own grammar can say what a text means. */
class Unusual extends Error {}

function orUnusual<Result>(result: Result | undefined): Result {
  if (result === undefined) throw new Unusual();
  return result;
}

export function meaningOf({ value, type }: Library.Scalar): Resolved {
  return type === 'PLAIN' ? resolvePlain(String(value ?? '')) : String(value);
}

function valueOf(node: unknown, anchors: Map<string, Value>): Value {
  const { isAlias, isMap, isScalar, isSeq } = yamlLibrary();
  if (isAlias(node)) return orUnusual(anchors.get(node.source));
  if (!isScalar(node) && !isSeq(node) && !isMap(node)) return NULL;
  if (node.anchor !== undefined && !/^[\w-]+$/.test(node.anchor)) throw new Unusual();
  const value = isScalar(node)
    ? orUnusual(toValue(meaningOf(node)))
    : isSeq(node)
      ? sequence(node.items.map((item) => valueOf(item, anchors)))
      : mapping(node.items.flatMap((pair) => entriesOf(pair, anchors)));
  if (node.anchor !== undefined) anchors.set(node.anchor, value);
  return value;
}

/** A merge overrides the keys before it, and of several merged mappings the first one wins. */
function entriesOf({ key, value }: Library.Pair, anchors: Map<string, Value>): [string, Value | undefined][] {
  if (!yamlLibrary().isScalar(key) || key.anchor !== undefined) throw new Unusual();
  const item = valueOf(value, anchors);
  if (key.value !== '<<' || key.type !== 'PLAIN') return [[orUnusual(toKey(meaningOf(key))), item]];
  return (item.kind === 'sequence' ? item.values.toReversed() : [item]).flatMap((source) => {
    if (source.kind !== 'mapping') throw new Unusual();
    return source.keys.map((name, index): [string, Value | undefined] => [name, source.values[index]]);
  });
}

function stepInto(node: unknown, step: PathStep): { node: unknown; span: Span } | undefined {
  const { isMap, isNode, isScalar, isSeq } = yamlLibrary();
  const pair = isMap(node) ? node.items.findLast(({ key }) => isScalar(key) && key.value === step) : undefined;
  const head = pair ? pair.key : isSeq(node) ? node.get(step, true) : undefined;
  const [start, end] = (isNode(head) && head.range) || [];
  if (start === undefined || end === undefined) return undefined;
  return pair ? { node: pair.value, span: { start, end } } : { node: head, span: { start, end: start + 1 } };
}

function documentOf({ contents, errors, warnings }: Library.Document.Parsed): ReadDocument {
  if (errors.length + warnings.length > 0) throw new Unusual();
  const start = contents?.range[0] ?? 0;
  const spanOf = (path: Path): Span => {
    let reached: { node: unknown; span: Span } = { node: contents, span: { start, end: start + 1 } };
    for (const step of path) {
      const next = stepInto(reached.node, step);
      if (!next) break;
      reached = next;
    }
    return reached.span;
  };
  return { value: valueOf(contents, new Map()), start, spanOf };
}

function readAsKubectl(text: string): ReadDocument[] {
  return YamlFile.read(text).documents.flatMap(({ start, tree, refusal }) => {
    if (refusal && !tree) throw new YamlRefusal(start + refusal.offset, refusal.message);
    if (!tree) return [];
    const spanOf = (path: Path): Span => {
      const head = headOf(trace(rootOf(tree), path).reached);
      return { start: start + head.start, end: start + head.end };
    };
    return [{ value: tree.root.value, start, spanOf }];
  });
}

/** Undefined where the package refuses the text, would not read it as go-yaml does, or would be slow. */
export function readByLibrary(text: string): ReadDocument[] | undefined {
  if (text.length > LONGEST_TEXT || AMBIGUOUS.test(text)) return undefined;
  try {
    return yamlLibrary().parseAllDocuments(text, READING).map(documentOf);
  } catch (error) {
    if (error instanceof Unusual || error instanceof RangeError) return undefined;
    throw error;
  }
}

/**
 * The documents that are not empty. go-yaml takes some text that YAML forbids, such as a closing bracket at the margin,
 * so the reader that follows it has the last word. Throws a `YamlRefusal`.
 */
export function readDocuments(text: string): ReadDocument[] {
  return (readByLibrary(text) ?? readAsKubectl(text)).filter(({ value }) => value.kind !== 'null');
}
