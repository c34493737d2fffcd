/** The fixes that are recorded for a CRD reach its source and the copies of that, and no other release of the same name. */
import { dirname, resolve } from 'node:path';
import { getMapping } from '../../core/model/access';
import { identityOf, isCrd } from '../../core/model/identity';
import { schemasOf, subschemasOf } from '../../core/model/schema';
import type { Mapping } from '../../core/model/value';
import { applyFixes } from '../../fixes/apply';
import { descriptionOf, splitPointer } from '../../fixes/description';
import { jsonBytesTarget } from '../../fixes/fit/target';
import { FIX_SETTING, type FixSettings } from '../../fixes/settings';
import { FileCache } from '../../host/files';
import { isChartTemplate } from '../../sources/helm/locate';
import { structureOf } from '../copies/group';
import type { Project, ProjectCache } from '../project';
import { sourceOf } from './source';

const CRDS: ProjectCache<FileCache<Map<string, Mapping>>> = {
  lifetime: 'disk',
  create: (project) =>
    new FileCache(project.files, (file) => {
      const values = sourceOf(project, file, project.files.yaml(file)).manifest.objects.map(({ value }) => value);
      return new Map(values.filter(isCrd).map((value) => [identityOf(value).name, value]));
    }),
};

/** Whether each description of one is that of the other, or what a fix may have left of it. */
function haveSameText(a: Mapping, b: Mapping): boolean {
  if (a === b) return true;
  const [one = '', other = ''] = [a, b].map((schema) =>
    splitPointer(descriptionOf(schema)).body.replace(/\s+|\.\.\.$/g, ''),
  );
  return (
    (one.startsWith(other) || other.startsWith(one)) &&
    subschemasOf(a).every(({ path, schema }) => haveSameText(schema, getMapping(b, ...path) ?? schema))
  );
}

export interface Written {
  readonly file: string;
  readonly value: Mapping;
}

/** One may have had the fixes already, and the other not. In a chart, tags may stand in the text. */
export function areCopies(a: Written, b: Written, { schemaless, shareVersions }: FixSettings): boolean {
  const plan = { settings: { schemaless, shareVersions }, aim: jsonBytesTarget(Infinity) };
  const [one, other] = [applyFixes(a.value, plan).value, applyFixes(b.value, plan).value];
  if (structureOf(one) !== structureOf(other)) return false;
  return (
    schemasOf(one).every(({ path, schema }) => haveSameText(schema, getMapping(other, ...path) ?? schema)) ||
    [a, b].some(({ file }) => isChartTemplate(file))
  );
}

/** Undefined where the settings name none, or it is no longer there. */
export function recordedSource(project: Project, { file, value }: Written): Written | undefined {
  const source = isCrd(value) ? project.setting(FIX_SETTING, file, value)?.source : undefined;
  if (source === undefined) return undefined;
  const path = resolve(dirname(project.configs.configFor(file).file ?? file), source);
  const found = path === file ? value : project.cached(CRDS).get(path)?.get(identityOf(value).name);
  return found && { file: path, value: found };
}

/** Undefined where there are none, or they are for another release of this CRD. */
export function recordedFixes(project: Project, file: string, value: Mapping): FixSettings | undefined {
  const settings = project.setting(FIX_SETTING, file, value);
  const source = settings && recordedSource(project, { file, value });
  return !source || source.file === file || areCopies(source, { file, value }, settings) ? settings : undefined;
}
