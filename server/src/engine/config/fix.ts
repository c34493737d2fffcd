import * as z from 'zod/mini';

export const fixSection = z.strictObject({});
