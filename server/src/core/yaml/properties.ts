import { MAX_EXPANDED_BYTES, MAX_NESTING } from '../model/capacity';
import { memoize } from '../model/memoize';
import { isCollection, type Value } from '../model/value';
import { detach } from '../text/detach';
import { formatSize } from '../text/format';
import type { Anchored } from './anchors';
import { AMPERSAND, EXCLAMATION, endsToken } from './characters';
import type { Scanner } from './scanner';
import { NO_ENTRIES, type SyntaxNode } from './syntax';

/** The anchor and tag in front of a node that is about to be read. */
export interface Pending {
  start: number;
  anchor?: string;
  anchored?: Anchored;
  tag?: string;
}

const NAME = /[&*][\w-]*/y;
const TAG = /!(?:<([\w\-;/?:@&=+$,.!~*'()[\]%]+)>|([\w-]*!)?([\w\-;/?:@&=+$,.!~*'()[\]%]*))/y;
const STANDARD_TAG_PREFIX = 'tag:yaml.org,2002:';

export function startsProperty(code: number): boolean {
  return code === AMPERSAND || code === EXCLAMATION;
}

/** The end of the anchor, alias or tag at `offset`. */
export function propertyEnd(scanner: Scanner, offset: number): number {
  return scanner.endOf(scanner.at(offset) === EXCLAMATION ? TAG : NAME, offset);
}

function readName(scanner: Scanner): string {
  const end = scanner.endOf(NAME, scanner.pos);
  const name = scanner.text.slice(scanner.pos + 1, end);
  if (name === '' || !(endsToken(scanner.at(end)) || '?:,]}%@`'.includes(scanner.text.charAt(end)))) {
    scanner.refuse(
      '"&" and "*" start an anchor or alias, whose name takes only letters, digits, "-" and "_". Quote the value if it is text.',
    );
  }
  scanner.lastEnd = scanner.pos = end;
  scanner.keyAllowed = false;
  return detach(name);
}

function readTag(scanner: Scanner): string {
  TAG.lastIndex = scanner.pos;
  const [written = '!', verbatim, handle, suffix] = TAG.exec(scanner.text) ?? [];
  const isWellFormed = endsToken(scanner.at(scanner.pos + written.length)) && !/%(?![0-9a-f]{2})/i.test(written);
  if (!isWellFormed || (handle !== undefined && (handle !== '!' || suffix === ''))) {
    scanner.refuse('"!" starts a tag, and this is not a valid one. Quote the value if it is text.');
  }
  scanner.lastEnd = scanner.pos += written.length;
  scanner.keyAllowed = false;
  return detach(verbatim?.replace(STANDARD_TAG_PREFIX, '!!') ?? written);
}

/** Reads one anchor or tag, and adds it to those read so far. */
export function readProperty(scanner: Scanner, earlier: Pending | undefined): Pending {
  const pending = earlier ?? { start: scanner.pos };
  const isAnchor = scanner.at(scanner.pos) === AMPERSAND;
  if ((isAnchor ? pending.anchor : pending.tag) !== undefined)
    scanner.refuse(`A value can have only one ${isAnchor ? 'anchor' : 'tag'}.`);
  if (isAnchor) {
    pending.anchor = readName(scanner);
    pending.anchored = scanner.anchors.open(pending.anchor);
  } else {
    pending.tag = readTag(scanner);
  }
  return pending;
}

/** To be called when `node` has just been read. */
export function withProperties(scanner: Scanner, node: SyntaxNode, pending: Pending | undefined): SyntaxNode {
  if (!pending) return node;
  const start = scanner.lastEnd - node.length;
  const marked = { ...node, properties: { anchor: pending.anchor, tag: pending.tag, lead: start - pending.start } };
  if (pending.anchored) scanner.anchors.close(pending.anchored, marked, scanner.base + start);
  return marked;
}

const heightOf = memoize((value: Value): number =>
  isCollection(value) ? 1 + value.values.reduce((most, item) => Math.max(most, heightOf(item)), 0) : 0,
);

export function readAlias(scanner: Scanner, indent: number, pending: Pending | undefined): SyntaxNode {
  const start = scanner.pos;
  if (pending) scanner.refuse('An alias cannot have an anchor or tag of its own.');
  return aliasNode(scanner, readName(scanner), start, indent);
}

/** What the alias that is written at `start` means, by the anchors so far. */
export function aliasNode(scanner: Scanner, name: string, start: number, indent: number): SyntaxNode {
  scanner.metAlias = true;
  const anchored = scanner.anchors.byName.get(name);
  if (!anchored)
    scanner.refuse('This alias names no earlier anchor of its document. Quote the value if it is text.', start);
  const target = anchored.node;
  if (!target) scanner.refuse('This alias is inside the value that it names.', start);
  if (!scanner.anchors.count(1, anchored.visits)) scanner.refuseAliasing();
  if (scanner.depth + heightOf(target.value) > MAX_NESTING)
    scanner.refuse(
      `This alias nests values more than ${MAX_NESTING} levels deep, which is more than kubefit reads.`,
      start,
    );
  if (target.value.bytes > MAX_EXPANDED_BYTES)
    scanner.refuse(
      `This alias expands to more than ${formatSize(MAX_EXPANDED_BYTES)}, which is more than kubefit reads.`,
      start,
    );
  return {
    style: 'alias',
    value: target.value,
    length: 1 + name.length,
    entries: NO_ENTRIES,
    indent,
    alias: { name, target, targetStart: anchored.start },
  };
}
