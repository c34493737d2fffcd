/** Bounds as markers on Go types. */
import { basename } from 'node:path';
import { groupBy } from '../../core/model/group-by';
import type { SourceObject } from '../../core/model/source';
import { Declined } from '../../fixes/outcome';
import { addMarkers, isEditable } from '../../sources/go/model/edits/declaration';
import { isOnType, type MarkerSite, markerSitesAt } from '../../sources/go/model/marker-sites';
import { isGoObject } from '../../sources/go/model/object';
import { fieldsAlong } from '../../sources/go/model/placements';
import type { FileChange } from '../../workspace/fix/offer';
import type { Project } from '../../workspace/project';
import { fieldName } from '../wording';
import { fullPathOf, type Locator, type Place } from './model';
import type { NewBound } from './plan';

const MARKERS = {
  maxItems: { name: 'MaxItems', type: 'array' },
  maxLength: { name: 'MaxLength', type: 'string' },
  maxProperties: { name: 'MaxProperties', type: 'object' },
} as const;

function canTakeMarker(site: MarkerSite): boolean {
  const { owner, declared } = site;
  return (
    !owner.package.isFetched && (isOnType(site) ? !owner.file.problem : isEditable({ owner, declaration: declared }))
  );
}

export class Markers {
  private readonly sites = new Map<string, MarkerSite>();

  constructor(private readonly objects: readonly SourceObject[]) {}

  readonly locate: Locator = (place) => {
    const crd = this.objects.filter(isGoObject).find(({ value }) => value === place.crd)?.crd;
    const sites = crd ? markerSitesAt(crd, fullPathOf(place)) : [];
    const site = sites.find((each) => each.seenType === MARKERS[place.keyword].type && canTakeMarker(each));
    if (!site) {
      const around = crd ? fieldsAlong(crd, fullPathOf(place)).fields.slice(-1) : [];
      return { obstacle: obstacleAt(place, [...sites, ...around]) };
    }
    const { owner, declared, onItems } = site;
    const key = `${owner.file.path} ${owner.base + declared.start} ${onItems}`;
    this.sites.set(key, site);
    return { key };
  };

  changesFor({ files }: Project, bounds: readonly NewBound[]): FileChange[] {
    const markers = bounds.flatMap(({ key, keyword, value }) => {
      const site = this.sites.get(key);
      const marker = `kubebuilder:validation:${site?.onItems ? 'items:' : ''}${MARKERS[keyword].name}=${value}`;
      return site ? { ...site, marker } : [];
    });
    return [...groupBy(markers, ({ owner }) => owner.file)].map(([{ path, text }, inFile]) => {
      if (files.read(path) !== text) throw new Declined(`${basename(path)} has changed since it was measured.`);
      return { file: path, edits: addMarkers(inFile) };
    });
  }
}

function obstacleAt({ path, keyword }: Place, declarations: readonly Pick<MarkerSite, 'owner'>[]): string {
  const foreign = declarations.find(({ owner }) => owner.package.isFetched)?.owner;
  const need = `\`${fieldName(path)}\` needs a \`${keyword}\``;
  return foreign
    ? `${need}, but it is declared in ${foreign.package.importPath}.${foreign.declaration.name}, which is not your type`
    : `${need}, but controller-gen takes no marker there: ` +
        `give it a named type of your own, with a \`${MARKERS[keyword].name}\` marker`;
}
