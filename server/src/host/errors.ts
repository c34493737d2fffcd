/** A wrong call, or input that cannot be used: its message is all that the user needs. */
export class InputError extends Error {}

const SYSTEM_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
  ELOOP: 'its symbolic links form a loop',
  ENOSPC: 'the disk is full',
};

/** Why a call failed, as the end of a sentence. */
export function reasonOf(error: unknown): string {
  return (
    SYSTEM_ERRORS[(error as NodeJS.ErrnoException | undefined)?.code ?? ''] ??
    (error instanceof Error ? error.message : String(error))
  );
}
