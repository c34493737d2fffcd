/** Whether etcd takes the writes that install an object. */
import type { Failure } from './limits';
import type { Storage } from './server-metadata';

/** A transaction names the key two or three times. The rest holds ids and revisions, whose length can vary by a few bytes. */
const CREATE = { keys: 2, overhead: 40 };
const FIRST_APPLY = { keys: 3, overhead: 46 };
const UPDATE = { keys: 3, overhead: 47 };

export interface EtcdUse {
  /** The largest request that has to pass. */
  readonly used: number;
  readonly failure?: Failure;
  /** Were there no limits. */
  readonly fullBytes: number;
  /** Less than `fullBytes` where the server drops `managedFields` to get a write through. */
  readonly storedBytes: number;
}

export function etcdUse({ keyLength, created, settled }: Storage, isApply: boolean, limit: number): EtcdUse {
  const request = (write: typeof CREATE, bytes: number): number => bytes + write.keys * keyLength + write.overhead;
  // Every write but an apply is tried again without managedFields.
  const first = isApply ? request(FIRST_APPLY, created.bare + created.managedFields) : request(CREATE, created.bare);
  const used = settled ? Math.max(first, request(UPDATE, settled.bare)) : first;
  const last = settled ?? created;
  const fullBytes = last.bare + last.managedFields;
  if (used > limit)
    return {
      used,
      failure: first > limit ? 'storage-too-large' : 'never-established',
      fullBytes,
      storedBytes: fullBytes,
    };
  return {
    used,
    fullBytes,
    storedBytes: request(settled ? UPDATE : CREATE, fullBytes) > limit ? last.bare : fullBytes,
  };
}
