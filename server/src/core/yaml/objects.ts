/** The Kubernetes objects of a file, with their origins. */
import { get, getItems, getMapping, getString, withFields } from '../model/access';
import { stringValue } from '../model/build';
import { MAX_DOCUMENTS } from '../model/capacity';
import type { Path } from '../model/path';
import type { Origin, SourceObject, SourceProblem } from '../model/source';
import type { Mapping, Value } from '../model/value';
import { formatCount } from '../text/format';
import type { Location, Span } from '../text/location';
import type { YamlDocument, YamlFile } from './file';
import { headOf, rootOf, trace, type Placed } from './navigate';
import { findTemplateTag } from './template';
import type { Tree } from './tree';

/** An object that is written in a YAML or JSON file. */
export interface ManifestObject extends SourceObject {
  readonly document: YamlDocument;
  /** Its node, with an offset from the start of the document. */
  readonly placed: Placed;
  /** From the top of the document: empty, or `items` and an index. */
  readonly pathInDocument: Path;
}

export interface Manifest {
  readonly objects: readonly ManifestObject[];
  readonly problems: readonly SourceProblem[];
  /** Where text starts that kubectl passes over without a word. */
  readonly ignored: readonly Location[];
  /** False for other YAML, whose problems are not kubefit's business. */
  readonly isKubernetes: boolean;
  /** It does not parse because of Go template tags. */
  readonly isTemplate: boolean;
}

const MAX_HEADLINE_LENGTH = 120;
const HELM_TEMPLATE =
  'This is a Helm template, not a manifest. ' +
  'To measure what it renders, check its chart, or pipe `helm template` to `kubefit check -`.';
/** A line that is not blank, a comment or an end marker. */
const CONTENT = /^[ \t]*(?!\.\.\.[ \t]*(?:#|$))[^\s#]/m;

/** Where an offset of the last good text is now. */
export function currentOffset({ change, start, end }: YamlDocument, offset: number): number {
  if (!change || offset <= change.start) return Math.min(end, start + offset);
  return Math.min(
    end,
    start + (offset >= change.oldEnd ? offset + change.newEnd - change.oldEnd : Math.min(offset, change.newEnd)),
  );
}

class ManifestOrigin implements Origin {
  constructor(
    private readonly name: string,
    private readonly file: YamlFile,
    private readonly document: YamlDocument,
    private readonly placed: Placed,
  ) {}

  get extent(): Location {
    return this.locationOf({ start: this.placed.start, end: this.placed.start + this.placed.node.length });
  }

  get headline(): Location {
    const { reached, depth, aliases } = trace(this.placed, ['metadata', 'name']);
    const isShortName =
      depth === 2 && aliases.length === 0 && reached.node.length > 0 && reached.node.length < MAX_HEADLINE_LENGTH;
    return this.locationOf(
      isShortName ? { start: reached.start, end: reached.start + reached.node.length } : headOf(aliases[0] ?? reached),
    );
  }

  locate(path: Path): Location[] {
    const { aliases, reached } = trace(this.placed, path);
    return [...aliases, reached].map((placed) => this.locationOf(headOf(placed)));
  }

  private locationOf({ start, end }: Span): Location {
    return {
      file: this.name,
      range: this.file.text.rangeOf({
        start: currentOffset(this.document, start),
        end: currentOffset(this.document, end),
      }),
    };
  }
}

function hasType(value: Value): value is Mapping {
  return Boolean(getString(value, 'apiVersion')) && Boolean(getString(value, 'kind'));
}

function isList(value: Value): boolean {
  const items = get(value, 'items');
  return items?.kind === 'sequence' || (items?.kind === 'null' && Boolean(getString(value, 'kind')?.endsWith('List')));
}

/** Kubeconfigs, kustomizations and other tools' settings have a kind too, but never reach a cluster. */
function isForCluster(value: Value): boolean {
  return (
    hasType(value) &&
    (isList(value) || get(value, 'metadata') !== undefined) &&
    !getString(value, 'apiVersion')!.startsWith('kustomize.config.k8s.io/')
  );
}

function withTypeOfList(item: Value, list: Value): Value {
  if (item.kind !== 'mapping' || getString(item, 'kind') || getString(item, 'apiVersion')) return item;
  return withFields(item, {
    apiVersion: get(list, 'apiVersion'),
    kind: stringValue(getString(list, 'kind')!.replace(/List$/, '')),
  });
}

function whyNoObject(value: Value): string | undefined {
  if (value.kind !== 'mapping') return 'kubectl expects a Kubernetes object here, and this is not a mapping.';
  const missing = ['apiVersion', 'kind'].filter((key) => !getString(value, key));
  if (missing.length > 0) return `kubectl refuses this object: it has no ${missing.join(' and no ')}.`;
  const annotations = get(value, 'metadata', 'annotations');
  const areText =
    annotations?.kind === 'mapping' &&
    annotations.values.every((item) => item.kind === 'string' || item.kind === 'null');
  if (annotations && annotations.kind !== 'null' && !areText)
    return 'kubectl refuses this object: every annotation must be a string. Quote numbers and booleans.';
  return get(value, 'metadata') && get(value, 'metadata')?.kind !== 'null' && !getMapping(value, 'metadata')
    ? 'kubectl refuses this object: its metadata is not a mapping.'
    : undefined;
}

class ManifestBuilder {
  readonly objects: ManifestObject[] = [];
  readonly problems: SourceProblem[] = [];
  readonly ignored: Location[] = [];
  isKubernetes = false;
  isTemplate = false;

  constructor(
    private readonly name: string,
    private readonly file: YamlFile,
  ) {}

  add(document: YamlDocument): void {
    if (document.refusal) this.addRefusal(document, document.refusal);
    const { tree } = document;
    if (tree && !document.refusal) this.addIgnored(document.start + tree.rootStart + tree.root.length, document.end);
    if (!tree || tree.root.value.kind === 'null') return;
    const { value } = tree.root;
    this.isKubernetes ||=
      isForCluster(value) ||
      (getMapping(value, 'metadata') !== undefined &&
        Boolean(getString(value, 'apiVersion') ?? getString(value, 'kind')) &&
        !hasType(value));
    if (this.objects.length + getItems(value, 'items').length > MAX_DOCUMENTS)
      this.addProblem(
        document.start,
        `This file has more than ${formatCount(MAX_DOCUMENTS)} objects, which is more than kubefit reads.`,
      );
    else if (hasType(value) && isList(value))
      getItems(value, 'items').forEach((item, index) =>
        this.addObject(document, tree, withTypeOfList(item, value), ['items', index]),
      );
    else if (!hasType(value) || isForCluster(value)) this.addObject(document, tree, value, []);
  }

  private addObject(document: YamlDocument, tree: Tree, value: Value, pathInDocument: Path): void {
    const placed = trace(rootOf(tree), pathInDocument).reached;
    const objection = whyNoObject(value) ?? (isList(value) ? 'kubectl does not take a List inside a List.' : undefined);
    if (objection !== undefined || value.kind !== 'mapping') {
      if (!document.refusal) this.addProblem(document.start + placed.start, objection!);
      return;
    }
    const items =
      pathInDocument.length > 0 && tree.silencers.length > 0 ? trace(rootOf(tree), ['items']).reached : undefined;
    const holds = (within: Placed, offset: number): boolean =>
      offset >= headOf(within).start && offset <= this.lineEnd(document, within.start + within.node.length);
    const silenced = tree.silencers
      .filter(({ offset }) => !items || holds(placed, offset) || !holds(items, offset))
      .flatMap(({ codes }) => codes);
    const origin = new ManifestOrigin(this.name, this.file, document, placed);
    this.objects.push({
      value,
      source: 'manifest',
      origin,
      certainty: 'exact',
      stale: document.refusal !== undefined,
      silenced,
      document,
      placed,
      pathInDocument,
    });
  }

  private addRefusal(document: YamlDocument, refusal: { offset: number; message: string }): void {
    const text = document.tree ? '' : this.file.text.slice(document.start, document.end);
    this.isKubernetes ||=
      /^[\s{]?[ \t]*"?apiVersion"?[ \t]*:|[{,]"apiVersion":/m.test(text) &&
      /\bkind"?[ \t]*:/.test(text) &&
      !/kustomize\.config\.k8s\.io\//.test(text);
    const tag = findTemplateTag(this.file.text, document, document.start + refusal.offset);
    if (tag === undefined) this.addProblem(document.start + refusal.offset, refusal.message);
    else if (!this.isTemplate)
      this.problems.push({ location: this.restOfLine(tag), message: HELM_TEMPLATE, reason: 'template' });
    this.isTemplate ||= tag !== undefined;
  }

  private lineEnd(document: YamlDocument, offset: number): number {
    return this.file.text.lineStart(this.file.text.positionAt(document.start + offset).line + 1) - 1 - document.start;
  }

  private addIgnored(valueEnd: number, documentEnd: number): void {
    const at = this.file.text.slice(valueEnd, documentEnd).search(CONTENT);
    if (at >= 0) this.ignored.push(this.restOfLine(valueEnd + at));
  }

  private addProblem(offset: number, message: string): void {
    this.problems.push({ location: this.restOfLine(offset), message });
  }

  private restOfLine(offset: number): Location {
    const { text } = this.file;
    const start = text.positionAt(offset);
    const end = text.positionAt(text.offsetAt({ line: start.line, character: start.character + MAX_HEADLINE_LENGTH }));
    return { file: this.name, range: { start, end } };
  }
}

/** `name` is the file that locations will name. */
export function manifestOf(name: string, file: YamlFile): Manifest {
  const builder = new ManifestBuilder(name, file);
  for (const document of file.documents) builder.add(document);
  const { objects, problems, ignored, isKubernetes, isTemplate } = builder;
  return { objects, problems, ignored, isKubernetes, isTemplate };
}
