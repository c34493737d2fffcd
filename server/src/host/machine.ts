import { availableParallelism } from 'node:os';

export { homedir as homeFolder } from 'node:os';

export const CORES = availableParallelism();
