import * as z from 'zod/mini';

export const helmSection = z.strictObject({});
