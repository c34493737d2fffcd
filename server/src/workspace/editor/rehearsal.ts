/** Half of a first opening is the reader running before V8 has optimised it. A made-up CRD gets that done beforehand. */
import { duplicationOf } from '../../core/measure/duplicates';
import { heaviestFields } from '../../core/measure/fields';
import { leadingRepeatsOf } from '../../core/measure/repeats';
import { measure } from '../../core/measure/sizes';
import { YamlFile } from '../../core/yaml/file';
import { manifestOf } from '../../core/yaml/objects';
import type { Task } from '../../host/task';
import type { Project } from '../project';

const DEPTH = 3;
const KEYSTROKES = 4;
const HEAD = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ferries.example.com # a comment
spec:
  group: example.com
  names: {kind: Ferry, plural: ferries}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
`;

const indented = (text: string, columns: number): string => text.replace(/^(?=.)/gm, ' '.repeat(columns));

/** In the styles that generators write. Some fields repeat, and the others have text of their own. */
function schemaText(depth: number, word: string): string {
  const text = `The ${word} of a ferry, as its harbour knows it. It stays the same`;
  const leaves = [
    `description: ${text}\n  on every route.\ntype: string\n`,
    `description: |-\n  ${text}\n\n  on "every" route.\nformat: int32\nminimum: 1\ntype: integer\n`,
    `description: '${text}: it''s\n  known.'\nenum:\n- "On"\n- Off-season\ntype: string\nx-kubernetes-int-or-string: true\n`,
    `default: {}\ndescription: "${text} \\n on\n  \\"every\\" route."\nitems:\n  type: string\npattern: ^(a|b)+$\ntype: array\n`,
  ];
  const fields =
    depth === 0
      ? leaves
      : ['crew', 'cargo', `${word}s`].map((inner) => schemaText(depth - 1, inner + (inner === 'crew' ? '' : word)));
  const properties = fields.map((field, index) => `field${index}:\n${indented(field, 2)}`).join('');
  return `description: ${text}.\nproperties:\n${indented(properties, 2)}required:\n- field0\ntype: object\n`;
}

export function rehearsedText(round: number): string {
  // V8 has other code for text beyond Latin-1.
  return HEAD + indented(schemaText(DEPTH, `deck${round}${round % 4 === 3 ? '’' : ''}`), 8);
}

function work(file: YamlFile): void {
  for (const { value, origin } of manifestOf('rehearsal', file).objects) {
    measure(value);
    duplicationOf(value);
    for (const { path } of [...heaviestFields(value), ...leadingRepeatsOf(value).flatMap(({ copies }) => copies)])
      origin.locate(path);
  }
}

/** One round takes a few milliseconds, and touches neither the disk nor the project. */
export async function rehearse(_: Project, { round }: { readonly round: number }, task: Task): Promise<void> {
  const text = rehearsedText(round);
  let file = await task.run(YamlFile.readInSteps(text));
  for (let keystroke = 1; keystroke <= KEYSTROKES; keystroke++) {
    work(file);
    await task.pause();
    const at = file.text.toString().indexOf('harbour', (text.length * keystroke) / (KEYSTROKES + 1));
    file = file.edit({ start: at, end: at, text: 'x' });
  }
}
