/** Whether etcd takes the writes that install an object. */
import type { Failure } from './limits';
import type { Storage, Stored } from './server-metadata';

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

function requestBytes({ keys, overhead }: typeof CREATE, keyLength: number, bytes: number): number {
  return bytes + keys * keyLength + overhead;
}

/** The request that replaces a stored object by one of this size. */
export function updateBytes(keyLength: number, bytes: number): number {
  return requestBytes(UPDATE, keyLength, bytes);
}

/** What the last write that passed left in etcd, for an object whose first write passes. */
export function lastWritten({ keyLength, created, settled }: Storage, limit: number): Stored {
  const [write, stored] =
    settled && updateBytes(keyLength, settled.bare) <= limit ? [UPDATE, settled] : [CREATE, created];
  const isWhole = requestBytes(write, keyLength, stored.bare + stored.managedFields) <= limit;
  return isWhole ? stored : { ...stored, managedFields: 0 };
}

export function etcdUse(storage: Storage, isApply: boolean, limit: number): EtcdUse {
  const { keyLength, created, settled } = storage;
  const request = (write: typeof CREATE, bytes: number): number => requestBytes(write, keyLength, bytes);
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
  const { bare, managedFields } = lastWritten(storage, limit);
  return { used, fullBytes, storedBytes: bare + managedFields };
}
