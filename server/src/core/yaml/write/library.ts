/** Edits of YAML that kubectl does not read. Comments, and all lines that need not change, stay as they are. */
import type * as Library from 'yaml';
import { child } from '../../model/access';
import type { Path } from '../../model/path';
import { isCollection, type Mapping, type Value } from '../../model/value';
import { applyEdits, editBetween, type TextEdit } from '../../text/edit';
import { READING, meaningOf, readByLibrary, readDocuments, yamlLibrary } from '../library';
import { resolvePlain, toValue } from '../resolve';
import { lineBreakOf } from './layout';
import { rewriteText } from './rewrite';
import { wordOf } from './scalar';

/** It goes on lines of its own, above the key or item at `path`. */
export interface Comment {
  readonly path: Path;
  readonly text: string;
}

export interface EditOptions {
  /** Keys that come first in a new mapping. */
  readonly leadingKeys?: readonly string[];
  readonly comments?: readonly Comment[];
}

/** The ways in which the package can print. One that gives a text back as it was is that text's style. */
const STYLES: readonly Library.ToStringOptions[] = [true, false].flatMap((indentSeq) =>
  [false, true].map((flowCollectionPadding) => ({ lineWidth: 0, indentSeq, flowCollectionPadding })),
);

function scalarOf(value: Value): Library.Scalar {
  const scalar = new (yamlLibrary().Scalar)(
    value.kind === 'string' ? value.value : isCollection(value) ? '' : wordOf(value),
  );
  if (value.kind === 'string' && resolvePlain(value.value) !== value.value) scalar.type = 'QUOTE_DOUBLE';
  return scalar;
}

/** New keys go in order where the old ones are in order, else last. */
function updateMap(map: Library.YAMLMap, wanted: Mapping, leadingKeys: readonly string[]): Library.YAMLMap {
  const { Pair } = yamlLibrary();
  map.items = map.items.filter(({ key }) => child(wanted, String(key)));
  const old = map.items.map(({ key }) => String(key));
  const isSorted = old.length > 1 && old.toSorted().join() === old.join();
  for (const key of new Set([...(old.length > 0 ? [] : leadingKeys), ...wanted.keys])) {
    const value = child(wanted, key);
    if (!value) continue;
    const pair = map.items.findLast((each) => String(each.key) === key);
    const next = isSorted ? map.items.findIndex((each) => String(each.key) > key) : -1;
    if (pair) pair.value = updated(pair.value, value, leadingKeys);
    else map.items.splice(next < 0 ? map.items.length : next, 0, new Pair(key, updated(undefined, value, leadingKeys)));
  }
  return map;
}

function updated(node: unknown, wanted: Value, leadingKeys: readonly string[]): Library.Node {
  const { isMap, isNode, isScalar, isSeq, YAMLMap, YAMLSeq } = yamlLibrary();
  if (isScalar(node) && toValue(meaningOf(node)) === wanted) return node;
  let result: Library.Node;
  if (wanted.kind === 'mapping') result = updateMap(isMap(node) ? node : new YAMLMap(), wanted, leadingKeys);
  else if (wanted.kind === 'sequence') {
    const list = isSeq(node) ? node : new YAMLSeq();
    list.items = wanted.values.map((item, index) => updated(list.items[index], item, leadingKeys));
    result = list;
  } else result = scalarOf(wanted);
  return isNode(node) ? Object.assign(result, { comment: node.comment, commentBefore: node.commentBefore }) : result;
}

const commentsIn = (text: string): string => text.match(/(^|\s)#.*/gm)?.join('') ?? '';

/** Undefined where the package would change more than it was asked to. It knows nothing of aliases either. */
function editByLibrary(
  text: string,
  root: Value,
  { leadingKeys = [], comments = [] }: EditOptions,
): string | undefined {
  const { parseDocument, isCollection: isBracketable } = yamlLibrary();
  if (readByLibrary(text)?.length !== 1 || /(^|[\s[{,])&/.test(text)) return undefined;
  const document: Library.Document = parseDocument(text, READING);
  const style = STYLES.find((each) => document.toString(each) === text);
  document.contents = updated(document.contents, root, leadingKeys);
  for (const { path } of comments) {
    const parent = document.getIn(path.slice(0, -1), true);
    if (isBracketable(parent) && !parent.comment) parent.flow = false;
  }
  const changed = style && document.toString(style);
  return changed && commentsIn(changed) === commentsIn(text) && readByLibrary(changed)?.[0]?.value === root
    ? changed
    : undefined;
}

function withComments(text: string, comments: readonly Comment[]): string {
  const [document] = readDocuments(text);
  const edits = comments.map(({ path, text: comment }): TextEdit => {
    const start = text.slice(0, document?.spanOf(path).start).lastIndexOf('\n') + 1;
    const margin = /^ */.exec(text.slice(start))?.[0];
    const lines = comment.split(/[\p{Cc}\u2028\u2029]+/u).map((line) => `${margin}# ${line}${lineBreakOf(text)}`);
    return { start, end: start, text: lines.join('') };
  });
  return applyEdits(text, edits);
}

/** The edits after which the first document that is not empty reads as `root`. Throws a `RewriteError`. */
export function editYaml(text: string, root: Value, options: EditOptions = {}): TextEdit[] {
  const { leadingKeys = [], comments = [] } = options;
  const changed = editByLibrary(text, root, options) ?? applyEdits(text, rewriteText(text, root, { leadingKeys }));
  const commented = withComments(changed, comments);
  return commented === text ? [] : [editBetween(text, commented)];
}
