import * as z from 'zod/mini';

export const argocdSection = z.strictObject({});
