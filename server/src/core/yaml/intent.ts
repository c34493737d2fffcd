/**
 * Whether a document is meant as a manifest. kubectl refuses most YAML of a repository, and that is only news where
 * the author meant it for kubectl.
 */
import leven from 'leven';
import { child, get, getEntries, getItems, getMapping, getString } from '../model/access';
import { isBuiltInGroup } from '../model/api-groups';
import { identityOf, type Identity } from '../model/identity';
import type { Value } from '../model/value';

/** The core group also names kubeconfigs and other files that no cluster stores, and pods are often mere templates. */
const CORE_KINDS = new Set(
  `ConfigMap Endpoints LimitRange List Namespace Node PersistentVolume PersistentVolumeClaim PodTemplate
  ReplicationController ResourceQuota Secret Service ServiceAccount`.split(/\s+/),
);
const HEAD_KEYS = ['apiVersion', 'kind', 'metadata'];
const MOST_SLIPS = 2;

export function hasType(value: Value): boolean {
  return Boolean(getString(value, 'apiVersion')) && Boolean(getString(value, 'kind'));
}

export function isList(value: Value): boolean {
  const items = get(value, 'items');
  return items?.kind === 'sequence' || (items?.kind === 'null' && Boolean(getString(value, 'kind')?.endsWith('List')));
}

export function hasName(value: Value): boolean {
  return Boolean(getString(value, 'metadata', 'name') || getString(value, 'metadata', 'generateName'));
}

function isKustomization(value: Value): boolean {
  const apiVersion = getString(value, 'apiVersion');
  return apiVersion ? apiVersion.startsWith('kustomize.config.k8s.io/') : getString(value, 'kind') === 'Kustomization';
}

/** Kubeconfigs, kustomizations and other tools' settings have a kind too, but never reach a cluster. */
export function isForCluster(value: Value): boolean {
  return hasType(value) && (isList(value) || get(value, 'metadata') !== undefined) && !isKustomization(value);
}

/** The key of `holder` that is `wanted`, or a slip of the pen for it. */
export function keyLike(holder: Value | undefined, wanted: string): string | undefined {
  if (child(holder, wanted)) return wanted;
  const lower = wanted.toLowerCase();
  return getMapping(holder)?.keys.find((key) => {
    const written = key.trim().toLowerCase();
    if (written.length >= 4 && lower.startsWith(written)) return true;
    return Math.abs(written.length - lower.length) <= MOST_SLIPS && leven(written, lower) <= MOST_SLIPS;
  });
}

function valueLike(holder: Value | undefined, wanted: string): Value | undefined {
  const key = keyLike(holder, wanted);
  return key === undefined ? undefined : child(holder, key);
}

function isStoredKind({ apiVersion, group, kind }: Omit<Identity, 'name'>): boolean {
  if (group === '') return apiVersion === 'v1' && CORE_KINDS.has(kind);
  return isBuiltInGroup(group) && !kind.endsWith('Review');
}

/** Patches and test assertions name a kind too, and say only some of what it has. */
function isWhole(value: Value): boolean {
  const body = getEntries(value).filter(([key]) => !HEAD_KEYS.includes(key));
  return body.length > 0 && !body.some(([key]) => key === 'status' || key === '$patch');
}

/**
 * For a document that has a type and no name. Other tools' settings look just like a custom resource without one, so
 * there it takes a sign: the name in the wrong place, or named objects in the same file.
 */
export function lacksItsName(value: Value, isAmongObjects: () => boolean): boolean {
  if (isKustomization(value)) return false;
  const metadata = valueLike(value, 'metadata');
  const isMisplaced = metadata?.kind === 'null' ? valueLike(value, 'name') : valueLike(metadata, 'name');
  if (isMisplaced) return true;
  if (!isWhole(value)) return false;
  return isStoredKind(identityOf(value)) || (child(value, 'spec') !== undefined && isAmongObjects());
}

function holdsObjects(items: readonly Value[]): boolean {
  return items.some((item) => isForCluster(item) && hasName(item));
}

/** For a document that lacks a type, or is no mapping at all. */
export function lacksItsType(value: Value): boolean {
  if (value.kind === 'sequence') return holdsObjects(value.values);
  if (holdsObjects(getItems(value, 'items'))) return true;
  const hasSomeType = ['apiVersion', 'kind'].some((key) => getString(valueLike(value, key)));
  return hasSomeType && getString(value, 'metadata', 'name') !== undefined && !isKustomization(value);
}

const API_VERSION = /\bapiVersion["']?[ \t]*:[^\S\r\n]*["']?(?:(?:([\w.-]+)\/)?(v\d\w*)|\{[{%]|[$<@%#])/i;
const KIND = /\bkind["']?[ \t]*:[^\S\r\n]*["']?(\w*)/;
const FIRST_KEY = /^([ \t]*)(?:- +)?["']?[\w.$-]+["']?[ \t]*:/m;
const STARTS_AS_JSON = /^(?:\s|\/\/.*)*(?:\[\s*)?\{\s*(?:\/\/.*\s*)*["']?\w+["']?\s*:/;
const SNIFFED_LENGTH = 4096;

/** Settings, playbooks and values files may hold whole objects, but further in. */
function namesTypeAtTop(text: string): boolean {
  if (STARTS_AS_JSON.test(text.slice(0, SNIFFED_LENGTH))) return true;
  const margin = FIRST_KEY.exec(text)?.[1]?.length ?? 0;
  return new RegExp(`^(?:[ \\t]{0,${margin + 1}}|- )["']?(?:apiVersion|kind)["']?[ \\t]*:`, 'm').test(text);
}

/** For text that gives no value, or one that leaves most of it out. */
export function looksLikeManifest(document: string): boolean {
  const head = document.slice(0, SNIFFED_LENGTH);
  // UTF-16 without a byte order mark has a NUL beside each letter.
  const text = head.includes('\0') ? head.replaceAll('\0', '') : document;
  const [written, group, version] = API_VERSION.exec(text) ?? [];
  const kind = KIND.exec(text)?.[1];
  if (!written || kind === undefined || group === 'kustomize.config.k8s.io') return false;
  // A fault in the kind itself leaves nothing to tell another tool's file by.
  const isBuiltIn = kind === '' || isStoredKind({ apiVersion: version ?? '', group: group ?? '', kind });
  return (isBuiltIn || /\b(?:metadata|items)["']?[ \t]*:/.test(text)) && namesTypeAtTop(text);
}

/** A quick look, which spares reading most other files. */
export function mayHoldManifest(text: string): boolean {
  return (
    text.includes('apiVersion') || (text.includes('metadata') && /\bkind\b/i.test(text)) || text.includes('k\0i\0n\0d')
  );
}
