import { compactifyEmbeddedFix, compactifyFix } from './compactify';
import { extractFix } from './extract';
import { fitFix } from './fit/declaration';
import type { ObjectFix } from './fix';
import { inlineFix } from './inline';
import { resolveRefsFix } from './refs';
import { schemalessFix } from './schemaless';
import { stripServerFieldsFix } from './server-fields';
import { shareVersionsFix } from './versions';

/** They are made in this order, so that a fit cuts only what the others left. */
export const OBJECT_FIXES: readonly ObjectFix[] = [
  stripServerFieldsFix,
  resolveRefsFix,
  extractFix,
  inlineFix,
  schemalessFix,
  shareVersionsFix,
  compactifyEmbeddedFix,
  compactifyFix,
  fitFix,
];
