import type * as z from 'zod/mini';
import { get } from '../core/model/access';
import { formatPath, type Path } from '../core/model/path';
import { toPlain } from '../core/model/plain';
import type { Value } from '../core/model/value';
import type { Location } from '../core/text/location';
import { YamlFile } from '../core/yaml/file';
import { headOf, rootOf, trace } from '../core/yaml/navigate';
import type { Config, ConfigSchema } from './schema';

export const CONFIG_FILE = '.kubefit.yaml';
const MAX_CONFIG_BYTES = 8 * 1024 * 1024;

export class ConfigError extends Error {
  constructor(
    readonly location: Location,
    message: string,
  ) {
    super(message);
  }
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: 'a mapping',
  record: 'a mapping',
  array: 'a list',
  string: 'text',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

/** For the problems that the schema gives no words of its own. */
function wording(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  return issue.code === 'invalid_type'
    ? `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`
    : 'has a value that is not allowed';
}

function explain(issue: z.core.$ZodIssue, root: Value): { path: Path; message: string } {
  const path = issue.path as Path;
  if (issue.code === 'unrecognized_keys')
    return { path: [...path, issue.keys[0]!], message: `Unknown key "${formatPath([...path, issue.keys[0]!])}".` };
  const subject = path.length > 0 ? `"${formatPath(path)}"` : 'The file';
  return { path, message: get(root, ...path) ? `${subject} ${issue.message}.` : `${subject} is missing.` };
}

/** Throws a `ConfigError`. */
export function readConfig(name: string, text: string, schema: ConfigSchema): Config {
  const file = YamlFile.read(text);
  const fail = (start: number, end: number, message: string): never => {
    throw new ConfigError({ file: name, range: file.text.rangeOf({ start, end }) }, message);
  };
  const [document, second] = file.documents.filter(({ tree }) => tree?.root.value.kind !== 'null');
  if (!document) return {};
  const { start, tree, refusal } = document;
  if (!tree) return fail(start + refusal!.offset, start + refusal!.offset, refusal!.message);
  if (second) return fail(second.start, second.start, 'The settings must be one YAML document.');
  if (tree.root.value.bytes > MAX_CONFIG_BYTES)
    return fail(start, start, 'The settings are larger than kubefit reads.');
  const parsed = schema.safeParse(toPlain(tree.root.value), { error: wording });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const { path, message } = explain(
    issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!,
    tree.root.value,
  );
  const head = headOf(trace(rootOf(tree), path).reached);
  return fail(start + head.start, start + head.end, message);
}
