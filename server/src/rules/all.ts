import { annotationDoubling } from './annotation-doubling';
import type { Code } from './code';
import { duplicateSubtree } from './duplicate-subtree';
import { FIX_DECLINED } from './fix-declined';
import { GROWTH } from './growth';
import { IGNORED_TEXT } from './ignored-text';
import { incomplete } from './incomplete';
import { INTERNAL_ERROR } from './internal-error';
import { INVALID_CONFIG } from './invalid-config';
import { nearLimit } from './near-limit';
import { overBudget } from './over-budget';
import { overLimit } from './over-limit';
import { removedApiVersion } from './removed-api-version';
import { schemaRef } from './schema-ref';
import type { Rule } from './subject';
import { UNREADABLE } from './unreadable';
import { versionsNearlyIdentical } from './versions-nearly-identical';

/** The rules that belong to no one feature. An object's findings come in this order. */
export const RULES: readonly Rule[] = [
  overLimit,
  overBudget,
  schemaRef,
  incomplete,
  nearLimit,
  annotationDoubling,
  duplicateSubtree,
  versionsNearlyIdentical,
  removedApiVersion,
];

/** Raised where input is read, compared or fixed. */
export const OTHER_CODES: readonly Code[] = [
  UNREADABLE,
  INVALID_CONFIG,
  INTERNAL_ERROR,
  IGNORED_TEXT,
  GROWTH,
  FIX_DECLINED,
];
