export const APPLY_MODES = ['client-side', 'server-side', 'create'] as const;
export type ApplyMode = (typeof APPLY_MODES)[number];

export type LimitName = 'request' | 'annotations' | 'data' | 'etcd';
export type Limits = Readonly<Record<LimitName, number>>;

export const DEFAULT_LIMITS: Limits = { request: 3_145_728, annotations: 262_144, data: 1_048_576, etcd: 1_572_864 };

export type Failure =
  'request-too-large' | 'annotation-too-long' | 'data-too-large' | 'storage-too-large' | 'never-established';
/** `ok` speaks of size only. */
export type Outcome = 'ok' | 'unknown' | Failure;

export interface LimitUse {
  readonly name: LimitName;
  readonly bytes: number;
  readonly used: number;
}

export function shareOf({ used, bytes }: { readonly used: number; readonly bytes: number }): number {
  return used / bytes;
}
