import type { CheckDetails } from '../../index';
import { findingJson } from '../findings';
import { displayPath } from '../terminal';

const displayed = <Item extends { file: string }>(item: Item): Item => ({ ...item, file: displayPath(item.file) });

export function detailsJson({ objects, releases, base, findings }: CheckDetails): object {
  return {
    objects: objects.map((object) => ({
      ...displayed(object),
      builtFrom: object.builtFrom && displayPath(object.builtFrom),
    })),
    releases: releases.map((release) => ({ ...release, chart: displayPath(release.chart) })),
    base: base && { ...base, removed: base.removed.map(displayed), problems: base.problems.map(displayed) },
    diagnostics: findings.map(findingJson),
  };
}
