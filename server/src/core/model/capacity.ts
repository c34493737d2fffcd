/** What kubefit itself will read. Past one of these it refuses at once; docs/limits.md gives the reasons. */
export const MAX_FILE_BYTES = 64 * 1024 * 1024;
export const MAX_NESTING = 500;
export const MAX_EXPANDED_BYTES = 256 * 1024 * 1024;
/** Also the most objects in a file. */
export const MAX_DOCUMENTS = 50_000;
/** Keys and values written in a file. */
export const MAX_NODES = 1_000_000;
