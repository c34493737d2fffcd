import * as z from 'zod/mini';

export const kustomizeSection = z.strictObject({});
