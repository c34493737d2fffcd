/** What a scalar means to kubectl: YAML 1.1 as go-yaml has it, then a trip through JSON. */
import { NULL, booleanValue, numberValue, stringValue } from '../model/build';
import type { Value } from '../model/value';

/** A `bigint` is an integer, a `number` a float. */
export type Resolved = null | boolean | bigint | number | string;

function spellings(meaning: Resolved, ...words: string[]): [string, Resolved][] {
  return words
    .flatMap((word) => [word, word.toUpperCase(), word.replace(/[a-z]/, (letter) => letter.toUpperCase())])
    .map((word) => [word, meaning]);
}

const WORDS = new Map<string, Resolved>([
  ...spellings(true, 'y', 'yes', 'true', 'on'),
  ...spellings(false, 'n', 'no', 'false', 'off'),
  ...spellings(null, '', '~', 'null'),
  ...spellings(Infinity, '.inf', '+.inf'),
  ...spellings(-Infinity, '-.inf'),
  ['.nan', NaN],
  ['.NaN', NaN],
  ['.NAN', NaN],
]);

const INT64_LIMIT = 2n ** 63n;
const SHORT_DECIMAL = /^[1-9]\d{0,14}$/;
const INTEGER = /^([+-]?)(0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO]?[0-7]+|0|[1-9]\d*)$/;
const SIGN_AFTER_BINARY_PREFIX = /^0b([+-])([01]+)$/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const FRACTION = /^\.\d+(?:_\d+)*(?:[eE][-+]?\d+(?:_\d+)*)?$/;
const DATE = /^\d{4}-\d\d?-\d\d?(?:[Tt ].*)?$/;

export function fitsInt64(integer: bigint): boolean {
  return integer >= -INT64_LIMIT && integer < INT64_LIMIT;
}

function parseInteger(written: string): bigint | undefined {
  const [, sign, digits] = INTEGER.exec(written.replace(SIGN_AFTER_BINARY_PREFIX, '$10b$2')) ?? [];
  if (digits === undefined || digits.replace(/^0[xob]?0*/i, '').length > 64) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const integer = sign === '-' ? -size : size;
  return fitsInt64(integer) || (sign === '' && size < 2n * INT64_LIMIT) ? integer : undefined;
}

export function resolvePlain(text: string): Resolved {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  const first = text.charCodeAt(0);
  if (first > 0x39 || !/^[-+.\d]/.test(text)) return text;
  if (SHORT_DECIMAL.test(text)) return BigInt(Number(text));
  const bare = text.replaceAll('_', '');
  const integer = parseInteger(bare);
  if (integer !== undefined) return integer;
  const isFloat = text.startsWith('.') ? FRACTION.test(text) : FLOAT.test(bare);
  return isFloat && Number.isFinite(Number(bare)) ? Number(bare) : text;
}

function decodeBase64(text: string): string | undefined {
  const joined = text.replace(/[\r\n]/g, '');
  if (joined.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(joined)) return undefined;
  return decodeUtf8ByteWise(Buffer.from(joined, 'base64'));
}

/** Go's JSON encoder replaces each byte of a broken sequence, where `TextDecoder` replaces the sequence. */
function decodeUtf8ByteWise(bytes: Buffer): string {
  let text = '';
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes.readUInt8(at);
    const width = lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    const character = bytes.toString('utf8', at, at + width);
    const isWhole = Buffer.from(character).equals(bytes.subarray(at, at + width));
    text += isWhole ? character : '\ufffd';
    at += isWhole ? width : 1;
  }
  return text;
}

/** Undefined where the text cannot be what its tag says. Unknown tags leave text. */
export function resolveTagged(text: string, tag: string): Resolved | undefined {
  const resolved = resolvePlain(text);
  switch (tag) {
    case '!!binary':
      return decodeBase64(text);
    case '!!null':
      return resolved === null ? null : undefined;
    case '!!bool':
      return typeof resolved === 'boolean' ? resolved : undefined;
    case '!!int':
      return typeof resolved === 'bigint' ? resolved : undefined;
    case '!!float':
      return typeof resolved === 'number' || (typeof resolved === 'bigint' && fitsInt64(resolved))
        ? Number(resolved)
        : undefined;
    case '!!timestamp':
      return DATE.test(text) ? text : undefined;
    default:
      return text;
  }
}

/** Undefined for infinity and NaN, which JSON lacks. */
export function toValue(resolved: Resolved): Value | undefined {
  if (typeof resolved === 'string') return stringValue(resolved);
  if (typeof resolved === 'boolean') return booleanValue(resolved);
  if (typeof resolved === 'bigint') return numberValue(fitsInt64(resolved) ? resolved : Number(resolved));
  if (resolved === null) return NULL;
  return Number.isFinite(resolved) ? numberValue(resolved === 0 ? 0 : resolved) : undefined;
}

/** The shortest text that is read back as the same 32-bit float, in the form of Go's `%g`. */
function formatFloat32(float: number): string {
  const single = Math.fround(float);
  if (!Number.isFinite(single)) return Number.isNaN(single) ? '.nan' : single > 0 ? '.inf' : '-.inf';
  if (single === 0) return Object.is(single, -0) ? '-0' : '0';
  let digits = 0;
  while (Math.fround(Number(single.toExponential(digits))) !== single) digits++;
  const scientific = single.toExponential(digits);
  const exponent = Number(scientific.split('e')[1]);
  return exponent < -4 || exponent >= 6 ? scientific.replace(/e([+-])(\d)$/, 'e$10$2') : String(Number(scientific));
}

/** Undefined for what kubectl does not take as a key. */
export function toKey(resolved: Resolved): string | undefined {
  if (typeof resolved === 'number') return formatFloat32(resolved);
  if (resolved === null || (typeof resolved === 'bigint' && !fitsInt64(resolved))) return undefined;
  return String(resolved);
}
