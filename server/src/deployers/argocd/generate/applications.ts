/** The Applications that an ApplicationSet makes, where its generators need only the files. */
import { child, get, getEntries, getItems, getMapping, getString, withFields } from '../../../core/model/access';
import { EMPTY_MAPPING, mapping, record, stringValue } from '../../../core/model/build';
import { identityOf } from '../../../core/model/identity';
import { fromPlain } from '../../../core/model/plain';
import type { Mapping, Value } from '../../../core/model/value';
import { formatCount } from '../../../core/text/format';
import { YamlError, readValues } from '../../../core/yaml/values';
import { NotForecast, attempt, isSet } from '../source';
import { fill, fillText, normalized } from './template';

const MAX_APPLICATIONS = 20_000;
const UID = '00000000-0000-0000-0000-000000000000';

/** The folders of a repository that a pattern such as `apps/*` matches. Throws `NotForecast`. */
export type FolderFinder = (repoUrl: string, pattern: string) => readonly string[];

export interface Generated {
  readonly applications: readonly Mapping[];
  /** One for each generator that could not be run. */
  readonly reasons: readonly string[];
}

/** Mappings are merged key by key; anything else in `over` wins. */
function merged(base: Value | undefined, over: Value | undefined): Value | undefined {
  if (base?.kind !== 'mapping' || over?.kind !== 'mapping') return over ?? base;
  return mapping([
    ...getEntries(base),
    ...getEntries(over).map(([key, value]) => [key, merged(child(base, key), value)] as const),
  ]);
}

function parsed(text: string, field: string): Value | undefined {
  try {
    return readValues(text)[0];
  } catch (error) {
    throw error instanceof YamlError ? new NotForecast(`its ${field} is not YAML`) : error;
  }
}

/** `a.b` and `a[0]`, as templates that are not Go's name them. */
function flattened(value: Value, name = ''): [string, Value][] {
  if (value.kind === 'mapping')
    return getEntries(value).flatMap(([key, item]) => flattened(item, name === '' ? key : `${name}.${key}`));
  return [[name, value]];
}

class Generators {
  private readonly isGo: boolean;

  constructor(
    private readonly set: Mapping,
    private readonly findFolders: FolderFinder,
  ) {
    this.isGo = isSet(set, 'spec', 'goTemplate');
  }

  applicationsOf(generator: Value): Mapping[] {
    const override = getEntries(generator)
      .map(([, body]) => getMapping(body, 'template'))
      .find(Boolean);
    const template = merged(get(this.set, 'spec', 'template'), override) ?? EMPTY_MAPPING;
    const patch = getString(this.set, 'spec', 'templatePatch');
    return this.parametersOf(generator).map((parameters) => {
      const filled = fill(template, parameters, this.isGo);
      return this.asApplication(
        patch ? merged(filled, parsed(fillText(patch, parameters, this.isGo), 'templatePatch')) : filled,
      );
    });
  }

  private asApplication(filled: Value | undefined): Mapping {
    const { apiVersion, kind, name, namespace } = identityOf(this.set);
    const keepsResources = isSet(this.set, 'spec', 'syncPolicy', 'preserveResourcesOnDeletion');
    const metadata = withFields(getMapping(filled, 'metadata'), {
      namespace: namespace === undefined ? undefined : stringValue(namespace),
      finalizers:
        get(filled, 'metadata', 'finalizers') ??
        (keepsResources ? undefined : fromPlain(['resources-finalizer.argocd.argoproj.io'])),
      ownerReferences: fromPlain([{ apiVersion, kind, name, uid: UID, controller: true, blockOwnerDeletion: true }]),
    });
    return record({
      apiVersion: stringValue(apiVersion),
      kind: stringValue('Application'),
      metadata,
      spec: get(filled, 'spec'),
    });
  }

  private parametersOf(generator: Value): Mapping[] {
    if (get(generator, 'selector')) throw new NotForecast('kubefit does not evaluate the selector of a generator');
    const [type = 'empty', body = EMPTY_MAPPING] = getEntries(generator)[0] ?? [];
    if (type === 'list') return this.list(body);
    if (type === 'matrix') return this.matrix(getItems(body, 'generators'));
    if (type === 'git' && getItems(body, 'directories').length > 0) return this.directories(body);
    throw new NotForecast(
      `it has a ${type === 'git' ? 'git files' : type} generator, and kubefit runs only list, git directories and a matrix of those`,
    );
  }

  private list(list: Value): Mapping[] {
    const elements = [
      ...getItems(list, 'elements'),
      ...getItems(parsed(getString(list, 'elementsYaml') ?? '', 'elementsYaml')),
    ];
    return elements
      .flatMap((element) => getMapping(element) ?? [])
      .map((element) => (this.isGo ? element : mapping(flattened(element))));
  }

  private directories(git: Value): Mapping[] {
    const matching = (isExclusion: boolean): string[] =>
      getItems(git, 'directories').flatMap((entry) =>
        isSet(entry, 'exclude') === isExclusion
          ? this.findFolders(getString(git, 'repoURL') ?? '', getString(entry, 'path') ?? '')
          : [],
      );
    const included = new Set(matching(false));
    if (included.size === 0) throw new NotForecast('no folder in the workspace matches its git generator');
    for (const path of matching(true)) included.delete(path);
    return [...included].map((path) => {
      const parameters = this.pathParameters(path, getString(git, 'pathParamPrefix'));
      const values = record({ values: fill(getMapping(git, 'values') ?? EMPTY_MAPPING, parameters, this.isGo) });
      return mapping([...getEntries(parameters), ...(this.isGo ? getEntries(values) : flattened(values))]);
    });
  }

  private pathParameters(path: string, prefix: string | undefined): Mapping {
    const segments = path.split('/');
    const names = { basename: segments.at(-1)!, basenameNormalized: normalized(segments.at(-1)!) };
    if (this.isGo) {
      const parameters = record({ path: fromPlain({ path, segments, ...names }) });
      return prefix ? record({ [prefix]: parameters }) : parameters;
    }
    const key = prefix ? `${prefix}.path` : 'path';
    return mapping([
      [key, stringValue(path)],
      ...flattened(fromPlain(names), key),
      ...segments.map((segment, index) => [`${key}[${index}]`, stringValue(segment)] as const),
    ]);
  }

  /** The second generator may use the parameters of the first. */
  private matrix([first, second]: readonly Value[]): Mapping[] {
    if (!first || !second) throw new NotForecast('its matrix generator does not have two generators');
    const rows = this.parametersOf(first);
    return rows.flatMap((row) => {
      const columns = this.parametersOf(fill(second, row, this.isGo));
      if (rows.length * columns.length > MAX_APPLICATIONS)
        throw new NotForecast(`its matrix makes more than ${formatCount(MAX_APPLICATIONS)} Applications`);
      return columns.map((column) => merged(column, row) as Mapping);
    });
  }
}

export function generateApplications(set: Mapping, findFolders: FolderFinder): Generated {
  const generators = new Generators(set, findFolders);
  const results = getItems(set, 'spec', 'generators').map((generator) =>
    attempt(() => generators.applicationsOf(generator)),
  );
  return {
    applications: results.flatMap((result) => (result instanceof NotForecast ? [] : result)),
    reasons:
      results.length === 0
        ? ['it has no generators']
        : results.flatMap((result) => (result instanceof NotForecast ? [result.message] : [])),
  };
}
