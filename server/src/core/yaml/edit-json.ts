/**
 * An edit of a document that kubectl tries as JSON, and failing that as YAML. Most JSON gives the same tree either way,
 * so one reading can go on from the other.
 */
import { combine, type Change } from '../text/edit';
import { documentOf, type Outdated, type YamlDocument } from './document';
import { reread, type DocumentText } from './reread';
import { Refusal } from './syntax';

/** `text` runs to the end of the file. Undefined where only a whole reading will do. */
export function editWhatWasJson(
  old: YamlDocument,
  last: Outdated,
  edit: Change,
  text: DocumentText,
): YamlDocument | undefined {
  const lastJson = last.tree.isJson
    ? last
    : old.lastJson && { ...old.lastJson, change: combine(old.lastJson.change, edit) };
  const json = lastJson && reread(lastJson.tree, lastJson.change, text);
  if (!json) return undefined;
  if (!(json instanceof Refusal)) return documentOf({ start: 0, end: json.root.length }, json);
  const rootEnd = lastJson.tree.root.length + lastJson.change.newEnd - lastJson.change.oldEnd;
  // YAML takes no tab on the lines after the value.
  if (lastJson.tree.differsFromYaml || /[^ \r\n]/.test(text.slice(rootEnd, text.length))) return undefined;
  const yaml = reread({ ...last.tree, isJson: false }, last.change, text);
  return yaml && { ...documentOf({ start: 0, end: text.length }, yaml, last), lastJson };
}

/** For a document that has not been JSON so far. Undefined where it may be now. */
export function editWhatWasYaml(last: Outdated, start: number, text: DocumentText): YamlDocument | undefined {
  const { tree, change } = last;
  const yaml = tree.jsonFault === undefined ? undefined : reread(tree, change, text);
  const span = { start, end: start + text.length };
  if (!yaml) return undefined;
  if (!(yaml instanceof Refusal) && yaml.jsonFault !== undefined) return documentOf(span, yaml);
  // The brackets on the way to the change are JSON's too, or else it has failed before them.
  const json = reread({ ...tree, isJson: true }, change, text);
  const jsonFault = json instanceof Refusal ? json.offset : json?.jsonFault;
  if (jsonFault === undefined) return undefined;
  return documentOf(span, yaml instanceof Refusal ? yaml : { ...yaml, jsonFault }, last);
}
