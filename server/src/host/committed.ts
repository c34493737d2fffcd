/** Whether git can give a file's text back. It uses only plumbing, which runs no filter or hook. */
import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import { groupBy } from '../core/model/group-by';
import { realPathOf } from './disk';
import { relativePosix } from './paths';
import { ProgramError, findProgram, runProgram, type Permissions } from './program';
import { gitTopOf } from './scope';

const TIMEOUT_SECONDS = 60;
const SHA1_LENGTH = 40;

interface Content {
  readonly path: string;
  readonly bytes: Buffer;
}

/** git may have turned its line ends into CRLF on checkout. */
function isBlob(id: string, bytes: Buffer): boolean {
  const idOf = (content: Buffer): string =>
    createHash(id.length === SHA1_LENGTH ? 'sha1' : 'sha256')
      .update(`blob ${content.length}\0`)
      .update(content)
      .digest('hex');
  return idOf(bytes) === id || idOf(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')) === id;
}

async function committedIn(top: string, files: readonly Content[], permissions: Permissions): Promise<Content[]> {
  const git = findProgram('git');
  const named = files.filter(({ path }) => !/[\r\n]/.test(realPathOf(path)));
  if (git === undefined) return [];
  const input = named.map(({ path }) => `HEAD:${relativePosix(top, realPathOf(path))}\n`).join('');
  const options = { permissions, cwd: top, input, timeoutSeconds: TIMEOUT_SECONDS };
  try {
    const ids = (await runProgram(git, ['cat-file', '--batch-check=%(objectname)'], options)).toString().split('\n');
    return named.filter(({ bytes }, index) => isBlob(ids[index] ?? '', bytes));
  } catch (error) {
    if (error instanceof ProgramError) return [];
    throw error;
  }
}

/** The paths of those whose bytes are what the last commit has there. In doubt, they are not. */
export async function committedAmong(files: readonly Content[], permissions: Permissions): Promise<Set<string>> {
  const committed = new Set<string>();
  for (const [top, inside] of groupBy(files, ({ path }) => gitTopOf(dirname(realPathOf(path))))) {
    if (top === undefined) continue;
    for (const { path } of await committedIn(top, inside, permissions)) committed.add(path);
  }
  return committed;
}
