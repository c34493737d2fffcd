/** The names in a folder. */
export interface Listing {
  readonly files: readonly string[];
  readonly folders: readonly string[];
}
