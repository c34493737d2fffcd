/** The light bulb's fixes for the object under the cursor. */
import type { FixSettings } from '../../../fixes/settings';
import { MIN_SHARED_BYTES, extract } from '../../../fixes/extract';
import { bytesSavedBy } from '../../../fixes/file';
import {
  embeddedOffer,
  fitOffer,
  hasRepeats,
  offersAt,
  offersForHeaviest,
  shareVersionsOffer,
  stripOffer,
  type Offer,
} from '../../../fixes/offers';
import type { Report } from '../../../rules/judge';
import { formatBytes } from '../../../core/text/format';
import type { Range } from '../../../core/text/location';
import { pathAt } from '../../../core/yaml/navigate';
import type { ManifestObject } from '../../../core/yaml/objects';
import { RewriteError } from '../../../core/yaml/write/rewrite';
import { canHoldAnchors } from '../../../core/yaml/write/share';
import { SCHEMA_REF } from '../../../rules/schema-ref';
import { aimOf, isFromControllerGen, recordedFixes } from '../fix-objects';
import { sourceOf, type Source } from '../source';
import { isManifestObject } from '../../../sources/manifests/read';
import type { Action, Snapshot } from '../../editor/hooks';
import { isSameObject, resolveFix, resolveFixAll } from './resolve';

const SIZE_CODES = [
  'annotation-too-long',
  'request-too-large',
  'storage-too-large',
  'never-established',
  'data-too-large',
  'over-budget',
  'near-limit',
];
/** Up to this length a document is quickly gone through, and the title of Extract can give its saving. */
const QUICK_LENGTH = 30_000;
const HEADER_LENGTH = 2000;

interface Subject {
  readonly snapshot: Snapshot;
  readonly source: Source;
  readonly report: Report;
  /** As written: the report's may have what a deploying tool adds. */
  readonly object: ManifestObject;
}

function isGenerated({ snapshot: { project, file, text }, object }: Subject): boolean {
  const saysSo = /^\s*#.*\b(?:generated|do not edit)\b/im.test(text.slice(0, HEADER_LENGTH));
  return saysSo || isFromControllerGen(file, object.value) || recordedFixes(project, file, object.value) !== undefined;
}

/** The next build overwrites a generated file, and a fit needs its record, so those come with a twin that records the fix. */
function actionsOf(
  subject: Subject,
  offers: readonly Offer[],
  codes: readonly string[],
  otherwise: Action['kind'] = 'refactor.rewrite',
): Action[] {
  const { snapshot, object, report } = subject;
  const kind = report.findings.some(({ code, severity }) => codes.includes(code.name) && severity !== 'hint')
    ? 'quickfix'
    : otherwise;
  const action = (title: string, settings: FixSettings, records: boolean): Action => ({
    title,
    kind,
    codes,
    resolve: () => resolveFix(snapshot, object, settings, records),
  });
  return offers.flatMap(({ title, settings }) => {
    const lasts = settings.fit ?? (isGenerated(subject) && !settings.inline);
    return [
      action(title, settings, false),
      ...(lasts
        ? [
            action(
              title.replace(/ \((?=saves|to at|shrinks|the API)/, ' and record it in .kubefit.yaml ('),
              settings,
              true,
            ),
          ]
        : []),
    ];
  });
}

function extractOffer({ source: { yaml, masked }, object: { document, value } }: Subject): Offer[] {
  if (!canHoldAnchors(document) || !hasRepeats(value)) return [];
  const offer = (effect: string): Offer[] => [
    {
      title: `Extract shared definitions as YAML anchors (shrinks the file ${effect}, not what the cluster stores)`,
      settings: { extract: true },
    },
  ];
  if (document.end - document.start > QUICK_LENGTH) return offer(`by its repeats of ${MIN_SHARED_BYTES} bytes or more`);
  try {
    const saved = bytesSavedBy(yaml, extract(yaml, document, { keepOut: masked?.keepOut }));
    return saved > 0 ? offer(`by ${formatBytes(saved)}`) : [];
  } catch (error) {
    if (error instanceof RewriteError) return [];
    throw error;
  }
}

function textActions(subject: Subject): Action[] {
  const { report, object, source } = subject;
  const extracting = actionsOf(subject, extractOffer(subject), ['duplicate-subtree'], 'refactor.extract');
  if (source.masked) return extracting;
  const resolving = {
    title: 'Replace $ref and definitions with YAML anchors (the API server then takes it; nothing is lost)',
    settings: { resolveRefs: true },
  };
  const inlining = {
    title: 'Inline the YAML aliases (the file grows; what the cluster stores does not change)',
    settings: { inline: true },
  };
  return [
    ...actionsOf(subject, report.findings.some(({ code }) => code === SCHEMA_REF) ? [resolving] : [], ['schema-ref']),
    ...actionsOf(subject, shareVersionsOffer(object.value), [
      'versions-nearly-identical',
      'storage-too-large',
      'never-established',
    ]),
    ...extracting,
    ...actionsOf(subject, object.document.tree?.hasAliases ? [inlining] : [], [], 'refactor.inline'),
  ];
}

function objectActions(subject: Subject, range: Range): Action[] {
  const { snapshot, report, object } = subject;
  const { project, file, text } = snapshot;
  const isTight = report.findings.some(({ code }) => SIZE_CODES.includes(code.name));
  const here = offersAt(
    object.value,
    pathAt(object.placed, text.offsetAt({ line: range.start.line, character: Infinity }) - object.document.start).path,
  );
  const fitting = isTight ? fitOffer(object.value, aimOf(project, file, object)) : [];
  const others = isTight
    ? [...embeddedOffer(object.value), ...(here.length === 0 ? offersForHeaviest(object.value) : [])]
    : [];
  const recorded: Action[] =
    isTight && recordedFixes(project, file, object.value)
      ? [
          {
            title: 'Apply the fixes recorded in .kubefit.yaml',
            kind: 'quickfix',
            codes: SIZE_CODES,
            isPreferred: true,
            resolve: () => resolveFix(snapshot, object, undefined, false),
          },
        ]
      : [];
  return [
    ...recorded,
    ...actionsOf(subject, [...here, ...fitting, ...stripOffer(object.value), ...others], SIZE_CODES),
    ...textActions(subject),
  ];
}

export function actionsAt(snapshot: Snapshot, range: Range, report: Report | undefined): Action[] {
  const { project, file } = snapshot;
  const source = sourceOf(project, file, project.files.yaml(file));
  if (source.manifest.problems.length > 0) return [];
  const fixAll: Action = {
    title: 'Apply the fixes recorded in .kubefit.yaml',
    kind: 'source.fixAll.kubefit',
    resolve: () => resolveFixAll(snapshot),
  };
  const reported = report?.object;
  const object =
    reported && isManifestObject(reported)
      ? source.manifest.objects.find((other) => isSameObject(other, reported))
      : undefined;
  return [...(report && object ? objectActions({ snapshot, source, report, object }, range) : []), fixAll];
}
