/** Text from the user's files must stay text wherever it is shown. */

// eslint-disable-next-line no-control-regex -- these are the characters that could drive a terminal or reorder a line
const INVISIBLE = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** One line, without control characters. */
export function escapeTerminal(text: string): string {
  return text.replace(INVISIBLE, (character) => '\\u' + character.charCodeAt(0).toString(16).padStart(4, '0'));
}

/** Safe in a paragraph and in a table cell. */
export function escapeMarkdown(text: string): string {
  return escapeTerminal(text).replace(/[\\`*_{}[\]()<>#|~!&@$]|:(?=\/\/)|(?<=www)\./g, '\\$&');
}

/** So that it can be pasted into a shell, and stays one word there. */
export function shellWord(word: string): string {
  return /^[\w./:=,@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
