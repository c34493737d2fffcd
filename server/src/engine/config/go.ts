import * as z from 'zod/mini';

export const goSection = z.strictObject({});
