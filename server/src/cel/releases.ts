/** The Kubernetes releases whose estimate is known, and what differs between them. */

export interface Release {
  /** 34 for Kubernetes 1.34. */
  readonly minor: number;
  /** Sizes follow values through literals, `dyn()` and the variables of `optMap`, and a loop's size is its result's. */
  readonly tracksSizes: boolean;
  /** `maxLength` counts on an int-or-string. */
  readonly boundsIntOrString: boolean;
  /** `matches(text, pattern)` costs what `text.matches(pattern)` does, instead of 1. */
  readonly pricesGlobalMatches: boolean;
  /** A `metadata.name` that the schema leaves out has the length of a name, instead of a request's. */
  readonly boundsNames: boolean;
}

export const OLDEST_MINOR = 32;
export const NEWEST_MINOR = 37;
/** What figures are for where no `kubernetesVersion` is set. */
export const DEFAULT_MINOR = 34;

function describe(minor: number): Release {
  return {
    minor,
    tracksSizes: minor >= 33,
    boundsIntOrString: minor >= 34,
    pricesGlobalMatches: minor >= 37,
    boundsNames: minor >= 37,
  };
}

/** The first release that takes a part of the language in a new CRD: for Kubernetes' libraries, one after it came. */
export const SINCE = {
  twoVariableLoops: 33,
  optionalLists: 33,
  semver: 34,
  listExtensions: 35,
  includes: 38,
} as const;

export const RELEASES: readonly Release[] = Array.from({ length: NEWEST_MINOR - OLDEST_MINOR + 1 }, (_, index) =>
  describe(OLDEST_MINOR + index),
);

export function isCovered(minor: number): boolean {
  return minor >= OLDEST_MINOR && minor <= NEWEST_MINOR;
}

/** That release, or the covered one that is nearest to it. */
export function nearestRelease(minor: number): Release {
  const covered = Math.min(Math.max(minor, OLDEST_MINOR), NEWEST_MINOR);
  return RELEASES[covered - OLDEST_MINOR] ?? describe(covered);
}
